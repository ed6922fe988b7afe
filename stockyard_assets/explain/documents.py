"""`meta.json`, `fidelity.csv` and `importance.csv`: what makes `shap/` readable on its own."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from stockyard_assets.explain.cells import surrogate_inputs
from stockyard_assets.explain.labels import OUTCOME_LABELS, describe_groups, describe_targets
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import PITCHER_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.pitches import MODEL_INPUTS
from stockyard_assets.store.tables.shap import EXPLAINED, UNIT_VALUES, UNITS, UNITS_STUFF
from stockyard_assets.store.vocabulary import OUTCOMES

IDENTITY = "exact = league + baseline + sum(features) + residual + calibration"


def build_meta(bundle: Bundle, through: Mapping[int, str], points_per_sd: float, simulated: bool) -> dict[str, Any]:
    return {
        "champion": bundle.id,
        "simulated": simulated,
        "through": {str(season): day for season, day in through.items()},
        "identity": IDENTITY,
        "points_per_sd": points_per_sd,
        "columns": {column.name: column.doc for column in UNITS_STUFF.columns},
        "models": {model: {"features": [*surrogate_inputs(bundle, model), "season_env"]} for model in EXPLAINED},
        "features": {column.name: column.doc for column in MODEL_INPUTS},
        "groups": describe_groups(),
        "targets": describe_targets(),
        "outcomes": OUTCOME_LABELS,
        "run_values": dict(zip(OUTCOMES, bundle.run_values.neutral.tolist(), strict=True)),
        "run_value_sign": "negative is good for the pitcher",
    }


def stored_meta(store: Store, bundle: Bundle) -> dict[str, Any]:
    last_games = store.read(PITCHER_GRADES, columns=["season", "last_game"]).groupby("season")["last_game"].max()
    points_per_sd = float(store.read(PLUS_SCALE_CONSTANTS)["points_per_sd"].iloc[-1])
    return build_meta(bundle, last_games.dt.strftime("%Y-%m-%d").to_dict(), points_per_sd, store.simulated)


def importance(store: Store, bundle: Bundle) -> pd.DataFrame:
    """Mean absolute SHAP over the latest season's units, weighted by pitches."""
    season, tables = store.seasons(UNIT_VALUES)[-1], []
    pitches = store.read(UNIT_VALUES, season, ["pitcher", "pt", "pitches"])
    for model, table in UNITS.items():
        units = store.read(table, season).merge(pitches)
        weighted = units[surrogate_inputs(bundle, model)].abs().mul(units["pitches"] / pitches["pitches"].sum(), axis=0)
        means = weighted.groupby(units["target"]).sum().rename_axis(columns="feature").stack()
        tables.append(means.reset_index(name="mean_abs_shap").assign(model=model, season=season))
    columns = ["model", "season", "target", "feature", "mean_abs_shap"]
    return pd.concat(tables)[columns].sort_values([*columns[:3], "mean_abs_shap"], ascending=[False, True, True, False])
