"""Each pitch against the one before it. How that pitch turned out is left to the count."""

import numpy as np
import pandas as pd

from stockyard_assets.features.delivery import Columns


def describe_sequence(pitches: pd.DataFrame, known: Columns) -> Columns:
    """`pitches` must be in the order thrown."""

    def change(values: np.ndarray) -> np.ndarray:
        return np.diff(values, prepend=values[:1])

    follows = (change(pitches["pitch_id"].to_numpy()) == 1) & (change(pitches["pitcher"].to_numpy()) == 0)

    def since_previous(name: str) -> np.ndarray:
        return np.where(follows, change(known[name]), 0)

    return {
        "pitches_seen": (pitches["pitch_number"].to_numpy() - 1).clip(0, 10),
        "repeat": follows & (change(pd.factorize(pitches["pitch_type"])[0]) == 0),
        "speed_change_mph": since_previous("speed_mph"),
        "zone_x_change": since_previous("zone_x"),
        "zone_z_change": since_previous("zone_z"),
        "tunnel_in": 12 * np.sqrt(since_previous("decision_x_ft") ** 2 + since_previous("decision_z_ft") ** 2),
    }
