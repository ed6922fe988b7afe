"""One fitted sub-model: a table by count, plus XGBoost trees, averaged with small networks if the recipe has any."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.vocabulary import PITCH_GROUPS
from stockyard_assets.models.controls import control_margins
from stockyard_assets.models.estimates import Estimators, fit_estimators
from stockyard_assets.models.network import Network, TrainingSet, fit_networks, mean_margins
from stockyard_assets.models.recipe import ALLOWED_INPUTS, ModelSettings
from stockyard_assets.models.stages import STAGES, log_odds, successes_and_trials, totals_by
from stockyard_assets.pitches.run_values import COUNTS
from stockyard_assets.pitches.targets import LABELS, LAUNCH
from stockyard_assets.store.files import json_bytes, read_json
from stockyard_assets.store.tables.features import SIGNATURE_INPUTS

PRIOR_PITCHES = 20
BINS = 64
# Later stages see fewer pitches and more luck, and overfit sooner.
SHARE_OF_ROUNDS = dict(zip(STAGES, (0.8, 0.5, 1.0, 0.6, 0.6, 0.6, 0.2, 0.0), strict=True))
MAX_PITCHES_A_STAGE = 250_000
ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class SubModel:
    features: tuple[str, ...]
    count_margins: np.ndarray
    """By pitch group, count and stage. The count enters here as a term apart, so it is cheap to average over."""
    inherits: np.ndarray
    """The share of the stuff model's learned margins to add to each stage."""
    trees: dict[str, xgb.Booster]
    networks: list[Network]
    network_share: float
    estimators: Estimators
    """Of the inputs that a device may lack. Only the stuff model has any, and they serve every model."""

    def margins(self, pitches: pd.DataFrame) -> np.ndarray:
        return self.learned_margins(pitches) + self.margins_of_count(pitches)

    def margins_of_count(self, pitches: pd.DataFrame) -> np.ndarray:
        return self.count_margins[pitches["group"].to_numpy(), count_index(pitches)]

    def learned_margins(self, pitches: pd.DataFrame) -> np.ndarray:
        margins = np.zeros((len(pitches), len(STAGES)), np.float32)
        for start in range(0, len(pitches), ROWS_AT_ONCE):
            block = slice(start, start + ROWS_AT_ONCE)
            inputs = input_matrix(pitches.iloc[block], self.features)
            for stage, trees in self.trees.items():
                margins[block, STAGES.index(stage)] = trees.inplace_predict(inputs, predict_type="margin")
            if self.networks:
                margins[block] += self.network_share * (mean_margins(self.networks, inputs) - margins[block])
        return margins

    def files(self) -> dict[str, bytes]:
        """`model.json` comes last, so its presence marks a whole sub-model."""
        description = {
            "features": self.features,
            "count_margins": self.count_margins.tolist(),
            "inherits": self.inherits.tolist(),
            "network_share": self.network_share,
            "networks": [network.to_json() for network in self.networks],
            "trees": list(self.trees),
            "estimators": list(self.estimators),
        }
        boosters = {
            f"{stage}.ubj": bytes(trees.save_raw("ubj")) for stage, trees in {**self.trees, **self.estimators}.items()
        }
        return boosters | {"model.json": json_bytes(description, indent=None)}

    @classmethod
    def load(cls, folder: Path) -> "SubModel":
        saved = read_json(folder / "model.json")
        return cls(
            tuple(saved["features"]),
            np.array(saved["count_margins"], np.float32),
            np.array(saved["inherits"], np.float32),
            {stage: xgb.Booster(model_file=folder / f"{stage}.ubj") for stage in saved["trees"]},
            [Network.from_json(network) for network in saved["networks"]],
            saved["network_share"],
            {name: xgb.Booster(model_file=folder / f"{name}.ubj") for name in saved.get("estimators", [])},
        )


def input_matrix(pitches: pd.DataFrame, features: tuple[str, ...]) -> np.ndarray:
    return np.stack([pitches[name].to_numpy(np.float32) for name in features], axis=1)


def fit_sub_model(
    pitches: pd.DataFrame, settings: ModelSettings, seed: int, stuff: SubModel | None = None, stuff_share: float = 0
) -> SubModel:
    """`pitches` holds features and targets. Given `stuff`, the fit starts from a share of its margins."""
    successes, trials = successes_and_trials(pitches[LABELS].to_numpy())
    cell = pitches["group"].to_numpy() * COUNTS + count_index(pitches)
    count_margins = _fit_count_margins(cell, successes, trials)
    start = count_margins[cell]
    start += control_margins(pitches, successes, trials, start, settings.controls)
    inherits = (stuff_share * ~np.isin(STAGES, ("swing", "called_strike"))).astype(np.float32)
    if stuff:
        start += inherits * stuff.learned_margins(pitches)
    training_set = TrainingSet(input_matrix(pitches, settings.features), successes, trials, start)
    blur = settings.network.blur * np.isin(settings.features, SIGNATURE_INPUTS)
    networks = fit_networks(training_set, pitches[LAUNCH].to_numpy(), blur, settings.network, seed)
    is_stuff = set(settings.features) <= set(ALLOWED_INPUTS["stuff"])
    return SubModel(
        features=settings.features,
        count_margins=count_margins.reshape(len(PITCH_GROUPS), COUNTS, -1),
        inherits=inherits,
        trees=_fit_trees(training_set, settings, seed),
        networks=networks,
        network_share=settings.network.share if networks else 0,
        estimators=fit_estimators(pitches, settings.features) if is_stuff else {},
    )


def _fit_count_margins(cell: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    cell_successes, cell_trials = (totals_by(cell, part, len(PITCH_GROUPS) * COUNTS) for part in (successes, trials))
    overall = (cell_successes.sum(axis=0) + 0.5) / (cell_trials.sum(axis=0) + 1)
    return log_odds(cell_successes + PRIOR_PITCHES * overall, cell_trials + PRIOR_PITCHES).astype(np.float32)


def _fit_trees(training_set: TrainingSet, settings: ModelSettings, seed: int) -> dict[str, xgb.Booster]:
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
    # Bins from a sample: sketching every row takes longer than growing the trees.
    bins = xgb.QuantileDMatrix(training_set.inputs[:: len(training_set.inputs) // 20_000 + 1], max_bin=BINS)
    random, trees = np.random.default_rng(seed), {}
    for at, stage in enumerate(STAGES):
        rows = np.flatnonzero(training_set.trials[:, at])
        rows = rows[random.random(len(rows)) * len(rows) < MAX_PITCHES_A_STAGE]
        if len(rows) and (rounds := round(settings.rounds * SHARE_OF_ROUNDS[stage])):
            successes, trials, start = (
                part[rows, at] for part in (training_set.successes, training_set.trials, training_set.offset)
            )
            data = xgb.QuantileDMatrix(
                training_set.inputs[rows],
                (successes / trials).clip(0, 1),
                weight=trials,
                base_margin=start,
                max_bin=BINS,
                ref=bins,
            )
            trees[stage] = xgb.train(parameters, data, rounds).reset()
    return trees
