"""One season's pitches in, the models' inputs out."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.threads import take_rows
from stockyard_assets.features.arsenal import describe_arsenal
from stockyard_assets.features.delivery import measure_delivery
from stockyard_assets.features.disguise import describe_disguise
from stockyard_assets.features.familiarity import is_unfamiliar
from stockyard_assets.features.habits import describe_habits
from stockyard_assets.features.location import describe_location
from stockyard_assets.features.sequence import describe_sequence
from stockyard_assets.features.shape import describe_shape
from stockyard_assets.pitches.eligibility import FLIGHT, GRADED, is_regular
from stockyard_assets.store.schema import FLOAT32
from stockyard_assets.store.tables.features import PITCH_FEATURES, PITCH_IDENTITY
from stockyard_assets.store.tables.pitches import DELIVERY

# All that is known when the ball reaches the plate. Features are built from these columns alone.
KNOWN_BEFORE_THE_SWING = [
    *(column.name for column in PITCH_IDENTITY),
    *("batter", "hand", "park", "zone", "inning", "outs", "balls", "strikes", "zone_top_ft", "zone_bottom_ft"),
    *DELIVERY,
    *FLIGHT,
    *("extension_ft", "spin_rpm", "spin_axis_deg", "arm_angle_deg"),
]
FEATURE_SOURCE_COLUMNS = [*KNOWN_BEFORE_THE_SWING, "status"]


def build_features(pitches: pd.DataFrame, other_pitches: pd.DataFrame | None = None) -> pd.DataFrame:
    """One row for each graded pitch. `pitches` are in the order of their ids. See `describe_location`."""
    pitches = take_rows(pitches[KNOWN_BEFORE_THE_SWING], np.flatnonzero(pitches["status"] == GRADED))
    if pitches.empty:
        return PITCH_FEATURES.schema.empty_table().to_pandas(date_as_object=False)
    regular = is_regular(pitches)
    known = measure_delivery(pitches, regular)
    known |= describe_shape(known) | describe_arsenal(pitches, known, regular)
    known |= describe_location(pitches, known, other_pitches)
    known |= describe_sequence(pitches, known) | describe_habits(pitches, known, regular)
    known |= describe_disguise(pitches, known, regular)
    known["unfamiliar"] = is_unfamiliar(known)
    for name, most in (("balls", 3), ("strikes", 2), ("outs", 2)):
        known[name] = pitches[name].fillna(0).to_numpy().clip(0, most)
    columns = {
        column.name: known.pop(column.name).astype(np.float32)
        if column.type == FLOAT32
        else known.get(column.name, pitches.get(column.name))
        for column in PITCH_FEATURES.columns
    }
    return pd.DataFrame(columns, copy=False)
