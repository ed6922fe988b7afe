"""Test the advice against what later happened, and print the figures in docs/advice.md.

Advice is given as of the end of the season before --season, and scored on that season.
"""

import argparse
import multiprocessing
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.timing import STOCKYARD, timed
from stockyard_assets import api
from stockyard_assets.advice.batters.tendencies import Tendencies
from stockyard_assets.advice.design.habits import value_of_moves
from stockyard_assets.advice.design.ranking import rank_changes
from stockyard_assets.advice.design.standing import measure_standing, usual_location
from stockyard_assets.advice.new_pitches import model_new_pitch
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.plan import Side, build_side
from stockyard_assets.advice.reach import CHANGE
from stockyard_assets.advice.reference import Reference
from stockyard_assets.advice.surfaces import FEET_A_UNIT, build_surfaces
from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.features.stored import read_for, read_regular_season
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle, champion_or_shipped
from stockyard_assets.models.stages import log_loss
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.advice import BATTER_TENDENCIES, PITCH_PROFILES
from stockyard_assets.store.tables.grades import PITCH_GRADES, PLUS_SCALE_CONSTANTS, probability_columns
from stockyard_assets.store.tables.sources import RAW_PITCHES

RUNS = ["rv", "xrv", "pitching_rv", "stuff_rv"]
MIN_PITCHES, MIN_NEW_PITCHES, NEW_BELOW = 300, 50, 0.01
MOVED = 0.03

Measure = Callable[[PitcherSeason, pd.DataFrame], Any]
_WAITING: list[Callable[[], Any]] = []


@dataclass(frozen=True)
class Trial:
    store: Store
    season: int

    def _pitches(self, season: int) -> pd.DataFrame:
        rows = read_regular_season(self.store, season, None, ["batter", "outcome", "rv", "xrv", *LABELS])
        rows = rows.join(read_for(rows, self.store, PITCH_GRADES, season, RUNS[2:]))
        return rows.assign(**{f"{name}_100": 100 * (rows[name] - rows[name].mean()).astype(float) for name in RUNS})

    @cached_property
    def before(self) -> pd.DataFrame:
        return self._pitches(self.season - 1)

    @cached_property
    def after(self) -> pd.DataFrame:
        return self._pitches(self.season)

    @cached_property
    def known(self) -> tuple[Bundle, pd.DataFrame, Recalibration | None, Reference]:
        year, bundle = self.season - 1, champion_or_shipped(self.store)
        constants, reference = self.store.read(PLUS_SCALE_CONSTANTS, year), Reference.load(self.store, year)
        return bundle, constants, stored_recalibration(self.store, bundle, year), reference

    def each_pitcher(self, measure: Measure, least_after: int = MIN_PITCHES) -> pd.DataFrame:
        """The rows that `measure` gives for each, from how he was known and the pitches that he went on to throw."""
        later = self.after.groupby("pitcher").indices
        pitchers = [
            (pitcher, PitcherSeason(str(pitcher), pitches, *self.known), self.after.iloc[later[pitcher]])
            for pitcher, pitches in self.before.groupby("pitcher")
            if len(pitches) >= MIN_PITCHES and len(later.get(pitcher, [])) >= least_after
        ]
        # Forked workers inherit the pitches, which would take longer to send than to measure.
        _WAITING[:] = [partial(measure, him, thrown) for _, him, thrown in pitchers]
        with multiprocessing.get_context("fork").Pool() as pool:
            parts = pool.map(_measure_waiting, range(len(pitchers)), chunksize=4)
        return pd.concat([rows.assign(pitcher=who[0]) for who, rows in zip(pitchers, parts, strict=True) if len(rows)])


def _measure_waiting(position: int) -> pd.DataFrame:
    return pd.DataFrame(_WAITING[position]())


def slope(rows: pd.DataFrame, result: str, claim: str, *controls: str, within: list[str] | None = None) -> str:
    """By least squares, weighted by any `weight`, with a standard error clustered by pitcher."""
    rows = rows.dropna(subset=[result, claim, *controls])
    values, weight = rows[[result, claim, *controls]].astype(float), np.asarray(rows.get("weight", 1.0), float)
    if within:
        values -= values.groupby([rows[key] for key in within]).transform("mean")
    y, x = values[result].to_numpy(), np.column_stack([values[[claim, *controls]], np.ones(len(rows))])
    inverse = np.linalg.inv((x.T * weight) @ x)
    fit = inverse @ (x.T * weight) @ y
    scores = pd.DataFrame(x * (weight * (y - x @ fit))[:, None]).groupby(rows["pitcher"].to_numpy()).sum().to_numpy()
    return f"{fit[0]:+.2f} ± {np.sqrt((inverse @ scores.T @ scores @ inverse)[0, 0]):.2f} (n = {len(rows):,})"


def batters(trial: Trial) -> None:
    raw = trial.store.read(RAW_PITCHES, trial.season)
    predicted = api.matchups(raw, trial.store.root).set_index("pitch_id").reindex(trial.after["pitch_id"])
    plain = api.grade_pitches(raw, trial.store.root).set_index("pitch_id").reindex(trial.after["pitch_id"])
    happened = np.eye(len(OUTCOMES))[trial.after["outcome"]]
    for model, rows in (("pitching", plain), ("matchup", predicted)):
        chances = rows[probability_columns(model)].to_numpy()
        losses = [np.nanmean(log_loss(chances, labels)) for labels in (happened, trial.after[LABELS].to_numpy())]
        print(f"{np.isnan(chances[:, 0]).sum()} pitches unpredicted.", end=" ")
        print(f"Log loss of {model}: {losses[0]:.4f} on what happened, {losses[1]:.4f} on the labels")
    rows = trial.after.assign(batter_adds=(predicted["matchup_rv"] - predicted["pitching_rv"]).to_numpy())
    print("Run value on what the batter adds:", slope(rows, "rv", "batter_adds", "pitching_rv"))


def usage(trial: Trial) -> None:
    for pitches in (trial.before, trial.after):
        meeting = ["game_pk", "pitcher", "batter"]
        rows = pitches.assign(
            looks=pitches.groupby([*meeting, "pitch_type"]).cumcount(),
            seen=pitches.groupby(meeting).cumcount(),
            surplus=pitches["xrv_100"] - pitches["pitching_rv_100"],
        )
        found = slope(rows, "surplus", "looks", "seen", within=["pitcher", "pitch_type", "stand", "balls", "strikes"])
        print(
            f"{rows['season'].iloc[0]}: runs per 100 for each earlier look {found}, of {rows['seen'].mean():.1f} seen"
        )


def plan_claims(tendencies: Tendencies, him: PitcherSeason, later: pd.DataFrame) -> pd.DataFrame:
    """Each later pitch of a type that the plan lists for that batter and count, with what the plan claims for it."""
    sides = [(stand, faced) for stand, faced in later.groupby("stand") if (him.located["stand"] == stand).sum() >= 50]
    return pd.concat([_claims(build_side(him, stand), faced, tendencies) for stand, faced in sides])


def _claims(side: Side, faced: pd.DataFrame, tendencies: Tendencies) -> pd.DataFrame:
    types = pd.Index([surface.pitch_type for surface in side.surfaces]).get_indexer(faced["pitch_type"])
    names, count = ["runs_per_100", "choice_runs_per_100", "aim_runs_per_100", "mix_runs_per_100"], count_index(faced)
    claims, anyone = np.zeros((len(faced), len(names))), side.against(tendencies.of(0))["runs_per_100"][count, types]
    for batter, rows in faced.groupby("batter").indices.items():
        plan = side.against(tendencies.of(batter))
        claims[rows] = np.column_stack([plan[name][count[rows], types[rows]] for name in names])
    rows = faced[["pitcher", "stand", "balls", "strikes", "pitch_type", *(f"{name}_100" for name in RUNS)]]
    rows = rows.assign(**dict(zip(names, claims.T, strict=True)), for_anyone=anyone, for_him=claims[:, 0] - anyone)
    return rows[(types >= 0) & (side.usual_usage[count, types] > 0)]


def plan(trial: Trial) -> None:
    tendencies = Tendencies.from_rows(trial.store.read(BATTER_TENDENCIES, trial.season - 1))
    rows, within = trial.each_pitcher(partial(plan_claims, tendencies)), ["pitcher", "stand", "balls", "strikes"]
    print(f"The plan's mix and aims claim {rows['mix_runs_per_100'].mean():+.2f} runs per 100")
    for claim, *controls in (
        ["runs_per_100"],
        ["choice_runs_per_100"],
        ["for_anyone", "for_him"],
        ["for_him", "for_anyone"],
    ):
        for result in ("rv_100", "xrv_100"):
            print(f"{result} on {claim}:", slope(rows, result, claim, *controls, within=within))
    for strikes, part in rows.groupby("strikes"):
        print(f"rv_100 on runs_per_100, {strikes} strikes:", slope(part, "rv_100", "runs_per_100", within=within))


def new_pitches_of(him: PitcherSeason, later: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for code, thrown in later.groupby("pitch_type"):
        is_new = him.profiles["usage"].get(code, 0) < NEW_BELOW and len(thrown) >= MIN_NEW_PITCHES
        if is_new and code in set(him.reference.profiles["pitch_type"]):
            new, same = model_new_pitch(him, code).pitches, thrown["same_hand"].mean()
            value = 100 * (him.grader.by_matchup(new).mean(axis=0) + usual_location(him.reference, code))
            yield {
                "pitch_type": code,
                "predicted": him.grader.plus(new).mean(),
                "cost": thrown["xrv_100"].mean() - value @ [same, 1 - same],
                "luck": thrown["xrv_100"].var() / len(thrown),
                "weight": len(thrown),
                "share": len(thrown) / len(later),
            }


def new_pitches(trial: Trial) -> None:
    profiles = trial.store.read(PITCH_PROFILES, trial.season)
    rows = trial.each_pitcher(new_pitches_of, MIN_NEW_PITCHES).merge(profiles)
    rows["miss"] = rows["stuff_plus"] - rows["predicted"]
    usual = trial.known[-1].profiles.groupby("pitch_type")["stuff_plus"].mean()
    years = trial.store.read(PITCH_PROFILES).query(f"pitches >= {MIN_NEW_PITCHES}")
    years = years.pivot(index=["pitcher", "pitch_type"], columns="season", values="stuff_plus").diff(axis=1)
    print(f"A pitch that he already threw moves by {years[trial.season].abs().mean():.2f}")
    print(f"The mean of its type would miss by {(rows['stuff_plus'] - rows['pitch_type'].map(usual)).abs().mean():.2f}")
    cost, error = _mean_and_true_spread(rows, "cost")
    print(f"{len(rows)} new pitches: Stuff+ missed by {rows['miss'].abs().mean():.2f}, bias {rows['miss'].mean():+.2f}")
    print(f"Median usage {rows['share'].median():.0%}; runs per 100 beyond their grade {cost:+.2f}, spread {error:.2f}")


def _mean_and_true_spread(rows: pd.DataFrame, miss: str) -> tuple[float, float]:
    """The spread is what is left after taking out the `luck` of a finite sample."""
    mean = np.average(rows[miss], weights=rows["weight"])
    return mean, np.sqrt(max(np.average((rows[miss] - mean) ** 2 - rows["luck"], weights=rows["weight"]), 0))


def moves_made(him: PitcherSeason, later: pd.DataFrame) -> Iterator[dict[str, Any]]:
    values = measure_standing(him).runs_per_100
    for same_hand, matchup in ((True, "same"), (False, "opposite")):
        for surface in build_surfaces(him, same_hand):
            then = surface.thrown
            now = later[(later["pitch_type"] == surface.pitch_type) & (later["same_hand"] == same_hand)]
            if min(len(then), len(now)) >= MIN_NEW_PITCHES:
                moved = now[["zone_x", "zone_z"]].to_numpy() - surface.usual_aims[count_index(now)]
                yield {
                    "claim": value_of_moves(surface, moved.mean(axis=0)[None])[0],
                    **{name: now[f"{name}_100"].mean() - then[f"{name}_100"].mean() for name in RUNS},
                    "miss": now["xrv_100"].mean() - values.loc[surface.pitch_type, matchup],
                    "luck": now["xrv_100"].var() / len(now),
                    "weight": 1 / (1 / len(now) + 1 / len(then)),
                }


def targets(trial: Trial) -> None:
    """Whether the moves that pitchers really made were worth what an aim is said to be; and each pitch's own error."""
    rows = trial.each_pitcher(moves_made)
    for result in RUNS[:3]:
        print(f"Change in {result} on the value of the move:", slope(rows, result, "claim", "stuff_rv"))
    print("Change in xrv on the change in Stuff:", slope(rows, "xrv", "stuff_rv", "claim"))
    print(f"A pitch's true runs per 100 lie {_mean_and_true_spread(rows, 'miss')[1]:.2f} from those expected")


def _share_followed(advice: pd.Series, then: pd.DataFrame, now: pd.DataFrame) -> float:
    """How far he went along the advised change: 1 is all the way, and -1 as far the other way."""
    if advice["stand"] != "both":
        then, now = (rows[rows["stand"] == advice["stand"]] for rows in (then, now))
    if advice["change"] == "add":
        return float((now["pitch_type"] == advice["pitch_type"]).mean() >= 3 * NEW_BELOW)
    if advice["change"] == "usage":
        more, less = (
            (now["pitch_type"] == code).mean() - (then["pitch_type"] == code).mean()
            for code in advice[["pitch_type", "in_place_of"]]
        )
        return (more - less) / 2 / advice["usage_change"]
    if advice["change"] == "target":
        columns, step = ["zone_x", "zone_z"], advice[["away_in", "up_in"]].to_numpy(float) / 12 / FEET_A_UNIT
    else:
        columns, step = CHANGE, advice[["velo", "ride", "run"]].to_numpy(float)
    then, now = (rows.loc[rows["pitch_type"] == advice["pitch_type"], columns] for rows in (then, now))
    return (now.mean() - then.mean()).to_numpy() @ step / (step @ step) if len(now) >= 20 else 0


def advice_followed(him: PitcherSeason, later: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The runs per 100 that the advice claims for the moves that he made, and how he fared."""
    advice = rank_changes(him)
    followed = np.nan_to_num([_share_followed(row, him.pitches, later) for _, row in advice.iterrows()])
    claims = (advice["runs_per_100"] * followed.clip(-1, 1)).groupby(advice["change"]).sum()
    yield (
        {"weight": 1 / (1 / len(later) + 1 / len(him.pitches)), "claim": claims.sum()}
        | claims.reindex(["reshape", "add", "usage", "target"], fill_value=0).to_dict()
        | {f"{name}_before": him.pitches[f"{name}_100"].mean() for name in RUNS}
        | {name: later[f"{name}_100"].mean() - him.pitches[f"{name}_100"].mean() for name in RUNS}
    )


def design(trial: Trial) -> None:
    rows, controls = trial.each_pitcher(advice_followed), [f"{name}_before" for name in RUNS]
    rows["toward"] = np.select([rows["claim"] <= -MOVED, rows["claim"] >= MOVED], [1, 0], np.nan)
    for toward, group in rows.groupby("toward"):
        means = group[["claim", *RUNS]].apply(np.average, weights=group["weight"]).round(2).to_dict()
        print("Toward" if toward else "Away", len(group), means)
    print("Net of where each pitcher began, since a bad year is followed by a better one anyway:")
    for result in RUNS[:3]:
        print(f"{result}, toward minus away:", slope(rows, result, "toward", *controls))
        print(f"{result} on the claim:", slope(rows, result, "claim", *controls))
        kinds = {"reshape", "add", "usage", "target"}
        for kind in sorted(kinds):
            print(f"    {kind}:", slope(rows, result, kind, *controls, *(kinds - {kind})))


MEASURES = {measure.__name__: measure for measure in (batters, usage, new_pitches, targets, design, plan)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument(
        "--data-dir", type=Path, help="A folder of 2023-25, trained on 2023-24. By default one is built."
    )
    parser.add_argument("--season", type=int, default=2025)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    options = parser.parse_args()
    folder = (options.data_dir or Path("data/advice")).resolve()
    if not options.data_dir:
        sources = [f"--from={options.shared.resolve() / 'data' / name}" for name in ("statcast", "statcast_2025")]
        timed(STOCKYARD, "run", *sources, "--train-seasons", "2023,2024", "--data-dir", folder)
    trial = Trial(Store(folder), options.season)
    with threadpool_limits(1):
        for name in options.only:
            print(f"\n{name}", flush=True)
            MEASURES[name](trial)
