"""Grouped means on bare arrays, several times faster than a pandas groupby a column."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Groups:
    """Rows that agree on every key. Results come back with one value a row."""

    def __init__(self, *keys: Any) -> None:
        self.codes, size = np.zeros(len(keys[0]), np.int64), 1
        for key in keys:
            codes, levels = pd.factorize(key, use_na_sentinel=False)
            self.codes, size = self.codes * len(levels) + codes, size * len(levels)
        # Combinations that never occur cost nothing while they are few.
        if size > len(self.codes) // 4:
            self.codes = pd.factorize(self.codes)[0]

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.codes, values)[self.codes]

    def mean(self, values: np.ndarray, where: np.ndarray | None = None) -> np.ndarray:
        """The mean of the known values among the rows in `where`; NaN for a group with none."""
        counted = ~np.isnan(values) if where is None else where & ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            return (np.bincount(self.codes, np.where(counted, values, 0)) / np.bincount(self.codes, counted))[
                self.codes
            ]

    def preferring(self, rows: np.ndarray) -> np.ndarray:
        """`rows`, or the whole of a group that has none: a pitcher's regular season, say, or else his spring."""
        return rows | (self.total(rows) == 0)


class Prior(NamedTuple):
    """The league's value, and how many of his own pitches it is worth."""

    league: float
    pitches: float


def shrunk_mean(values: np.ndarray, groups: Groups, counted: np.ndarray, prior: Prior) -> np.ndarray:
    counted = counted & ~np.isnan(values)
    total = groups.total(np.where(counted, values, 0))
    return (total + prior.pitches * prior.league) / (groups.total(counted) + prior.pitches)


def pooled_spread(
    coordinates: Sequence[np.ndarray], within: Groups, over: Groups, counted: np.ndarray, prior: Prior
) -> np.ndarray:
    """Root mean square distance from the centre of each `within` group, pooled `over` larger groups."""
    counted = counted & ~np.isnan(sum(coordinates))
    squares = sum((values - within.mean(values, counted)) ** 2 for values in coordinates)
    freedom = over.total(counted * (1 - 1 / within.total(counted).clip(1)))
    total = over.total(np.where(counted, squares, 0))
    return np.sqrt((total + prior.pitches * prior.league**2) / (freedom + prior.pitches))


def lookup(values: pd.Series, table: Mapping[Any, Any], default: Any) -> np.ndarray:
    codes, levels = pd.factorize(values, use_na_sentinel=False)
    return np.array([*(table.get(level, default) for level in levels), default])[codes]


def translated(values: pd.Series, translate: Callable[[str], str | None]) -> pd.Series:
    """Text to text, translating each spelling once and not once a row. Empty cells stay empty."""
    codes, levels = pd.factorize(values)
    return pd.Series(pd.array(list(map(translate, levels)), dtype="str").take(codes, allow_fill=True), values.index)


def starts_of_runs(*keys: np.ndarray) -> np.ndarray:
    """True where any key differs from the row before."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def or_else(values: np.ndarray, fallback: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(values), fallback, values)


def mean_over_pitches(rows: pd.DataFrame, keys: Sequence[str], columns: Sequence[str]) -> pd.DataFrame:
    """By `keys`, from rows that are themselves means over `pitches` each."""
    by = [rows[key] for key in keys]
    totals = rows[list(columns)].mul(rows["pitches"], axis=0).groupby(by).sum()
    return totals.div(rows["pitches"].groupby(by).sum(), axis=0)
