"""A surrogate imitates a model in one cell, with a linear term and boosted trees, both of which SHAP splits exactly."""

import io
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from stockyard_assets.explain.forest import DEPTH, LEAVES, Forest
from stockyard_assets.explain.leaves import find_leaves, refit_leaves, sum_leaves
from stockyard_assets.explain.mean_shap import mean_shap
from stockyard_assets.explain.reuse import mean_shap_with_cache
from stockyard_assets.store.damage import reading

RIDGE = 1e-3
PITCHES_TO_BIN_BY = 10_000
# Cover given to a leaf that only invented pitches reach, so that no branch has none.
TRACE_OF_COVER = 0.01


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How much work goes into one surrogate."""

    pitches: int
    """Those that its leaves are fitted to."""
    pitches_to_grow_on: int
    """Those of them that choose its splits."""
    rounds: int
    learning_rate: float
    bins: int


@dataclass(frozen=True)
class Surrogate:
    centre: np.ndarray
    """The cell's mean inputs."""
    slopes: np.ndarray
    intercept: np.ndarray
    forest: Forest

    @property
    def expected_value(self) -> np.ndarray:
        return self.intercept + self.forest.expected_value

    def explain_units(
        self, inputs: np.ndarray, unit_starts: np.ndarray, weights: np.ndarray, cache: Path | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Mean SHAP by unit, input and target, and mean prediction by unit and target. See `mean_shap`."""
        weights = weights.astype(float)
        units = self.forest, inputs, unit_starts, weights
        values, prediction = mean_shap_with_cache(*units, cache) if cache else mean_shap(*units)
        totals = np.stack([np.add.reduceat(row * weights, unit_starts) for row in inputs], axis=1)
        away = totals / np.add.reduceat(weights, unit_starts)[:, None] - self.centre
        return values + away[:, :, None] * self.slopes, prediction + away @ self.slopes + self.intercept

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        trees = sum_leaves(self.forest, find_leaves(self.forest, inputs)).T
        return (inputs - self.centre) @ self.slopes + self.intercept + trees

    def refitted(self, inputs: np.ndarray, targets: np.ndarray) -> "Surrogate":
        """The same trees, with their leaves drawn gently toward these pitches."""
        left = targets - (inputs - self.centre.astype(np.float32)) @ self.slopes.astype(np.float32) - self.intercept
        forest = refit_leaves(self.forest, inputs, left, sweeps=2, stiffness=30.0)
        return replace(self, forest=replace(forest, leaf_value=forest.leaf_value.astype(np.float32)))

    def explain_pitches(self, inputs: np.ndarray) -> np.ndarray:
        """SHAP by pitch, input and target, from the shap library. `inputs` has a row a pitch."""
        import shap

        values = shap.TreeExplainer(self.forest.for_shap()).shap_values(inputs, check_additivity=False)
        return values.reshape(*inputs.shape, -1) + (inputs - self.centre)[:, :, None] * self.slopes

    def to_bytes(self) -> bytes:
        saved = io.BytesIO()
        np.savez_compressed(
            saved, centre=self.centre, slopes=self.slopes, intercept=self.intercept, **vars(self.forest)
        )
        return saved.getvalue()

    @classmethod
    def load(cls, path: Path) -> "Surrogate":
        with reading(path), np.load(path, allow_pickle=False) as saved:
            forest = Forest(**{field.name: saved[field.name] for field in fields(Forest)})
            return cls(saved["centre"], saved["slopes"], saved["intercept"], forest)


def fit_surrogate(
    inputs: np.ndarray, targets: np.ndarray, background: np.ndarray, effort: Effort, borrowed: Forest | None = None
) -> Surrogate:
    """Rows must be in random order. SHAP values will be relative to the real `background` pitches.

    With the `borrowed` trees of a surrogate of a similar model, none are grown, and only their leaves are fitted.
    """
    centre, spread = background.mean(axis=0, dtype=float), inputs[::10].std(axis=0, dtype=float).clip(1e-3)
    standard = np.ones((len(inputs), inputs.shape[1] + 1), np.float32)
    standard[:, :-1] = (inputs - centre.astype(np.float32)) / spread.astype(np.float32)
    gram = (standard.T @ standard).astype(float) + RIDGE * len(inputs) * np.diag([*np.ones(len(centre)), 0])
    linear = np.linalg.solve(gram, standard.T @ targets.astype(np.float32))
    left, scale = targets - standard @ linear.astype(np.float32), targets.std(axis=0).clip(1e-9)
    del standard
    left = np.ascontiguousarray(left / scale, np.float32)
    start = replace(borrowed, leaf_value=borrowed.leaf_value / scale) if borrowed else _grow(inputs, left, effort)
    forest = refit_leaves(start, inputs, left, sweeps=5, stiffness=5.0)
    reached = np.array([np.bincount(leaves, minlength=LEAVES) for leaves in find_leaves(forest, background)])
    forest = replace(
        forest,
        leaf_value=(forest.leaf_value * scale).astype(np.float32),
        leaf_cover=(reached + TRACE_OF_COVER * (forest.leaf_cover > 0)).astype(np.float32),
    )
    return Surrogate(centre, linear[:-1] / spread[:, None], linear[-1], forest)


def _grow(inputs: np.ndarray, targets: np.ndarray, effort: Effort) -> Forest:
    import xgboost as xgb

    parameters = {
        "max_depth": DEPTH,
        "learning_rate": effort.learning_rate,
        "max_bin": effort.bins,
        "min_child_weight": 20,
        "base_score": 0,
        "multi_strategy": "multi_output_tree" if targets.shape[1] > 1 else "one_output_per_tree",
        "nthread": 1,
    }
    rows = slice(effort.pitches_to_grow_on)
    bins = xgb.QuantileDMatrix(inputs[:PITCHES_TO_BIN_BY], max_bin=effort.bins, nthread=1)
    data = xgb.QuantileDMatrix(inputs[rows], targets[rows], max_bin=effort.bins, nthread=1, ref=bins)
    return Forest.from_booster(xgb.train(parameters, data, effort.rounds))
