"""Savant's descriptions and events, translated to the nine outcomes."""

import numpy as np
import pandas as pd

from stockyard_assets.pitches.groups import lookup
from stockyard_assets.store.vocabulary import OUTCOMES

BALL, CALLED_STRIKE, SWINGING_STRIKE, FOUL, FIELD_OUT, SINGLE, DOUBLE, TRIPLE, HOME_RUN = range(len(OUTCOMES))
UNKNOWN = -1

DESCRIPTIONS = {
    **dict.fromkeys(["ball", "blocked_ball", "hit_by_pitch"], BALL),
    "called_strike": CALLED_STRIKE,
    **dict.fromkeys(["swinging_strike", "swinging_strike_blocked", "foul_tip"], SWINGING_STRIKE),
    "foul": FOUL,
    **dict.fromkeys(["hit_into_play", "hit_into_play_no_out", "hit_into_play_score"], FIELD_OUT),
}
HITS = {"single": SINGLE, "double": DOUBLE, "triple": TRIPLE, "home_run": HOME_RUN}
STRIKEOUTS = ("strikeout", "strikeout_double_play", "strikeout_triple_play")
WALKS = ("walk", "intent_walk")


def outcomes_of(raw: pd.DataFrame) -> np.ndarray:
    described = lookup(raw["description"], DESCRIPTIONS, UNKNOWN)
    return np.where(described == FIELD_OUT, lookup(raw["events"], HITS, FIELD_OUT), described)


def count_index(pitches: pd.DataFrame) -> np.ndarray:
    """0 for 0-0 through 11 for 3-2. Savant now and then has a fourth ball or a third strike."""
    balls, strikes = pitches["balls"].to_numpy(), pitches["strikes"].to_numpy()
    return (3 * balls.clip(0, 3) + strikes.clip(0, 2)).astype(np.intp)
