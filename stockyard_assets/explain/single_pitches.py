"""Each pitch's own grade, split by the shap library."""

import numpy as np
import pandas as pd

from stockyard_assets.explain.cells import CELLS, surrogate_inputs
from stockyard_assets.explain.surrogate import Surrogate
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.scale import Scale
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.tables.columns import PITCH_KEY


def split_pitches(
    bundle: Bundle, model: str, pitches: pd.DataFrame, run_value: pd.Series, scale: Scale
) -> pd.DataFrame:
    names, pitches = surrogate_inputs(bundle, model), Grader.of(bundle).with_estimates(pitches)
    inputs, parts = pitches[names].to_numpy(), pd.DataFrame(np.nan, pitches.index, ["baseline", *names])
    for cell in CELLS:
        if len(rows := cell.rows(pitches)):
            surrogate = Surrogate.load(cell.path(bundle, model, "plus"))
            parts.iloc[rows, 0] = scale.plus(surrogate.expected_value[0]) - 100
            parts.iloc[rows, 1:] = scale.points_per_run * surrogate.explain_pitches(inputs[rows])[:, :, 0]
    plus = scale.plus(run_value)
    keys = pitches[["pitch_id", *PITCH_KEY, "pitcher", "pitch_type"]].assign(plus=plus)
    return keys.join(parts).assign(residual=plus - 100 - parts.sum(axis=1))
