"""What a device does not measure, estimated from what it does.

Each estimate is the mean of MLB pitches that look the same in every other way. So a missing input costs precision,
and moves no kind of pitch up or down.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from stockyard_assets.compute.trees import Trees
from stockyard_assets.features.delivery import usual_arm_angle
from stockyard_assets.features.shape import break_for_slot
from stockyard_assets.store.tables.features import ESTIMATE_MARKS

MARK_OF = dict(zip(("arm_angle_deg", "seam_shift_in", "extension_ft"), ESTIMATE_MARKS, strict=True))
RELEASE = ("release_height_ft", "release_side_ft", "extension_ft")
FOR_DIRECTIONS = {"ride_in", "run_in", "fastball_ride_in", "fastball_run_in", "speed_mph", "spin_rpm"}
# These follow from an estimated input, or say nothing of the delivery.
NOT_PREDICTORS = ("ride_for_slot_in", "run_for_slot_in", "spin_efficiency", "neutral_descent_deg", "same_hand")
PITCHES_TO_FIT_ON = 150_000
# Large leaves, since arm angle and extension are nearly constant for a pitcher, whom the trees must not memorise.
BOOSTING = {"max_depth": 6, "learning_rate": 0.15, "min_child_weight": 150, "max_bin": 64}
ROUNDS = 120

Estimators = Mapping[str, Trees]


def fit_estimators(pitches: pd.DataFrame, features: Sequence[str]) -> Estimators:
    """One for each of a model's inputs that a device may lack."""
    import xgboost as xgb

    rows = pitches.iloc[:: len(pitches) // PITCHES_TO_FIT_ON + 1]
    estimators = {}
    # Extension comes first, because the others are estimated from it.
    for name in reversed(MARK_OF):
        if name in features and (columns := _predictors(rows, features, name)):
            data = xgb.QuantileDMatrix(np.column_stack(columns), rows[name], max_bin=64)
            estimators[name] = Trees.from_boosters([xgb.train(BOOSTING, data, ROUNDS)])
    return estimators


def with_estimates(pitches: pd.DataFrame, estimators: Estimators, features: Sequence[str]) -> pd.DataFrame:
    """The features, with these estimates in place of the rough ones wherever a pitch is marked as having one."""
    for name, trees in estimators.items():
        if MARK_OF[name] in pitches and (rows := (pitches[MARK_OF[name]] == 1).to_numpy()).any():
            better = pitches[name].to_numpy(np.float32, copy=True)
            columns = _predictors(pitches.loc[rows, list(features)], features, name)
            better[rows] = trees.predict(np.array(columns).T)[:, 0]
            pitches = pitches.assign(**{name: better})
            if name == "arm_angle_deg":
                ride, run = pitches["ride_in"].to_numpy(), pitches["run_in"].to_numpy()
                pitches = pitches.assign(**break_for_slot(ride, run, better))
    return pitches


def _predictors(pitches: pd.DataFrame, features: Sequence[str], target: str) -> list[np.ndarray]:
    """The measured inputs, and the angles and sums of them that trees are slow to find."""
    unknown = {*MARK_OF, *NOT_PREDICTORS} - (set() if target == "extension_ft" else {"extension_ft"})
    known = {name: pitches[name].to_numpy(np.float32) for name in features if name not in unknown}
    columns = list(known.values())
    if set(known) >= FOR_DIRECTIONS:
        size = np.hypot(known["run_in"], known["ride_in"])
        columns += [np.arctan2(known[f"{whose}run_in"], known[f"{whose}ride_in"]) for whose in ("", "fastball_")]
        columns += [size, size * known["speed_mph"] / known["spin_rpm"].clip(1)]
    if set(known) >= set(RELEASE):
        columns.append(usual_arm_angle(*(known[name] for name in RELEASE)))
    return columns
