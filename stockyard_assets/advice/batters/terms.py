"""What a batter's tendencies may vary with."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from stockyard_assets.models.stages import STAGES

# Too few balls are hit for triples to tell batters apart.
BATTER_STAGES = STAGES[:-1]
TERM_INPUTS = [
    *("group", "balls", "strikes", "same_hand", "lefty", "zone_x", "zone_z", "outside_zone"),
    *("speed_mph", "ride_in", "break_away_in"),
]
TERMS = [
    *("overall", "breaking", "offspeed", "speed", "ride", "break_away"),
    *("away", "up", "outside", "wide", "tall", "up_and_away", "soft_away", "soft_up", "soft_outside"),
    *("first_pitch", "no_strikes", "two_strikes", "hitters_count", "three_and_oh", "same_hand", "lefty"),
]
# MLB's means for fastballs, breaking balls and offspeed pitches.
USUAL_SPEED_MPH, USUAL_RIDE_IN = np.array([94, 83, 86], np.float32), np.array([13, 1, 5], np.float32)


def term_matrix(pitches: Mapping[str, Any]) -> np.ndarray:
    """Pitches by `TERMS`. Each has about MLB's mean taken off, so that `overall` is his tendency on a usual pitch."""
    group, balls, strikes, same_hand, lefty, x, z, distance, speed, ride, break_away = (
        np.asarray(pitches[name]) for name in TERM_INPUTS
    )
    x, z, outside, soft = x.clip(-2, 2), z.clip(-2, 2), np.tanh(2.5 * distance), group > 0
    terms = {
        "overall": np.ones(len(group)),
        "breaking": (group == 1) - 0.32,
        "offspeed": (group == 2) - 0.13,
        "speed": (speed - USUAL_SPEED_MPH[group]) / 4,
        "ride": (ride - USUAL_RIDE_IN[group]) / 6,
        "break_away": break_away / 10,
        "away": x - 0.2,
        "up": z + 0.2,
        "outside": outside,
        "wide": x * x - 0.8,
        "tall": z * z - 0.9,
        "up_and_away": x * z,
        "soft_away": soft * x - 0.15,
        "soft_up": soft * z + 0.25,
        "soft_outside": (soft - 0.45) * outside,
        "first_pitch": ((balls == 0) & (strikes == 0)) - 0.26,
        "no_strikes": (strikes == 0) - 0.4,
        "two_strikes": (strikes == 2) - 0.3,
        "hitters_count": ((balls > strikes) & (balls >= 2)) - 0.12,
        "three_and_oh": (balls == 3) & (strikes == 0),
        "same_hand": same_hand - 0.45,
        "lefty": lefty - 0.27,
    }
    return np.stack([terms[name] for name in TERMS], axis=1, dtype=np.float32)
