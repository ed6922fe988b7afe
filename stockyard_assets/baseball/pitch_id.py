"""One number for a pitch. The fourth pitch to the 73rd batter of game 744827 is 744827_0000073_04."""

from collections.abc import Mapping
from typing import Any

import numpy as np

LARGEST = {"game_pk": 9_000_000_000, "at_bat_number": 9_999_999, "pitch_number": 99}


def pitch_ids(rows: Mapping[str, Any]) -> np.ndarray:
    """From the three columns of `LARGEST`. Sorting by it puts each game's pitches in the order thrown."""
    game, at_bat, pitch = (np.asarray(rows[name], np.int64) for name in LARGEST)
    return (game * 10_000_000 + at_bat) * 100 + pitch
