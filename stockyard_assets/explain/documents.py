"""`meta.json`, `fidelity.csv` and `importance.csv`: what makes `shap/` readable on its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.explain.cells import surrogate_inputs
from stockyard_assets.explain.labels import OUTCOME_LABELS, describe_groups, describe_targets
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.files import json_bytes, read_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import MODEL_INPUTS
from stockyard_assets.store.tables.grades import PITCHER_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.shap import EXPLAINED, UNIT_VALUES, UNITS, UNITS_STUFF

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


class Documents:
    def __init__(self, store: Store, bundle: Bundle) -> None:
        self._store, self._bundle = store, bundle
        self._fidelity, self._importance = pd.DataFrame(read_json(bundle.fidelity_file)), _importance(store, bundle)

    def files(self) -> dict[Path, bytes]:
        tables = {"fidelity.csv": self._fidelity, "importance.csv": self._importance}
        return {self._store.shap / "meta.json": json_bytes(self._meta())} | {
            self._store.shap / name: rows.assign(champion=self._bundle.id).to_csv(index=False).encode()
            for name, rows in tables.items()
        }

    def summary(self) -> dict[str, Any]:
        lowest = self._fidelity.groupby(["model", "target"], as_index=False)["r2_heldout_pitchers"].min().round(3)
        leading = self._importance.query("target == 'plus'").groupby("model").head(8).round(2)
        return {"lowest R²": lowest.to_dict("records"), "leading inputs": leading.to_dict("records")}

    def _meta(self) -> dict[str, Any]:
        last_games = self._store.read(PITCHER_GRADES, columns=["season", "last_game"]).groupby("season")["last_game"]
        points_per_sd = float(self._store.read(PLUS_SCALE_CONSTANTS)["points_per_sd"].iloc[-1])
        through = last_games.max().dt.strftime("%Y-%m-%d").to_dict()
        meta = build_meta(self._bundle, through, points_per_sd, self._store.simulated)
        return meta | {"league": Settings.load(self._store).league}


def _importance(store: Store, bundle: Bundle) -> pd.DataFrame:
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
