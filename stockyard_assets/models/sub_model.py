"""One fitted sub-model: a table by count, then optional networks, then XGBoost trees boosted from both."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

from stockyard_assets.models.controls import control_margins
from stockyard_assets.models.network import Network, fit_network
from stockyard_assets.models.recipe import ModelSettings
from stockyard_assets.models.stages import STAGES, answers, log_odds, totals_by
from stockyard_assets.pitches.outcomes import count_index
from stockyard_assets.pitches.run_values import COUNTS
from stockyard_assets.store.files import json_bytes, read_json
from stockyard_assets.store.tables.pitches import SIGNATURE_INPUTS
from stockyard_assets.store.vocabulary import PITCH_GROUPS

PRIOR_PITCHES = 20
BINS = 64
# Later stages see fewer pitches and more luck, and overfit sooner.
SHARE_OF_ROUNDS = dict(zip(STAGES, (1.0, 0.7, 1.0, 0.7, 0.6, 0.6, 0.25, 0.0), strict=True))
ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class SubModel:
    features: tuple[str, ...]
    count_margins: np.ndarray
    """By pitch group, count and stage. The count enters here as a term apart, so it is cheap to average over."""
    networks: list[Network]
    trees: dict[str, xgb.Booster]

    def margins(self, pitches: pd.DataFrame) -> np.ndarray:
        return self.learned_margins(pitches) + self.count_margins[pitches["group"].to_numpy(), count_index(pitches)]

    def learned_margins(self, pitches: pd.DataFrame) -> np.ndarray:
        margins = np.empty((len(pitches), len(STAGES)), np.float32)
        for start in range(0, len(pitches), ROWS_AT_ONCE):
            block = slice(start, start + ROWS_AT_ONCE)
            inputs = input_matrix(pitches.iloc[block], self.features)
            margins[block] = _mean_margins(self.networks, inputs)
            for stage, trees in self.trees.items():
                margins[block, STAGES.index(stage)] += trees.inplace_predict(inputs, predict_type="margin")
        return margins

    def files(self) -> dict[str, bytes]:
        """`model.json` comes last, so its presence marks a whole sub-model."""
        description = {
            "features": self.features,
            "count_margins": self.count_margins.tolist(),
            "networks": [network.to_json() for network in self.networks],
            "trees": list(self.trees),
        }
        boosters = {f"{stage}.ubj": bytes(trees.save_raw("ubj")) for stage, trees in self.trees.items()}
        return boosters | {"model.json": json_bytes(description, indent=None)}

    @classmethod
    def load(cls, folder: Path) -> "SubModel":
        saved = read_json(folder / "model.json")
        return cls(
            tuple(saved["features"]),
            np.array(saved["count_margins"], np.float32),
            [Network.from_json(network) for network in saved["networks"]],
            {stage: xgb.Booster(model_file=folder / f"{stage}.ubj") for stage in saved["trees"]},
        )


def input_matrix(pitches: pd.DataFrame, features: tuple[str, ...]) -> np.ndarray:
    return np.stack([pitches[name].to_numpy(np.float32) for name in features], axis=1)


def fit_sub_model(pitches: pd.DataFrame, labels: np.ndarray, settings: ModelSettings, seed: int) -> SubModel:
    inputs, (yes, asked) = input_matrix(pitches, settings.features), answers(labels)
    cell = pitches["group"].to_numpy() * COUNTS + count_index(pitches)
    count_margins = _fit_count_margins(cell, yes, asked)
    start = count_margins[cell]
    start += control_margins(pitches, yes, asked, start, settings.controls)
    blur = settings.network.blur * np.isin(settings.features, SIGNATURE_INPUTS)
    networks = [
        fit_network(inputs, yes, asked, start, blur, settings.network, seed + member)
        for member in range(settings.network.members)
    ]
    start += _mean_margins(networks, inputs)
    trees = {
        stage: _fit_trees(inputs, yes[:, at], asked[:, at], start[:, at], rounds, settings, seed)
        for at, stage in enumerate(STAGES)
        if (rounds := round(settings.rounds * SHARE_OF_ROUNDS[stage])) and asked[:, at].any()
    }
    return SubModel(settings.features, count_margins.reshape(len(PITCH_GROUPS), COUNTS, -1), networks, trees)


def _mean_margins(networks: list[Network], inputs: np.ndarray) -> np.ndarray | float:
    return sum(network.margins(inputs) for network in networks) / max(len(networks), 1)


def _fit_count_margins(cell: np.ndarray, yes: np.ndarray, asked: np.ndarray) -> np.ndarray:
    cell_yes, cell_asked = (totals_by(cell, part, len(PITCH_GROUPS) * COUNTS) for part in (yes, asked))
    overall = (cell_yes.sum(axis=0) + 0.5) / (cell_asked.sum(axis=0) + 1)
    return log_odds(cell_yes + PRIOR_PITCHES * overall, cell_asked + PRIOR_PITCHES).astype(np.float32)


def _fit_trees(
    inputs: np.ndarray,
    yes: np.ndarray,
    asked: np.ndarray,
    start: np.ndarray,
    rounds: int,
    settings: ModelSettings,
    seed: int,
) -> xgb.Booster:
    rows = asked > 0
    share = (yes[rows] / asked[rows]).clip(0, 1)
    # Bins from a sample: sketching every row takes longer than growing the trees.
    bins = xgb.QuantileDMatrix(inputs[:: len(inputs) // 20_000 + 1], max_bin=BINS)
    data = xgb.QuantileDMatrix(
        inputs if rows.all() else inputs[rows],
        share,
        weight=asked[rows],
        base_margin=start[rows],
        max_bin=BINS,
        ref=bins,
    )
    parameters = {
        "objective": "binary:logistic",
        "base_score": 0.5,
        "max_bin": BINS,
        "max_depth": settings.depth,
        "learning_rate": settings.learning_rate,
        "min_child_weight": settings.min_leaf_weight,
        "reg_lambda": settings.min_leaf_weight,
        "colsample_bynode": settings.column_share,
        "seed": seed,
    }
    return xgb.train(parameters, data, rounds).reset()
