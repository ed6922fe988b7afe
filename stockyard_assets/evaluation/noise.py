"""How a grade's signal grows with the pitches averaged."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.evaluation.correlations import record
from stockyard_assets.store.tables.grades import RUN_VALUE_NAMES

SAMPLE_SIZES = (1, 3, 10, 25, 50, 100, 200, 400, 800)
MIN_SAMPLES = 20
STABLE_AT = 0.7
MEASURED = dict(zip((*GRADES, "results"), (*RUN_VALUE_NAMES, "rv"), strict=True))


def noise_curve(scored: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Mean grade against mean actual run value, over runs of one pitcher's consecutive pitches."""
    order = np.argsort(scored["pitcher"].to_numpy(), kind="stable")
    pitcher, running = scored["pitcher"].to_numpy()[order], _running_totals(scored, order)
    for size in SAMPLE_SIZES:
        starts = np.arange(0, len(order) - size, size)
        starts = starts[pitcher[starts] == pitcher[starts + size - 1]]
        if len(starts) >= MIN_SAMPLES:
            r = np.corrcoef((running[starts + size] - running[starts]).T)[-1]
            yield from (record("noise_curve", grade, size, r[at], len(starts)) for at, grade in enumerate(GRADES))


def reliability(scored: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The correlation between two samples of a pitcher from alternate games, and where it reaches 0.7."""
    half = 2 * scored["pitcher"] + scored.groupby("pitcher")["game_pk"].rank("dense").astype(int) % 2
    # Whole games stay together, as they do in a real sample, and pitches are shuffled within each.
    order = np.lexsort((np.random.default_rng(0).random(len(scored)), scored["game_pk"], half))
    halves, starts, sizes = np.unique(half.to_numpy()[order], return_index=True, return_counts=True)
    running, first = _running_totals(scored, order), np.flatnonzero((np.diff(halves) == 1) & (halves[:-1] % 2 == 0))
    curves: dict[int, np.ndarray] = {}
    for size in SAMPLE_SIZES:
        both = first[np.minimum(sizes[first], sizes[first + 1]) >= max(size, 100)]
        if len(both) >= MIN_SAMPLES:
            odd, even = (running[starts[at] + size] - running[starts[at]] for at in (both, both + 1))
            curves[size] = np.corrcoef(odd.T, even.T).diagonal(len(MEASURED))
            yield from (
                record("reliability", g, size, r, len(both)) for g, r in zip(MEASURED, curves[size], strict=True)
            )
    for at, grade in enumerate(MEASURED):
        curve = np.maximum.accumulate([r[at] for r in curves.values()])
        if len(curve) and curve[-1] >= STABLE_AT:
            point = np.exp(np.interp(STABLE_AT, curve, np.log(list(curves))))
            yield record("stabilisation_pitches", grade, "", round(point), len(first))


def _running_totals(scored: pd.DataFrame, order: np.ndarray) -> np.ndarray:
    values = scored[list(MEASURED.values())].to_numpy(float)[order]
    return np.vstack([np.zeros(len(MEASURED)), values.cumsum(axis=0)])
