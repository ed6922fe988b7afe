"""One outing against the pitcher's own normal."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import SPRING
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.daily.changes import BASELINE_OUTINGS, NOISE, Baselines, is_estimated
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.stored import read_for
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import PITCHER_LEVEL, scale_of
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import ESTIMATED_MEANS, OUTINGS
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_FEATURES
from stockyard_assets.store.tables.grades import (
    GAME_GRADES,
    OUTING_RUN_VALUES,
    PITCH_GRADES,
    PLUS_NAMES,
    PLUS_SCALE_CONSTANTS,
    RUN_VALUE_NAMES,
)

UNUSUAL_Z = 2.5
# A measurement steadies sooner than a grade does.
MIN_PITCHES, MIN_PITCHES_FOR_A_GRADE = 5, 10


@dataclass(frozen=True)
class Start:
    game: pd.Series
    """His row of `game_grades`."""
    baseline: pd.DataFrame
    """His rows of `game_grades` for the outings before it."""
    normal: pd.Series
    """Each grade over those outings, weighted to this one's left- and right-handed batters."""
    shapes: pd.DataFrame
    """One row a pitch type and quantity: `now`, `normal`, `usual_range`, `z` and a `verdict`."""
    pitch_types: pd.DataFrame
    innings: pd.DataFrame


def games_on(games: pd.DataFrame, day: date | None) -> pd.DataFrame:
    """Those of his games that were on that day, by default the last."""
    on_day = games[games["game_date"] == (pd.Timestamp(day) if day else games["game_date"].max())]
    if on_day.empty:
        nearest = games["game_date"].iloc[np.argsort((games["game_date"] - pd.Timestamp(day)).abs())[:3]].sort_values()
        listed = ", ".join(nearest.dt.strftime("%Y-%m-%d"))
        raise StockyardError(f"He has no graded outing on {day}. The nearest: {listed}.")
    return on_day


def review_start(store: Store, pitcher: int, day: date | None) -> Start:
    games = store.read(GAME_GRADES, where=[("pitcher", "==", pitcher)]).sort_values(["game_date", "game_pk"])
    game = games_on(games, day).iloc[-1]
    season, counts = int(game["season"]), (games["game_type"] != SPRING) & (games["game_date"] < game["game_date"])
    outings = store.read(OUTINGS, [season - 1, season])
    outings = outings[(outings["game_type"] != SPRING) | (outings["game_pk"] == game["game_pk"])]
    this_game = [("pitcher", "==", pitcher), ("game_pk", "==", int(game["game_pk"]))]
    constants = store.read(PLUS_SCALE_CONSTANTS, season)
    pitches = store.read(
        PITCH_FEATURES,
        season,
        ["pitch_id", "game_pk", "game_date", "inning", "primary_fastball", "speed_mph"],
        this_game,
    )
    pitches = pitches.join(read_for(pitches, store, PITCH_GRADES, season, RUN_VALUE_NAMES, this_game)).assign(pitches=1)
    speeds = pitches[pitches["primary_fastball"]].groupby("inning")["speed_mph"].mean().rename("fastball_mph")
    by_type = roll_up(store.read(OUTING_RUN_VALUES, season, where=this_game), ["pitch_type"], constants)
    baseline = games[counts & (games["season"] >= season - 1)].tail(BASELINE_OUTINGS)
    return Start(
        game=game,
        baseline=baseline,
        normal=_normal_grades(store, game, baseline),
        shapes=against_normal(outings, (outings["game_pk"] == game["game_pk"]) & (outings["pitcher"] == pitcher)),
        pitch_types=by_type.sort_values("pitches", ascending=False)[["pitch_type", "pitches", *PLUS_NAMES]],
        innings=roll_up(pitches, ["inning"], constants).join(speeds, on="inning")[
            ["inning", "pitches", "fastball_mph", *PLUS_NAMES]
        ],
    )


def _normal_grades(store: Store, game: pd.Series, baseline: pd.DataFrame) -> pd.Series:
    if baseline.empty:
        return pd.Series(np.nan, PLUS_NAMES)
    games = [("pitcher", "==", int(game["pitcher"])), ("game_pk", "in", [*baseline["game_pk"], int(game["game_pk"])])]
    sides = pd.concat(
        roll_up(rows, ["game_pk", "stand"], store.read(PLUS_SCALE_CONSTANTS, season))
        for season in sorted({*baseline["season"], int(game["season"])})
        for rows in [store.read(OUTING_RUN_VALUES, season, where=games)]
    )
    now, before = (sides[(sides["game_pk"] == game["game_pk"]) == wanted] for wanted in (True, False))
    by_side = mean_over_pitches(before, ["stand"], PLUS_NAMES).reindex(now["stand"])
    by_side = by_side.fillna(mean_over_pitches(baseline, ["pitcher"], PLUS_NAMES).iloc[0])
    return pd.Series(np.average(by_side, axis=0, weights=now["pitches"]), PLUS_NAMES)


def against_normal(outings: pd.DataFrame, wanted: pd.Series) -> pd.DataFrame:
    """The wanted rows' quantities. `normal` is his baseline in that game's park and weather, against its batters."""
    baselines = Baselines(outings, recent=1)

    def of_quantity(quantity: str) -> pd.DataFrame:
        compared, now = baselines.compare(quantity)[wanted], outings.loc[wanted, quantity]
        return outings.loc[wanted, ["pitcher", "pitch_type", "pitches"]].assign(
            quantity=quantity,
            now=now,
            normal=now - (compared["now"] - compared["before"]),
            usual_range=UNUSUAL_Z * compared["error"],
            z=compared["z"],
            estimated=is_estimated(outings, quantity)[wanted],
        )

    rows = pd.concat(in_parallel(of_quantity, NOISE)).sort_values(
        ["pitcher", "pitches", "pitch_type"], ascending=False, kind="stable", ignore_index=True
    )
    verdicts = {
        "estimated": rows.pop("estimated"),
        "no baseline": rows["z"].isna(),
        "too few": rows["pitches"] < np.where(rows["quantity"] == "stuff_plus", MIN_PITCHES_FOR_A_GRADE, MIN_PITCHES),
        "up": rows["z"] >= UNUSUAL_Z,
        "down": rows["z"] <= -UNUSUAL_Z,
    }
    return rows.assign(verdict=np.select(list(verdicts.values()), list(verdicts), "normal"))


def explain_change(store: Store, bundle: Bundle, start: Start) -> pd.DataFrame:
    """Rows `before` and `now`: Stuff+, each input's part of it in points (`shap_<input>`), and the mean inputs."""
    from stockyard_assets.explain.cells import surrogate_inputs
    from stockyard_assets.explain.splits import split_by_surrogates
    from stockyard_assets.grades.pitch_grades import Grader

    games = [*start.baseline["game_pk"], int(start.game["game_pk"])]
    where = [("pitcher", "==", int(start.game["pitcher"])), ("game_pk", "in", games)]
    season, names = int(start.game["season"]), surrogate_inputs(bundle, "stuff")
    pitches = Grader.of(bundle).with_estimates(store.read(PITCH_FEATURES, [season - 1, season], where=where))
    unit = (pitches["game_pk"] == games[-1]).to_numpy(int)
    # His baseline is weighted to this game's mix of pitches and batters, so the bars show only changes of shape.
    kinds = pd.DataFrame({"kind": pitches["pitch_type"] + pitches["stand"], "now": unit, "before": 1 - unit})
    thrown = kinds.groupby("kind")[["now", "before"]].transform("sum")
    weights = np.where(unit == 1, 1, (thrown["now"] / thrown["before"].clip(1)).clip(1e-3))
    _, shap, _ = split_by_surrogates(bundle, "stuff", "plus", pitches, unit, weights)
    points = scale_of(store.read(PLUS_SCALE_CONSTANTS, season), PITCHER_LEVEL, "stuff").points_per_run
    fastballs = pitches[pitches["primary_fastball"]]
    means = fastballs[[*names, *ESTIMATE_MARKS]].groupby(unit[fastballs.index]).mean().reindex([0, 1]).astype(float)
    # The stored marks miss a game that lacks what his other games have.
    filled_in = set(start.shapes.loc[start.shapes["verdict"] == "estimated", "quantity"])
    means.loc[1, [mark for name, mark in ESTIMATED_MEANS.items() if name in filled_in]] = 1.0
    usual = start.normal["stuff_plus"]
    parts = pd.DataFrame(points * shap[:, :, 0], columns=names).add_prefix("shap_")
    return parts.join(means).assign(stuff_plus=[usual, start.game["stuff_plus"]]).set_axis(["before", "now"])
