"""An arsenal regraded after a change to one pitch, or with a new one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stockyard_assets.advice.new_pitches import FIRST_YEAR_USAGE, NewPitch, model_new_pitch
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reach import CHANGE, RARE_SHARE, Reach
from stockyard_assets.advice.reshaping import SAMPLE_A_UNIT, with_each_change
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.scale import ALL_PITCHES, PITCH_TYPE_LEVEL, PITCHER_LEVEL, scale_of
from stockyard_assets.models.bundle import Bundle

ARSENAL_COLUMNS = ["pitch_type", "pitches", "stuff_plus", "stuff_plus_after", "change", *CHANGE]
WARNINGS = ["unseen", "out_of_reach"]
UNITS = dict(zip(CHANGE, ["mph", "in of ride", "in of run"], strict=True))
PLANE_INCHES = np.arange(-26, 27, 1.0)


@dataclass(frozen=True)
class Change:
    him: PitcherSeason
    pitch_type: str
    amounts: np.ndarray
    """Of mph, ride and run."""
    added: str | None

    def __post_init__(self) -> None:
        name, code, thrown = self.him.name, self.pitch_type, list(self.him.profiles.index)
        if self.added in self.him.arsenal.index:
            raise StockyardError(f"{name} already throws a {self.added}. Change it with --velo, --ride or --run.")
        if code not in (*thrown, self.added):
            raise StockyardError(
                f"{name} threw no {code} in {self.him.season}, only {', '.join(thrown)}. Try --add {code}."
            )

    @property
    def of_most_interest(self) -> str:
        return self.added if self.added and not self.amounts.any() else self.pitch_type

    @cached_property
    def new(self) -> NewPitch | None:
        return model_new_pitch(self.him, self.added) if self.added else None

    @cached_property
    def before(self) -> pd.DataFrame:
        """An added pitch takes the place of any strays of its type."""
        return self.him.pitches[self.him.pitches["pitch_type"] != self.added]

    @cached_property
    def after(self) -> pd.DataFrame:
        pitches = pd.concat([self.before, self.new.pitches], ignore_index=True) if self.new else self.before
        return with_each_change(pitches, self.pitch_type, self.amounts[None])

    def reach(self, code: str) -> Reach:
        pitch = self.new.profile if self.new and code == self.added else self.him.profiles.loc[code]
        return Reach(self.him.reference, pitch)

    def amounts_of(self, code: str) -> np.ndarray:
        return self.amounts * (code == self.pitch_type)


def compare_arsenals(change: Change) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each pitch type; and one for all of his pitches, on the pitcher's scale."""
    him, after = change.him, change.after
    old = him.grader.run_value(him.pitches).groupby(him.pitches["pitch_type"]).agg(pitches="size", before="mean")
    new = after[CHANGE].astype(float).assign(after=him.grader.run_value(after)).groupby(after["pitch_type"]).mean()
    rows = new.join(old[old.index != change.added]).fillna({"pitches": 0}).astype({"pitches": int})
    rows = rows.sort_values("pitches", ascending=False)
    usage = rows["pitches"] / rows["pitches"].sum()
    if change.added:
        usage = (usage * (1 - FIRST_YEAR_USAGE)).mask(rows.index == change.added, FIRST_YEAR_USAGE)
    means = {"before": np.average(old["before"], weights=old["pitches"]), "after": usage @ rows["after"]}
    total = pd.DataFrame(means, pd.Index([ALL_PITCHES], name="pitch_type")).assign(pitches=len(him.pitches))
    rows[WARNINGS] = [_warnings(change, code, shape) for code, shape in rows[CHANGE].iterrows()]
    total[WARNINGS] = ""

    def graded(rows: pd.DataFrame, level: str) -> pd.DataFrame:
        before, after = (scale_of(him.constants, level, "stuff").plus(rows[name]) for name in ("before", "after"))
        rows = rows.assign(stuff_plus=before, stuff_plus_after=after, change=after - before)
        return rows.reset_index().reindex(columns=[*ARSENAL_COLUMNS, *WARNINGS])

    return graded(rows, PITCH_TYPE_LEVEL), graded(total, PITCHER_LEVEL)


def _warnings(change: Change, code: str, shape: pd.Series) -> tuple[str, str]:
    outside = _outside_training(change.him.bundle, code, shape)
    if code not in (change.pitch_type, change.added):
        return outside, ""
    unthrown, beyond = change.reach(code).objections(change.amounts_of(code), is_new=code == change.added)
    return "; ".join(filter(None, [outside, unthrown])), beyond


def _outside_training(bundle: Bundle, pitch_type: str, shape: pd.Series) -> str:
    if not (ranges := bundle.card["ranges"].get(pitch_type)):
        return f"the model trained on hardly any {PITCH_TYPES[pitch_type][0].lower()}s"
    return "; ".join(
        f"{shape[name]:.1f} {UNITS[name]} is outside the {low:.1f} to {high:.1f} of 99.8% of such pitches in training"
        for name, (low, high) in ranges.items()
        if not low <= shape[name] <= high
    )


@dataclass(frozen=True)
class Plane:
    """By ride (rows, upward) and run, each over `PLANE_INCHES`."""

    stuff_plus: np.ndarray
    """Of the pitch with that movement. Empty where no pitcher throws it."""
    within_reach: np.ndarray


def movement_plane(change: Change) -> Plane:
    code, grader = change.of_most_interest, change.him.grader
    pitches, reach = change.after[change.after["pitch_type"] == code], change.reach(code)
    ride, run = (grid.ravel() for grid in np.meshgrid(PLANE_INCHES, PLANE_INCHES, indexing="ij"))
    velo = np.full(len(ride), change.amounts_of(code)[0])
    changes = np.column_stack([velo, ride - reach.pitch["ride_in"], run - reach.pitch["run_in"]])
    shapes, plus = reach.shapes_after(changes), np.full(len(ride), np.nan)
    if (thrown := reach.is_thrown(shapes)).any():
        sample = pitches.sample(SAMPLE_A_UNIT, replace=True, random_state=0)
        moves = np.column_stack([0 * ride, ride - pitches["ride_in"].mean(), run - pitches["run_in"].mean()])[thrown]
        level = grader.plus(pitches).mean() - grader.plus(sample).mean()
        plus[thrown] = (
            grader.plus(with_each_change(sample, code, moves)).to_numpy().reshape(len(moves), -1).mean(axis=1)
        )
        plus += level
    within = reach.is_thrown_by_peers(shapes) & ((code == change.added) | (reach.share_changing(changes) >= RARE_SHARE))
    return Plane(*(values.reshape(len(PLANE_INCHES), -1) for values in (plus, within)))
