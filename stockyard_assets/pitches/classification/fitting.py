"""Fit the classifier that ships in the package: `python -m` this module, with an MLB folder and its seasons."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

from stockyard_assets.compute.groups import lookup
from stockyard_assets.compute.trees import Trees
from stockyard_assets.pitches.classification.inputs import TYPES, classifier_inputs
from stockyard_assets.pitches.classification.tags import MODEL_FILE
from stockyard_assets.pitches.eligibility import GRADED
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.pitches import PITCHES

LABELS = {code: TYPES.index(code) for code in TYPES} | {
    rare: TYPES.index(usual) for rare, usual in {"KC": "CU", "CS": "CU", "SV": "CU", "FO": "FS", "SC": "CH"}.items()
}
PITCHES_A_SEASON = 120_000
BOOSTING = {
    "objective": "multi:softprob",
    "num_class": len(TYPES),
    "max_depth": 5,
    "learning_rate": 0.3,
    "min_child_weight": 30,
    "max_bin": 64,
}
ROUNDS = 45
# Amateurs' pitches, and their devices, are less steady than MLB's.
NOISE = {"induced_vertical_break_in": 1.0, "horizontal_break_in": 1.0, "spin_rpm": 60.0, "speed_mph": 0.4}
# And they throw some fastballs at less than full effort, which a device takes for changeups.
EASED_SHARE, MOST_EASED = 0.15, 0.15


def fit_classifier(seasons: Iterable[pd.DataFrame]) -> xgb.Booster:
    random, inputs, labels = np.random.default_rng(0), [], []
    for pitches in seasons:
        pitches = pitches[pitches["status"] == GRADED]
        pitches = pitches.assign(
            **{name: pitches[name] + random.normal(0, sd, len(pitches)) for name, sd in NOISE.items()}
        )
        eased = pitches["pitch_type"].isin(["FF", "SI"]) & (random.random(len(pitches)) < EASED_SHARE)
        effort = 1 - eased * random.uniform(0, MOST_EASED, len(pitches))
        pitches = pitches.assign(speed_mph=pitches["speed_mph"] * effort, spin_rpm=pitches["spin_rpm"] * effort)
        # Half are seen as one game's file shows them, with no season behind it.
        alone = pitches["pitcher"] + (pitches["game_pk"] % 2) * pitches["game_pk"] * 10**8
        label = lookup(pitches["pitch_type"], LABELS, -1)
        rows = random.permutation(np.flatnonzero(label >= 0))[:PITCHES_A_SEASON]
        inputs.append(classifier_inputs(pitches.assign(pitcher=alone))[rows])
        labels.append(label[rows])
    return xgb.train(BOOSTING, xgb.QuantileDMatrix(np.concatenate(inputs), np.concatenate(labels), max_bin=64), ROUNDS)


if __name__ == "__main__":
    store = Store(Path(sys.argv[1]))
    booster = fit_classifier(store.read(PITCHES, int(season)) for season in sys.argv[2:])
    MODEL_FILE.write_bytes(Trees.from_boosters([booster]).to_bytes())
