"""A few league-wide numbers a season, for what changes under the model: the ball, the zone, the rules.

They move every pitch alike, so no pitcher's own results reach his grade.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from stockyard_assets.models.stages import STAGES, margins_of, probabilities, sigmoid, successes_and_trials

# A term needs this much evidence (in units of Fisher information) to move half way.
RIDGE = 50.0
# MLB's seasons settle in three steps. A league with another zone starts so far off that a full step would overshoot.
FEWEST_STEPS, MOST_STEPS, LONGEST_STEP, SETTLED_STEP = 3, 30, 0.25, 0.01
ZONE_STAGES = (STAGES.index("swing"), STAGES.index("called_strike"))
TERMS = ("shift", "sharpen", "top", "bottom", "inside", "away")
EDGE_WIDTH = 0.3
EDGE_INPUTS = ["zone_x", "zone_z", "outside_zone"]

Recalibration = dict[str, list[list[float]]]
"""By model: a row of `TERMS` for each stage."""


def fit_recalibration(margins: Mapping[str, np.ndarray], pitches: pd.DataFrame, labels: np.ndarray) -> Recalibration:
    """Ridge logistic regression on top of each stage. Stuff is blind to location, and only shifts."""
    successes, trials = successes_and_trials(labels)
    edges, tables = _edge_terms(pitches), {model: np.zeros((len(STAGES), len(TERMS))) for model in margins}
    for stage in range(len(STAGES)):
        rows = np.flatnonzero(trials[:, stage])
        for model, table in tables.items():
            margin, terms = margins[model][rows, stage], np.ones((1, len(rows)))
            if model != "stuff" and stage in ZONE_STAGES:
                terms = np.vstack([terms, margin, edges[:, rows]])
            table[stage, : len(terms)] = _regress(terms, margin, successes[rows, stage], trials[rows, stage])
    return {model: table.round(5).tolist() for model, table in tables.items()}


def recalibrated(margins: np.ndarray, pitches: pd.DataFrame, model: str, terms: Recalibration | None) -> np.ndarray:
    slope, shift = _slope_and_shift(pitches, model, terms)
    return margins * slope + shift


def without_recalibration(
    margins: np.ndarray, pitches: pd.DataFrame, model: str, terms: Recalibration | None
) -> np.ndarray:
    slope, shift = _slope_and_shift(pitches, model, terms)
    return (margins - shift) / slope


def probabilities_before(
    chances: np.ndarray, pitches: pd.DataFrame, model: str, terms: Recalibration | None
) -> np.ndarray:
    """A model's probabilities as they were before the season's recalibration."""
    return probabilities(without_recalibration(margins_of(chances), pitches, model, terms))


def _slope_and_shift(pitches: pd.DataFrame, model: str, terms: Recalibration | None) -> tuple[np.ndarray, np.ndarray]:
    table = np.array(terms[model] if terms else np.zeros((len(STAGES), len(TERMS))), np.float32)
    shift, sharpen, edges = table[:, 0], table[:, 1], table[:, 2:]
    return 1 + sharpen, shift + _edge_terms(pitches).T @ edges.T if edges.any() else shift


def _edge_terms(pitches: pd.DataFrame) -> np.ndarray:
    """Nearness to the top, bottom, inside and away edges, one row each."""
    x, z, outside = (pitches[name].to_numpy() for name in EDGE_INPUTS)
    nearness, tall = np.exp(-0.5 * (outside / EDGE_WIDTH) ** 2), np.abs(z) > np.abs(x)
    return nearness * np.array([tall & (z > 0), tall & (z < 0), ~tall & (x < 0), ~tall & (x > 0)])


def _regress(terms: np.ndarray, margin: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> np.ndarray:
    weights = np.zeros(len(terms))
    for taken in range(1, MOST_STEPS + 1):
        chance = sigmoid(margin + weights @ terms)
        curvature = (terms * (trials * chance * (1 - chance))) @ terms.T + RIDGE * np.eye(len(terms))
        step = np.linalg.solve(curvature, terms @ (successes - trials * chance) - RIDGE * weights)
        length = np.abs(step).max()
        weights += step * LONGEST_STEP / max(length, LONGEST_STEP)
        if taken >= FEWEST_STEPS and length < SETTLED_STEP:
            break
    return weights
