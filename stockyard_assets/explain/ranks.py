"""Inputs as ranks among a forest's thresholds. A rank is a byte, so one instruction takes a split for many pitches."""

from typing import NamedTuple

import numpy as np

from stockyard_assets.explain.compiling import compiled
from stockyard_assets.explain.forest import Forest

MISSING = 255
PITCHES_IN_CACHE = 8192


class Ranked(NamedTuple):
    ranks: np.ndarray
    """By input and pitch: how many of that input's thresholds the value reaches."""
    feature: np.ndarray
    limit: np.ndarray
    shift: np.ndarray
    """By tree and node. A pitch turns right if rank + shift > limit; a shift of 1 wraps `MISSING` round to the left."""


def rank_inputs(forest: Forest, inputs: np.ndarray) -> Ranked:
    """`inputs` has a row an input and a column a pitch."""
    ranks = np.zeros(inputs.shape, np.uint8)
    limit = np.full(forest.feature.shape, MISSING - 1, np.uint8)
    for feature, values in enumerate(inputs):
        nodes = forest.feature == feature
        thresholds, limit[nodes] = np.unique(forest.threshold[nodes], return_inverse=True)
        assert len(thresholds) < MISSING, "the trees were grown on too many bins"
        _rank(np.ascontiguousarray(values, np.float32), thresholds, ranks[feature])
    shift = forest.missing_left.astype(np.uint8)
    return Ranked(ranks, forest.feature.clip(0), limit + shift, shift)


@compiled
def turns_right(rank: np.uint8, shift: np.uint8, limit: np.uint8) -> np.uint8:
    return np.uint8(np.uint8(rank + shift) > limit)


@compiled
def _rank(values: np.ndarray, thresholds: np.ndarray, ranks: np.ndarray) -> None:
    """Comparing with every threshold vectorises, and so beats a binary search."""
    for start in range(0, len(values), PITCHES_IN_CACHE):
        block, block_ranks = values[start : start + PITCHES_IN_CACHE], ranks[start : start + PITCHES_IN_CACHE]
        for threshold in thresholds:
            for pitch in range(len(block)):
                block_ranks[pitch] += np.uint8(block[pitch] >= threshold)
        for pitch in range(len(block)):
            if np.isnan(block[pitch]):
                block_ranks[pitch] = MISSING
