"""Statistics under resampling of pitchers. The same draws serve two models, which pairs their difference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

DRAWS = 500
MIN_UNITS = 8


@dataclass(frozen=True)
class Estimate:
    value: float
    draws: np.ndarray
    n: int

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.draws - other.draws, self.n)

    def interval(self, level: float = 0.9) -> tuple[float, float]:
        low, high = np.quantile(self.draws, [(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    value, draws = np.mean([e.value for e in estimates]), np.mean([e.draws for e in estimates], axis=0)
    return Estimate(float(value), draws, estimates[0].n)


class Resampler:
    def __init__(self, pitchers: pd.Series) -> None:
        self._pitchers = pd.Index(np.unique(pitchers))
        # The Bayesian bootstrap: smooth weights never leave a small cell empty.
        draws = np.random.default_rng(0).exponential(size=(DRAWS, len(self._pitchers)))
        self._weights = np.vstack([np.ones(len(self._pitchers)), draws])

    def correlation(self, units: pd.DataFrame, first: str, second: str) -> Estimate:
        units = units.dropna(subset=[first, second])
        if len(units) < MIN_UNITS:
            return Estimate(np.nan, np.full(DRAWS, np.nan), len(units))
        x, y = (units[name].to_numpy(float) - units[name].mean() for name in (first, second))
        mx, my, xx, yy, xy = self._means(units, np.array([x, y, x * x, y * y, x * y]), 1.0)
        r = (xy - mx * my) / np.sqrt(((xx - mx**2) * (yy - my**2)).clip(1e-30))
        return Estimate(float(r[0]), r[1:], len(units))

    def mean(self, units: pd.DataFrame, name: str) -> Estimate:
        """Over pitches."""
        (means,) = self._means(units, units[name].to_numpy(float)[None], units["pitches"].to_numpy())
        return Estimate(float(means[0]), means[1:], int(units["pitches"].sum()))

    def _means(self, units: pd.DataFrame, values: np.ndarray, size: np.ndarray | float) -> np.ndarray:
        weights = self._weights[:, self._pitchers.get_indexer(units["pitcher"])] * size
        return values @ weights.T / weights.sum(axis=1)
