"""The umpire's call and the play that followed, as one of the nine outcomes."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.compute.groups import lookup

BALL, CALLED_STRIKE, SWINGING_STRIKE, FOUL, FIELD_OUT, SINGLE, DOUBLE, TRIPLE, HOME_RUN = range(len(OUTCOMES))
UNKNOWN = -1

OUTCOME_OF_CALL = {
    "ball": BALL,
    "hit_by_pitch": BALL,
    "called_strike": CALLED_STRIKE,
    "swinging_strike": SWINGING_STRIKE,
    "foul": FOUL,
    "in_play": FIELD_OUT,
}
HITS = {"single": SINGLE, "double": DOUBLE, "triple": TRIPLE, "home_run": HOME_RUN}
WALKS = ("walk", "intent_walk")
OUTS_OF_EVENT = {"strikeout": 1, "field_out": 1, "double_play": 2, "triple_play": 3}


def outcomes_of(pitches: pd.DataFrame) -> np.ndarray:
    called = lookup(pitches["call"], OUTCOME_OF_CALL, UNKNOWN)
    return np.where(called == FIELD_OUT, lookup(pitches["event"], HITS, FIELD_OUT), called)


def count_index(pitches: pd.DataFrame) -> np.ndarray:
    """0 for 0-0 through 11 for 3-2. A source now and then has a fourth ball or a third strike."""
    balls, strikes = (np.nan_to_num(pitches[name].to_numpy()) for name in ("balls", "strikes"))
    return (3 * balls.clip(0, 3) + strikes.clip(0, 2)).astype(np.intp)
