"""Each unit's mean of a target, split into the surrogates' baseline, inputs and error."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import IN_PLAY
from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.explain.cells import CELLS, TARGETS, Cell, surrogate_inputs, target_values
from stockyard_assets.explain.surrogate import Surrogate
from stockyard_assets.models.bundle import Bundle


@dataclass(frozen=True)
class Attribution:
    """Arrays by unit, then input where there are inputs, then target."""

    expected: np.ndarray
    shap: np.ndarray
    predicted: np.ndarray
    modelled: np.ndarray
    """What the surrogates imitate: the model before the season's recalibration."""
    modelled_league: np.ndarray


def unit_means(unit: np.ndarray, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    totals = [np.bincount(unit, column if weights is None else column * weights) for column in values.T]
    return np.stack(totals, axis=1) / np.bincount(unit, weights)[:, None]


def split_units(
    bundle: Bundle,
    model: str,
    pitches: pd.DataFrame,
    unit: np.ndarray,
    probabilities: np.ndarray,
    run_value: np.ndarray,
    cache: Path | None = None,
) -> Attribution:
    """For every target of `TARGETS`, in order. `unit` numbers each pitch's unit from 0."""
    in_play = probabilities[:, IN_PLAY].sum(axis=1, dtype=float)
    splits = []
    for kind in TARGETS:
        weights = in_play if kind == "wobacon" else np.ones(len(unit))
        modelled = target_values(kind, probabilities, run_value)
        means = unit_means(unit, modelled, weights), np.average(modelled, axis=0, weights=weights)
        splits.append([*split_by_surrogates(bundle, model, kind, pitches, unit, weights, cache), *means])
    return Attribution(*(np.concatenate(parts, axis=-1) for parts in zip(*splits, strict=True)))


def split_by_surrogates(
    bundle: Bundle,
    model: str,
    kind: str,
    pitches: pd.DataFrame,
    unit: np.ndarray,
    weights: np.ndarray,
    cache: Path | None = None,
) -> list[np.ndarray]:
    """Each unit's expected value, SHAP values and prediction: weighted means over the cells that it pitched in."""
    columns = [pitches[name].to_numpy() for name in surrogate_inputs(bundle, model)]
    unit_weights = np.bincount(unit, weights)

    def explain(cell: Cell, rows: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        rows, path = rows[np.argsort(unit[rows], kind="stable")], cell.path(bundle, model, kind)
        surrogate, inputs = Surrogate.load(path), np.array([column[rows] for column in columns])
        units, starts = np.unique(unit[rows], return_index=True)
        shap, predicted = surrogate.explain_units(inputs, starts, weights[rows], cache and cache / path.name)
        share = (np.add.reduceat(weights[rows], starts) / unit_weights[units])[:, None]
        return units, [share * surrogate.expected_value, share[:, None] * shap, share * predicted]

    # The largest first, so that no core is left with one of them at the end.
    occupied = [(cell, rows) for cell in CELLS if len(rows := cell.rows(pitches))]
    explained = in_parallel(lambda task: explain(*task), sorted(occupied, key=lambda task: -len(task[1])))
    totals = [np.zeros((len(unit_weights), *part.shape[1:])) for part in explained[0][1]]
    for units, parts in explained:
        for total, part in zip(totals, parts, strict=True):
            total[units] += part
    return totals
