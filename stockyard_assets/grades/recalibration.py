"""A few league-wide numbers a season, for what changes under the model: the ball, the zone, the rules.

They move every pitch alike, so no pitcher's own results reach his grade.
"""

import numpy as np
import pandas as pd

from stockyard_assets.models.stages import STAGES, answers, sigmoid

# A term needs this much evidence (in units of Fisher information) to move half way.
RIDGE = 50.0
NEWTON_STEPS = 3
ZONE_STAGES = (STAGES.index("swing"), STAGES.index("called_strike"))
TERMS = ("shift", "sharpen", "top", "bottom", "inside", "away")
EDGE_WIDTH = 0.3

Recalibration = dict[str, list[list[float]]]
"""By model: a row of `TERMS` for each stage."""


def edge_terms(pitches: pd.DataFrame) -> np.ndarray:
    """Nearness to the top, bottom, inside and away edges, one row each."""
    x, z = pitches["zone_x"].to_numpy(), pitches["zone_z"].to_numpy()
    nearness, tall = np.exp(-0.5 * (pitches["outside_zone"].to_numpy() / EDGE_WIDTH) ** 2), np.abs(z) > np.abs(x)
    return nearness * np.array([tall & (z > 0), tall & (z < 0), ~tall & (x < 0), ~tall & (x > 0)])


def fit_recalibration(margins: np.ndarray, labels: np.ndarray, edges: np.ndarray | None) -> list[list[float]]:
    """Ridge logistic regression on top of each stage. A model blind to location gets no `edges`, and only shifts."""
    yes, asked = answers(labels)
    table = np.zeros((len(STAGES), len(TERMS)))
    for stage in range(len(STAGES)):
        rows = np.flatnonzero(asked[:, stage])
        margin, stage_yes, stage_asked = margins[rows, stage], yes[rows, stage], asked[rows, stage]
        terms = np.ones((1, len(rows)))
        if edges is not None and stage in ZONE_STAGES:
            terms = np.vstack([terms, margin, edges[:, rows]])
        weights = table[stage, : len(terms)]
        for _ in range(NEWTON_STEPS):
            chance = sigmoid(margin + weights @ terms)
            curvature = (terms * (stage_asked * chance * (1 - chance))) @ terms.T + RIDGE * np.eye(len(terms))
            weights += np.linalg.solve(curvature, terms @ (stage_yes - stage_asked * chance) - RIDGE * weights)
    return table.round(5).tolist()


def recalibrated(margins: np.ndarray, table: list[list[float]], edges: np.ndarray | None) -> np.ndarray:
    weights = np.array(table, np.float32)
    shifted = margins * (1 + weights[:, 1]) + weights[:, 0]
    return shifted if edges is None else shifted + edges.T @ weights[:, 2:].T
