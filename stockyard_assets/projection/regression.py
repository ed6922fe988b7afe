"""Penalised regressions that are saved as JSON. An unknown input counts as 0."""

import numpy as np
import pandas as pd
from pydantic import BaseModel

FOLDS = 4


class Linear(BaseModel):
    inputs: list[str]
    scale: list[float]
    """Each input's spread, in units of which its weight is penalised."""
    weights: list[list[float]]
    """By input and output."""
    intercept: list[float]

    def predict(self, x: pd.DataFrame) -> np.ndarray:
        return np.nan_to_num(x[self.inputs].to_numpy(float)) @ np.array(self.weights) + self.intercept

    def parts(self, x: pd.DataFrame, output: int) -> pd.DataFrame:
        """What each input adds to one output."""
        return x[self.inputs] * np.array(self.weights)[:, output]


def folds_of(pitchers: pd.Series) -> np.ndarray:
    return pitchers.to_numpy() % FOLDS


def fit_ridge(
    x: pd.DataFrame,
    y: np.ndarray,
    weights: np.ndarray,
    folds: np.ndarray,
    penalty: float,
    prior: Linear | None = None,
    intercept: bool = True,
) -> tuple[Linear, np.ndarray]:
    """The fit to every row, and each row's prediction by a fit to the other folds. `y` has a column an output."""
    values, scale = np.nan_to_num(x.to_numpy(float)), np.array(prior.scale) if prior else _scale(x)
    start = np.array(prior.weights) if prior else np.zeros((x.shape[1], y.shape[1]))
    design = np.column_stack([values / scale, np.full(len(x), float(intercept))])
    penalties, unexplained = np.diag([*[penalty] * len(scale), 1e-9]), y - values @ start

    def solve(rows: np.ndarray) -> np.ndarray:
        weighted = design[rows].T * weights[rows]
        return np.linalg.solve(weighted @ design[rows] + penalties, weighted @ unexplained[rows])

    unseen = values @ start
    for fold in np.unique(folds):
        unseen[folds == fold] += design[folds == fold] @ solve(folds != fold)
    change = solve(np.ones(len(x), bool))
    slopes = (start + change[:-1] / scale[:, None]).tolist()
    return Linear(inputs=list(x), scale=scale.tolist(), weights=slopes, intercept=change[-1].tolist()), unseen


def fit_logistic(x: pd.DataFrame, y: np.ndarray, penalty: float) -> Linear:
    """It predicts log odds."""
    from sklearn.linear_model import LogisticRegression

    scale = _scale(x)
    # One row of each kind keeps the odds finite in a league where everyone comes back.
    values = np.nan_to_num(np.vstack([x.to_numpy(float), x.mean(), x.mean()])) / scale
    fit = LogisticRegression(C=1 / penalty, solver="newton-cholesky").fit(values, np.r_[y, False, True])
    weights = (fit.coef_ / scale).T.tolist()
    return Linear(inputs=list(x), scale=scale.tolist(), weights=weights, intercept=fit.intercept_.tolist())


def _scale(x: pd.DataFrame) -> np.ndarray:
    return x.std().where(lambda spread: spread > 1e-9, 1).to_numpy()
