"""Pitches rebuilt with another speed or break, and their Stuff."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.features.shape import SHAPE_UNITS, describe_shape
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, Scale, scale_of
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import ESTIMATE_MARKS, PITCH_FEATURES, STUFF_INPUTS
from stockyard_assets.store.tables.grades import PLUS_SCALE_CONSTANTS

COLUMNS = ["season", "pitcher", "pitch_type", "stand", "group", "primary_fastball", "balls", "strikes"]
COLUMNS += [*(column.name for column in STUFF_INPUTS), *ESTIMATE_MARKS]
SAMPLE_A_UNIT = 20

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

    def run_value(self, pitches: pd.DataFrame) -> pd.Series:
        return pd.Series(Grader.of(self.bundle).stuff(pitches, self.recalibration)[1], pitches.index)

    def plus(self, pitches: pd.DataFrame) -> pd.Series:
        return self.scale.plus(self.run_value(pitches))

    def by_matchup(self, pitches: pd.DataFrame) -> np.ndarray:
        """Each pitch's run value against a batter of his own hand, then against one of the other."""
        both = pd.concat([pitches.assign(same_hand=hand) for hand in (1, 0)], ignore_index=True)
        return Grader.of(self.bundle).predict(both, "stuff", self.recalibration)[1].reshape(2, -1).T


def stored_pitches(store: Store, season: int, *where: tuple) -> pd.DataFrame:
    """What Stuff needs of a regular season's pitches."""
    return store.read(PITCH_FEATURES, season, COLUMNS, [*ONLY_REGULAR, *where])


def changed(
    pitches: pd.DataFrame, which: Amount, is_fastball: Amount, velo: Amount, ride: Amount, run: Amount
) -> pd.DataFrame:
    """The pitches with the flight of those in `which` rebuilt. If they are his primary fastball, every gap moves.

    Spin rises with speed, as it does when a pitcher throws harder, and that leaves the break as it was.
    """
    pitches = pitches.assign(spin_rpm=pitches["spin_rpm"] * (1 + which * velo / pitches["speed_mph"]))
    for (quantity, unit), amount in zip(SHAPE_UNITS.items(), (velo, ride, run), strict=True):
        pitches[f"{quantity}_{unit}"] += which * amount
        pitches[f"fastball_{quantity}_{unit}"] += is_fastball * amount
    return rebuilt(pitches)


def rebuilt(pitches: pd.DataFrame) -> pd.DataFrame:
    """With every input of Stuff that follows from the others worked out again."""
    known = {name: pitches[name].to_numpy() for name in pitches.select_dtypes("number")}
    for quantity, unit in SHAPE_UNITS.items():
        known[f"{quantity}_gap_{unit}"] = known[f"{quantity}_{unit}"] - known[f"fastball_{quantity}_{unit}"]
    gaps = {name: values for name, values in known.items() if "_gap_" in name}
    return pitches.assign(**gaps, **describe_shape(known))


def with_each_change(pitches: pd.DataFrame, pitch_type: str, changes: np.ndarray) -> pd.DataFrame:
    """The pitches once for each row of mph, ride and run, with that change made to those of this type."""
    copies = pitches.iloc[np.tile(np.arange(len(pitches)), len(changes))].reset_index(drop=True)
    which = (copies["pitch_type"] == pitch_type).to_numpy()
    return changed(copies, which, float(copies["primary_fastball"][which].any()), *changes.repeat(len(pitches), 0).T)


def sample_units(pitches: pd.DataFrame, size: int = SAMPLE_A_UNIT) -> pd.DataFrame:
    return pitches.sample(frac=1, random_state=0).groupby(["season", "pitcher", "pitch_type"]).head(size)


def sensitivities(grader: StuffGrader, pitches: pd.DataFrame) -> pd.DataFrame:
    """Rows of `stuff_sensitivity`."""
    keys, sample = ["season", "pitcher", "pitch_type"], sample_units(pitches)
    before, is_fastball = grader.plus(sample), sample["primary_fastball"].to_numpy()
    gains = {
        name: grader.plus(changed(sample, 1, is_fastball, *amounts)) - before
        for name, amounts in zip(("per_mph", "per_inch_of_ride", "per_inch_of_run"), np.eye(3), strict=True)
    }
    units = sample[keys].assign(**gains).groupby(keys)
    return units.mean().assign(pitches_sampled=units.size()).reset_index()
