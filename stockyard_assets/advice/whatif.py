"""An arsenal regraded after a change to one pitch, or with a new one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import ONLY_REGULAR, PITCH_TYPES
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.arsenal import GROUP_OF
from stockyard_assets.features.shape import describe_shape
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, Scale, scale_of
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_FEATURES, STUFF_INPUTS
from stockyard_assets.store.tables.grades import PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.shap import UNIT_FEATURES

COLUMNS = ["season", "pitcher", "pitch_type", "stand", "group", "primary_fastball", "balls", "strikes"]
COLUMNS += [*(column.name for column in STUFF_INPUTS), *ESTIMATE_MARKS]
SHAPE = {"speed": "mph", "ride": "in", "run": "in"}
DONORS, MIN_DONOR_PITCHES, NEW_PITCHES = 5, 50, 300
# What makes two pitchers alike, and how large a difference counts as one step.
LIKENESS = {
    "arm_angle_deg": 5,
    "release_height_ft": 0.4,
    "fastball_speed_mph": 2,
    "fastball_ride_in": 3,
    "fastball_run_in": 3,
}
BORROWED = ["ride_in", "run_in", "spin_rpm", "seam_shift_in", "shape_spread_in"]
SAMPLE_A_UNIT = 20
PLANE_INCHES = np.arange(-24, 25, 2.0)

Amount = float | np.ndarray


@dataclass(frozen=True)
class StuffGrader:
    """Stuff+ on one pitch-type scale: a stored season's, or the bundle's own."""

    bundle: Bundle
    scale: Scale
    recalibration: Recalibration | None = None

    @classmethod
    def of_season(cls, store: Store, bundle: Bundle, season: int) -> "StuffGrader":
        scale = scale_of(store.read(PLUS_SCALE_CONSTANTS, season), PITCH_TYPE_LEVEL, "stuff")
        return cls(bundle, scale, stored_recalibration(store, bundle, season))

    def plus(self, pitches: pd.DataFrame) -> pd.Series:
        return pd.Series(self.scale.plus(Grader.of(self.bundle).stuff(pitches, self.recalibration)[1]), pitches.index)


@dataclass(frozen=True)
class StoredSeason:
    store: Store
    season: int | None
    """None where the folder has no season."""

    def pitches(self, *where: tuple) -> pd.DataFrame:
        return self.store.read(PITCH_FEATURES, self.season, COLUMNS, [*ONLY_REGULAR, *where])


@dataclass(frozen=True)
class Change:
    pitch_type: str
    velo: float
    ride: float
    run: float
    added: str | None

    @property
    def of_most_interest(self) -> str:
        return self.added if self.added and not (self.velo or self.ride or self.run) else self.pitch_type


def change_arsenal(
    league: StoredSeason, name: str, own: pd.DataFrame, change: Change
) -> tuple[pd.DataFrame, list[str]]:
    """His pitches after the change, and whom an added one is modelled on."""
    thrown, donors = list(own["pitch_type"].value_counts().index), list[str]()
    if change.added in thrown:
        raise StockyardError(f"{name} already throws a {change.added}. Change it with --velo, --ride or --run.")
    if (code := change.pitch_type) not in (*thrown, change.added):
        raise StockyardError(
            f"{name} threw no {code} in {own['season'].max()}, only {', '.join(thrown)}. Try --add {code}."
        )
    if change.added:
        if league.season is None:
            raise StockyardError(
                "An added pitch is modelled on other pitchers'. Name a folder that has some with --data-dir."
            )
        new, donors = borrow_pitch(league, own, change.added)
        own = pd.concat([own, new], ignore_index=True)
    which = (own["pitch_type"] == code).to_numpy()
    is_fastball = float(own["primary_fastball"][which].any())
    return changed(own, which, is_fastball, change.velo, change.ride, change.run), donors


def changed(
    pitches: pd.DataFrame, which: Amount, is_fastball: Amount, velo: Amount, ride: Amount, run: Amount
) -> pd.DataFrame:
    """The pitches with the flight of those in `which` rebuilt. If they are his primary fastball, every gap moves.

    Spin rises with speed, as it does when a pitcher throws harder, and that leaves the break as it was.
    """
    pitches = pitches.assign(spin_rpm=pitches["spin_rpm"] * (1 + which * velo / pitches["speed_mph"]))
    for (quantity, unit), amount in zip(SHAPE.items(), (velo, ride, run), strict=True):
        pitches[f"{quantity}_{unit}"] += which * amount
        pitches[f"fastball_{quantity}_{unit}"] += is_fastball * amount
        pitches[f"{quantity}_gap_{unit}"] = pitches[f"{quantity}_{unit}"] - pitches[f"fastball_{quantity}_{unit}"]
    return pitches.assign(
        **describe_shape({name: pitches[name].to_numpy() for name in pitches.select_dtypes("number")})
    )


def borrow_pitch(league: StoredSeason, own: pd.DataFrame, pitch_type: str) -> tuple[pd.DataFrame, list[str]]:
    """A new pitch from his own release, shaped like that of the pitchers most like him; and their names."""
    units = league.store.read(UNIT_FEATURES, league.season, where=[("pt", "==", pitch_type)])
    units = units[(units["pitches"] >= MIN_DONOR_PITCHES) & (units["pitcher"] != own["pitcher"].iloc[0])]
    if units.empty:
        raise StockyardError(
            f"No one else threw {MIN_DONOR_PITCHES} of type {pitch_type} in {league.season} to model it on."
        )
    distance = sum(((units[name] - own[name].mean()) / step) ** 2 for name, step in LIKENESS.items() if name in units)
    donors = units.loc[pd.Series(distance, units.index).nsmallest(DONORS).index]
    theirs = league.pitches(("pitch_type", "==", pitch_type), ("pitcher", "in", donors["pitcher"].tolist()))
    theirs = theirs.groupby("pitcher").sample(NEW_PITCHES // DONORS, replace=True, random_state=0)
    new = own.sample(len(theirs), replace=True, random_state=0, ignore_index=True)
    new[BORROWED] = theirs[BORROWED].to_numpy()
    new["seam_shift_estimated"] = (new["seam_shift_estimated"] == 1) | (theirs["seam_shift_estimated"] == 1).to_numpy()
    new["speed_mph"] = new["fastball_speed_mph"] + theirs["speed_gap_mph"].to_numpy()
    new = new.assign(pitch_type=pitch_type, group=GROUP_OF[pitch_type], primary_fastball=False)
    return new, donors["name"].tolist()


def compare_arsenals(grader: StuffGrader, before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    shapes = [f"{quantity}_{unit}" for quantity, unit in SHAPE.items()]
    old = grader.plus(before).groupby(before["pitch_type"]).agg(pitches="size", stuff_plus="mean")
    new = after[shapes].astype(float).assign(stuff_plus_after=grader.plus(after)).groupby(after["pitch_type"]).mean()
    rows = new.join(old).fillna({"pitches": 0}).astype({"pitches": int}).sort_values("pitches", ascending=False)
    rows["change"] = rows["stuff_plus_after"] - rows["stuff_plus"]
    rows["unseen"] = [_unseen(grader.bundle, pitch_type, shape) for pitch_type, shape in rows[shapes].iterrows()]
    return rows.reset_index()[["pitch_type", "pitches", "stuff_plus", "stuff_plus_after", "change", *shapes, "unseen"]]


def _unseen(bundle: Bundle, pitch_type: str, shape: pd.Series) -> str:
    """Why this pitch lies outside what the model trained on, if it does."""
    if not (ranges := bundle.card["ranges"].get(pitch_type)):
        return f"the model trained on hardly any {PITCH_TYPES[pitch_type][0].lower()}s"
    return "; ".join(
        f"{name} of {shape[name]:.1f} is outside the {low:.1f} to {high:.1f} of 99.8% of training pitches of this type"
        for name, (low, high) in ranges.items()
        if not low <= shape[name] <= high
    )


def movement_plane(grader: StuffGrader, pitches: pd.DataFrame) -> np.ndarray:
    """Stuff+ of this pitch with any other movement, by ride (rows, upward) and run, over `PLANE_INCHES`."""
    sample = pitches.sample(SAMPLE_A_UNIT, replace=True, random_state=0)
    ride, run = (
        np.repeat(grid.ravel(), len(sample)) for grid in np.meshgrid(PLANE_INCHES, PLANE_INCHES, indexing="ij")
    )
    grid = sample.iloc[np.tile(np.arange(len(sample)), len(PLANE_INCHES) ** 2)].reset_index(drop=True)
    moved = changed(
        grid, 1, grid["primary_fastball"].to_numpy(), 0, ride - sample["ride_in"].mean(), run - sample["run_in"].mean()
    )
    level = grader.plus(pitches).mean() - grader.plus(sample).mean()
    return grader.plus(moved).to_numpy().reshape(len(PLANE_INCHES), len(PLANE_INCHES), -1).mean(axis=2) + level


def sensitivities(grader: StuffGrader, league: StoredSeason) -> pd.DataFrame:
    keys = ["season", "pitcher", "pitch_type"]
    sample = league.pitches().sample(frac=1, random_state=0).groupby(keys).head(SAMPLE_A_UNIT)
    before, is_fastball = grader.plus(sample), sample["primary_fastball"].to_numpy()
    gains = {
        name: grader.plus(changed(sample, 1, is_fastball, *amounts)) - before
        for name, amounts in zip(("per_mph", "per_inch_of_ride", "per_inch_of_run"), np.eye(3), strict=True)
    }
    units = sample[keys].assign(**gains).groupby(keys)
    return units.mean().assign(pitches_sampled=units.size()).reset_index()
