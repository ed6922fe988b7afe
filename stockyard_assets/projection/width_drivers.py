"""What makes an interval wide. A small model apart from the projection summarises it; it is not causal."""

import numpy as np
import pandas as pd
import xgboost as xgb

DRIVERS = {
    "war_1": "WAR last season",
    "war_2": "WAR the season before",
    "innings_1": "Innings",
    "age": "Age",
    "fastball_mph_1": "Fastball speed",
    "strikeout_rate_1": "Strikeout rate",
    "walk_rate_1": "Walk rate",
    "mix_entropy": "Pitch-mix entropy",
}


def explain_widths(projections: pd.DataFrame, pitcher_seasons: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The starters' inputs, and their SHAP values for the width."""
    import shap

    starters = projections.loc[projections["role"] == "starter", ["season", "pitcher", "war_low", "war_high"]]
    rows = starters.merge(pitcher_seasons)
    inputs = rows[list(DRIVERS)]
    settings = {"max_depth": 3, "learning_rate": 0.1, "nthread": 1}
    model = xgb.train(settings, xgb.DMatrix(inputs, rows["war_high"] - rows["war_low"]), 100)
    return inputs, pd.DataFrame(shap.TreeExplainer(model).shap_values(inputs), columns=inputs.columns, dtype=float)


def summarise_drivers(inputs: pd.DataFrame, shap_values: pd.DataFrame) -> pd.DataFrame:
    with np.errstate(invalid="ignore", divide="ignore"):
        summary = pd.DataFrame({"mean_abs_shap": shap_values.abs().mean(), "direction": inputs.corrwith(shap_values)})
    return summary.sort_values("mean_abs_shap", ascending=False).rename_axis("input").reset_index()
