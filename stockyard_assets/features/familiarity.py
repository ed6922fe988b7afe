"""Pitches far outside those that the models learned from. Their grades are marked as guesses."""

import numpy as np

from stockyard_assets.features.delivery import Columns

# Each span holds all but a few in 10,000 of MLB's graded pitches of 2023-25.
FAMILIAR = {
    "fastball_speed_mph": (80, 105),
    "speed_mph": (62, 106),
    "ride_in": (-26, 27),
    "run_in": (-28, 28),
    "release_height_ft": (0.8, 7.6),
    "release_side_ft": (-1.5, 5.2),
    "extension_ft": (4.2, 8.4),
}


def is_unfamiliar(known: Columns) -> np.ndarray:
    return np.any([(known[name] < low) | (known[name] > high) for name, (low, high) in FAMILIAR.items()], axis=0)
