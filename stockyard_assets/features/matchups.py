"""How often a pitch is thrown to a batter of the pitcher's own hand, for pitches that had no batter."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import lookup

# MLB's shares in 2023-25, for right-handers and left-handers.
OF_ALL_PITCHES = (0.52, 0.29)
BY_TYPE = {
    **dict.fromkeys(["FF", "FC"], (0.47, 0.25)),
    **dict.fromkeys(["CU", "KC", "CS"], (0.39, 0.22)),
    **dict.fromkeys(["FS", "FO", "SC"], (0.35, 0.08)),
    **{"SI": (0.68, 0.41), "SL": (0.65, 0.41), "ST": (0.71, 0.48), "SV": (0.61, 0.40), "CH": (0.27, 0.07)},
}


def mix_of_batters(hand: str) -> np.ndarray:
    """The shares of a pitcher's batters who have his hand, and the other."""
    share = OF_ALL_PITCHES[hand == "L"]
    return np.array([share, 1 - share])


def same_hand_share(pitches: pd.DataFrame) -> np.ndarray:
    """1 or 0 for a pitch that had a batter. For any other, MLB's share for its type and its pitcher's hand."""
    right, left = lookup(pitches["pitch_type"], BY_TYPE, OF_ALL_PITCHES).T
    return np.where(pitches["stand"].isna(), np.where(pitches["lefty"] == 1, left, right), pitches["same_hand"])
