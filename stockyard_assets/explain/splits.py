"""Each unit's mean of a target, split into the surrogates' baseline, inputs and error."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.explain.cells import CELLS, TARGETS, Cell, surrogate_inputs, target_values
from stockyard_assets.explain.surrogate import Surrogate
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.vocabulary import IN_PLAY

# Weights are counted as integers, at this resolution.
WEIGHT_STEPS = 2**24


@dataclass(frozen=True)
class Split:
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
) -> Split:
    """For every target of `TARGETS`, in order. `unit` numbers each pitch's unit from 0."""
    in_play = np.ceil(probabilities[:, IN_PLAY].sum(axis=1, dtype=float) * WEIGHT_STEPS)
    weights = dict.fromkeys(TARGETS, np.ones(len(unit))) | {"wobacon": in_play}
    columns = [pitches[name].to_numpy() for name in surrogate_inputs(bundle, model)]
    in_cell = {cell: (rows := cell.rows(pitches))[np.argsort(unit[rows], kind="stable")] for cell in CELLS}

    def explain(cell: Cell, kind: str) -> tuple[np.ndarray, list[np.ndarray]]:
        """The cell's units, and its weighted share of their expected value, SHAP values and prediction."""
        rows, surrogate = in_cell[cell], Surrogate.load(cell.path(bundle, model, kind))
        units, starts = np.unique(unit[rows], return_index=True)
        shap, predicted = surrogate.explain_units(np.stack([c[rows] for c in columns]), starts, weights[kind][rows])
        share = (np.add.reduceat(weights[kind][rows], starts) / np.bincount(unit, weights[kind])[units])[:, None]
        return units, [share * surrogate.expected_value, share[:, None] * shap, share * predicted]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tasks = {kind: [pool.submit(explain, cell, kind) for cell in CELLS if len(in_cell[cell])] for kind in TARGETS}
    splits = []
    for kind, cells in tasks.items():
        totals = [np.zeros((unit.max() + 1, *part.shape[1:])) for part in cells[0].result()[1]]
        for units, parts in (task.result() for task in cells):
            for total, part in zip(totals, parts, strict=True):
                total[units] += part
        modelled = target_values(kind, probabilities, run_value)
        league = np.average(modelled, axis=0, weights=weights[kind])
        splits.append([*totals, unit_means(unit, modelled, weights[kind]), league])
    return Split(*(np.concatenate(parts, axis=-1) for parts in zip(*splits, strict=True)))
