"""One season's raw rows in, the models' inputs out."""

import numpy as np
import pandas as pd

from stockyard_assets.pitches.arsenal import describe_arsenal
from stockyard_assets.pitches.delivery import measure_delivery
from stockyard_assets.pitches.eligibility import FLIGHT, GRADED, TRACKING, count_statuses, is_regular, pitch_status
from stockyard_assets.pitches.habits import describe_habits
from stockyard_assets.pitches.location import describe_location
from stockyard_assets.pitches.sequence import describe_sequence
from stockyard_assets.pitches.shape import describe_shape
from stockyard_assets.store.schema import FLOAT32
from stockyard_assets.store.tables.pitches import PITCH_FEATURES, PITCH_KEY
from stockyard_assets.store.threads import take_rows

# All that is known when the ball reaches the plate. Features are built from these columns alone.
KNOWN_BEFORE_THE_SWING = [
    *PITCH_KEY,
    *("season", "game_date", "game_type", "pitcher", "batter", "p_throws", "stand", "pitch_type"),
    *("home_team", "away_team", "inning", "inning_topbot", "outs_when_up", "balls", "strikes"),
    *TRACKING,
    *FLIGHT,
    *("release_extension", "release_spin_rate", "spin_axis", "arm_angle", "sz_top", "sz_bot"),
]
FEATURE_SOURCE_COLUMNS = [*KNOWN_BEFORE_THE_SWING, "description", "des"]


def build_features(raw: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Features of the gradable rows, and the count of all rows by status. `raw` is sorted by the pitch key."""
    status = pitch_status(raw)
    counts = count_statuses(raw, status)
    pitches = take_rows(raw[KNOWN_BEFORE_THE_SWING], np.flatnonzero(status == GRADED))
    if pitches.empty:
        return PITCH_FEATURES.schema.empty_table().to_pandas(date_as_object=False), counts
    pitches["pitch_type"] = pitches["pitch_type"].mask(pitches["pitch_type"] == "FT", "SI")
    regular = is_regular(pitches)
    known = measure_delivery(pitches, regular)
    known |= describe_shape(known) | describe_arsenal(pitches, known, regular)
    known |= describe_location(pitches, known, known, regular)
    known |= describe_sequence(pitches, known) | describe_habits(pitches, known, regular)
    known |= {
        "balls": pitches["balls"].to_numpy().clip(0, 3),
        "strikes": pitches["strikes"].to_numpy().clip(0, 2),
        "outs": pitches["outs_when_up"].to_numpy().clip(0, 2),
    }
    pitches = pitches.assign(team=pitching_team(pitches), park=pitches["home_team"])
    columns = {
        column.name: known.pop(column.name).astype(np.float32)
        if column.type == FLOAT32
        else known.get(column.name, pitches.get(column.name))
        for column in PITCH_FEATURES.columns
    }
    return pd.DataFrame(columns, copy=False), counts


def pitching_team(raw: pd.DataFrame) -> pd.Series:
    return raw["home_team"].where(raw["inning_topbot"] == "Top", raw["away_team"])
