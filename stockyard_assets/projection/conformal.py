"""Conformal quantiles that hold among similar pitchers, and not only over the whole league."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pydantic import BaseModel

COVERAGE = 0.9
TAILS = (0.05, 0.95)
# 400 rows put twenty in each tail. Quantiles nearer the middle are steady on fewer, and so can be more local.
NEIGHBOURS_FOR_ENDS, NEIGHBOURS_FOR_MIDDLE, MIN_ROWS_IN_A_GROUP = 400, 120, 60
# Closer together at the top, where projections differ most.
KNOTS = (0.05, 0.25, 0.5, 0.7, 0.85, 0.93, 0.97, 1.0)
EVERYONE = "everyone"
# A fringe pitcher projected this high is hurt or young, and unlike the rest of the fringe.
PROMISING_WAR = 0.6


def groups_of(projections: pd.DataFrame) -> pd.Series:
    promising = (projections["role"] == "fringe") & (projections["war"] >= PROMISING_WAR)
    return projections["role"].mask(promising, f"fringe at {PROMISING_WAR}+ WAR").rename("group")


class LocalQuantiles(BaseModel):
    """Quantiles of earlier rows' scores, among those of one group whose `size`, such as projected WAR, was nearest."""

    knots: dict[str, list[float]]
    quantiles: dict[str, list[list[float]]]

    @classmethod
    def of(
        cls,
        scores: np.ndarray,
        size: np.ndarray,
        groups: np.ndarray,
        levels: Sequence[float] | None = None,
        neighbours: int = NEIGHBOURS_FOR_ENDS,
    ) -> "LocalQuantiles":
        """With no `levels`, the two ends of a 90% interval."""
        members = {name: rows for name in sorted(set(groups)) if (rows := groups == name).sum() >= MIN_ROWS_IN_A_GROUP}
        knots, quantiles = {}, {}
        for name, rows in (members | {EVERYONE: np.ones(len(size), bool)}).items():
            order = np.flatnonzero(rows)[np.argsort(size[rows], kind="stable")]
            width = min(max(neighbours, len(order) * neighbours // 3000), len(order))
            starts = np.unique((np.array(KNOTS) * len(order) - width / 2).clip(0, len(order) - width).astype(int))
            windows = [order[start : start + width] for start in starts]
            knots[name] = [float(np.median(size[window])) for window in windows]
            quantiles[name] = [_quantiles(scores[window], levels or _ends(scores[window])) for window in windows]
        return cls(knots=knots, quantiles=quantiles)

    def at(self, size: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """A column a level."""
        found = np.zeros((len(size), len(self.quantiles[EVERYONE][0])))
        for group in set(groups):
            name, rows = group if group in self.knots else EVERYONE, groups == group
            by_level = np.array(self.quantiles[name]).T
            found[rows] = np.column_stack([np.interp(size[rows], self.knots[name], values) for values in by_level])
        return found


def _quantiles(scores: np.ndarray, levels: Sequence[float]) -> list[float]:
    """Rank p x (n + 1) is the conformal one: a new score falls below it with chance p."""
    return np.quantile(scores, levels, method="weibull").tolist()


def _ends(scores: np.ndarray) -> tuple[float, float]:
    """Where over 5% share the lowest score, such as no innings, nobody can fall below, and all 10% lie above."""
    return (TAILS[0], COVERAGE) if np.mean(scores == scores.min()) > TAILS[0] else TAILS
