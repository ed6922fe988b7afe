"""A pitch as the classifier sees it: against its pitcher's hardest, so that a slow fastball is still one."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import Groups
from stockyard_assets.pitches.eligibility import arm_side

TYPES = ("FF", "SI", "FC", "SL", "ST", "CU", "CH", "FS")
# His hardest pitches are those within this share of his top speed, which is a high quantile and so ignores a misread.
TOP_QUANTILE, NEAR_TOP = 0.93, 0.035
# An outing sets its own top speed when it is this long, and not so slow that it must have lacked his fastball.
PITCHES_FOR_OWN_TOP, MOST_OFF_HIS_TOP = 12, 0.06


def classifier_inputs(pitches: pd.DataFrame) -> np.ndarray:
    side, speed = arm_side(pitches), pitches["speed_mph"]
    pitchers = Groups(pitches["pitcher"], side)
    outings = Groups(pitchers.codes, pitches["game_pk"])
    usual, today = (
        speed.groupby(groups.codes).transform("quantile", TOP_QUANTILE).to_numpy() for groups in (pitchers, outings)
    )
    top = np.where((outings.total() >= PITCHES_FOR_OWN_TOP) & (today > (1 - MOST_OFF_HIS_TOP) * usual), today, usual)
    share = speed.to_numpy() / top
    own = {
        "ride": pitches["induced_vertical_break_in"].to_numpy(),
        "run": pitches["horizontal_break_in"].to_numpy() * side,
        "spin": pitches["spin_rpm"].to_numpy() / speed.to_numpy(),
    }
    hardest = {name: pitchers.mean(values, share > 1 - NEAR_TOP) for name, values in own.items()}
    return np.column_stack(
        [
            share,
            *own.values(),
            *hardest.values(),
            *(own[name] - hardest[name] for name in own),
            np.hypot(own["ride"], own["run"]) / own["spin"],
            pitches["release_height_ft"],
            pitches["release_x_ft"] * side,
        ]
    ).astype(np.float32)
