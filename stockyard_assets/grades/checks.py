"""Gates on grades: the probabilities are probabilities, they match what happened, and the league is 100."""

import numpy as np
import pandas as pd

from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import MIN_PITCHES_FOR_OWN_MEAN
from stockyard_assets.models.stages import STAGES
from stockyard_assets.pitches.features import is_regular
from stockyard_assets.store.findings import Finding
from stockyard_assets.store.tables.grades import PLUS_NAMES, PROBABILITY_SETS, probability_columns
from stockyard_assets.store.vocabulary import OUTCOMES

SUM_TOLERANCE = 1e-4
BINS = 10
MAX_CALIBRATION_ERROR = 0.03
MAX_SHIFT_LOG_ODDS = 0.3


def check_probabilities(grades: pd.DataFrame) -> Finding:
    sums = [sum(grades[name].to_numpy() for name in probability_columns(model)) for model in PROBABILITY_SETS]
    worst = float(np.abs(np.array(sums) - 1).max(initial=0))
    return Finding(worst <= SUM_TOLERANCE, f"the largest departure from 1 is {worst:.1e}")


def calibration_error(predicted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """By outcome: the mean gap between predicted and observed rates, over tenths of probability."""
    gaps = [
        np.abs(np.bincount((chance * BINS).astype(np.intp), chance - label)).sum()
        for chance, label in zip(predicted.T, labels.T, strict=True)
    ]
    return np.array(gaps) / len(predicted)


def check_calibration(grades: pd.DataFrame, labels: np.ndarray) -> Finding:
    regular = is_regular(grades)
    predicted, labels = grades[probability_columns("pitching")].to_numpy()[regular], labels[regular]
    if len(predicted) < MIN_PITCHES_FOR_OWN_MEAN:
        return Finding(True, f"not judged under {MIN_PITCHES_FOR_OWN_MEAN:,} regular-season pitches")
    errors = calibration_error(predicted, labels)
    allowed = MAX_CALIBRATION_ERROR + 2 / np.sqrt(len(predicted))
    return Finding(
        bool(errors.max() <= allowed),
        f"Pitching's worst outcome, {OUTCOMES[errors.argmax()]}, is off by {errors.max():.2%} (limit {allowed:.1%})",
    )


def check_calibration_drift(recalibration: Recalibration | None) -> Finding:
    """A large correction means that the game has moved away from the model, and that it is time to retrain."""
    if not recalibration:
        return Finding(True, "the season is too young to recalibrate")
    table = np.abs(recalibration["pitching"])
    table[:, 2:] /= 2  # An edge term acts on a small share of pitches.
    stage = int(table.max(axis=1).argmax())
    detail = f"the largest correction is {table.max():.2f} log-odds, to {STAGES[stage]} (limit {MAX_SHIFT_LOG_ODDS})"
    return Finding(bool(table.max() <= MAX_SHIFT_LOG_ODDS), detail)


def check_league_mean(grades: pd.DataFrame) -> Finding:
    if grades["pitches"].sum() < MIN_PITCHES_FOR_OWN_MEAN:
        return Finding(True, f"under {MIN_PITCHES_FOR_OWN_MEAN:,} pitches the bundle's mean stands in")
    means = np.average(grades[PLUS_NAMES], axis=0, weights=grades["pitches"])
    return Finding(bool(np.abs(means - 100).max() < 0.01), "league means: " + ", ".join(f"{m:.2f}" for m in means))
