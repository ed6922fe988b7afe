"""Fit one sub-model to pitches."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost as xgb

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.vocabulary import PITCH_GROUPS
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.compute.trees import Trees
from stockyard_assets.models.controls import control_margins
from stockyard_assets.models.network import TrainingSet, fit_networks
from stockyard_assets.models.recipe import ModelSettings
from stockyard_assets.models.stages import STAGES, log_odds, successes_and_trials, totals_by
from stockyard_assets.models.sub_model import SubModel, input_matrix
from stockyard_assets.pitches.run_values import COUNTS
from stockyard_assets.pitches.targets import LABELS, LAUNCH
from stockyard_assets.store.tables.features import SIGNATURE_INPUTS

PRIOR_PITCHES = 20
BINS = 64
# Later stages see fewer pitches and more luck, and overfit sooner.
SHARE_OF_ROUNDS = {
    **{"swing": 0.8, "called_strike": 0.5, "whiff": 1.0, "foul": 0.6},
    **{"home_run": 0.6, "hit": 0.6, "extra_bases": 0.2, "triple": 0.0},
}
MAX_PITCHES_A_STAGE = 250_000


@dataclass(frozen=True)
class TrainingData:
    """All that a fit needs of the pitches, so that their table can be freed before it starts."""

    training_set: TrainingSet
    launch: np.ndarray
    count_margins: np.ndarray
    inherits: np.ndarray

    @classmethod
    def of(
        cls, pitches: pd.DataFrame, settings: ModelSettings, stuff: SubModel | None = None, stuff_share: float = 0
    ) -> "TrainingData":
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
        by_group = count_margins.reshape(len(PITCH_GROUPS), COUNTS, -1)
        return cls(training_set, pitches[LAUNCH].to_numpy(copy=True), by_group, inherits)


def fit_sub_model(data: TrainingData, settings: ModelSettings, seed: int) -> SubModel:
    """`data` serves one fit, since the networks standardise its inputs in place."""
    trees = _fit_trees(data.training_set, settings, seed)
    release_memory()
    blur = settings.network.blur * np.isin(settings.features, SIGNATURE_INPUTS)
    networks = fit_networks(data.training_set, data.launch, blur, settings.network, seed)
    return SubModel(
        features=settings.features,
        count_margins=data.count_margins,
        inherits=data.inherits,
        trees=trees,
        networks=networks,
        network_share=settings.network.share if networks else 0,
        estimators={},
    )


def _fit_count_margins(cell: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    cell_successes, cell_trials = (totals_by(cell, part, len(PITCH_GROUPS) * COUNTS) for part in (successes, trials))
    overall = (cell_successes.sum(axis=0) + 0.5) / (cell_trials.sum(axis=0) + 1)
    return log_odds(cell_successes + PRIOR_PITCHES * overall, cell_trials + PRIOR_PITCHES).astype(np.float32)


def _fit_trees(training_set: TrainingSet, settings: ModelSettings, seed: int) -> Trees:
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
        "nthread": 1,
    }
    # Bins from a sample: sketching every row takes longer than growing the trees.
    bins = xgb.QuantileDMatrix(training_set.inputs[:: len(training_set.inputs) // 20_000 + 1], max_bin=BINS)
    random = np.random.default_rng(seed)
    reaching = [np.flatnonzero(trials) for trials in training_set.trials.T]
    sampled = [rows[random.random(len(rows)) * len(rows) < MAX_PITCHES_A_STAGE] for rows in reaching]

    def boost(stage: int) -> xgb.Booster | None:
        rows, rounds = sampled[stage], round(settings.rounds * SHARE_OF_ROUNDS[STAGES[stage]])
        if not (len(rows) and rounds):
            return None
        successes, trials, start = (
            part[rows, stage] for part in (training_set.successes, training_set.trials, training_set.offset)
        )
        data = xgb.QuantileDMatrix(
            training_set.inputs[rows],
            (successes / trials).clip(0, 1),
            weight=trials,
            base_margin=start,
            max_bin=BINS,
            ref=bins,
            nthread=1,
        )
        return xgb.train(parameters, data, rounds).reset()

    # A stage to a core is quicker than every core on one stage.
    return Trees.from_boosters(in_parallel(boost, range(len(STAGES))))
