"""What a device does not measure, estimated from what it does.

Each estimate is the mean of MLB pitches that look the same in every other way. So a missing input costs precision,
and moves no kind of pitch up or down.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import xgboost as xgb

from stockyard_assets.features.shape import break_for_slot
from stockyard_assets.store.tables.features import ESTIMATE_MARKS

MARK_OF = dict(zip(("arm_angle_deg", "seam_shift_in", "extension_ft"), ESTIMATE_MARKS, strict=True))
# These follow from an estimated input, or say nothing of the delivery.
NOT_PREDICTORS = ("ride_for_slot_in", "run_for_slot_in", "spin_efficiency", "neutral_descent_deg", "same_hand")
PITCHES_TO_FIT_ON = 150_000
# Large leaves, since arm angle and extension are nearly constant for a pitcher, whom the trees must not memorise.
BOOSTING = {"max_depth": 5, "learning_rate": 0.2, "min_child_weight": 300, "max_bin": 64}
ROUNDS = 60

Estimators = Mapping[str, xgb.Booster]


def fit_estimators(pitches: pd.DataFrame, features: Sequence[str]) -> Estimators:
    """One for each of a model's inputs that a device may lack."""
    rows, predictors = pitches.iloc[:: len(pitches) // PITCHES_TO_FIT_ON + 1], _predictors(features)
    return {
        name: xgb.train(
            BOOSTING, xgb.QuantileDMatrix(rows[predictors].to_numpy(), rows[name], max_bin=64), ROUNDS
        ).reset()
        for name in MARK_OF
        if name in features and predictors
    }


def with_estimates(pitches: pd.DataFrame, estimators: Estimators, features: Sequence[str]) -> pd.DataFrame:
    """The features, with these estimates in place of the rough ones wherever a pitch is marked as having one."""
    better = {}
    for name, trees in estimators.items():
        if MARK_OF[name] in pitches and (rows := (pitches[MARK_OF[name]] == 1).to_numpy()).any():
            better[name] = pitches[name].to_numpy(np.float32, copy=True)
            better[name][rows] = trees.inplace_predict(pitches.loc[rows, _predictors(features)].to_numpy(np.float32))
    if "arm_angle_deg" in better:
        better |= break_for_slot(pitches["ride_in"].to_numpy(), pitches["run_in"].to_numpy(), better["arm_angle_deg"])
    return pitches.assign(**better) if better else pitches


def _predictors(features: Sequence[str]) -> list[str]:
    return [name for name in features if name not in (*MARK_OF, *NOT_PREDICTORS, *ESTIMATE_MARKS)]
