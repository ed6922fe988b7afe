"""Which leaf each pitch reaches, and a joint refit of all the leaves.

Boosting sets each leaf once. A surrogate's labels have no noise, so going back over the leaves together makes
a few hundred trees as faithful as twice that many, and every tree saved is time saved in SHAP.
"""

from dataclasses import replace

import numpy as np

from stockyard_assets.explain.forest import Forest
from stockyard_assets.explain.mean_shap import PITCHES_IN_CACHE, compiled


def find_leaves(forest: Forest, inputs: np.ndarray) -> np.ndarray:
    """By tree and pitch. `inputs` has a row a pitch, and no gaps."""
    blocks = np.array_split(inputs, len(inputs) // PITCHES_IN_CACHE + 1)
    leaves, start = np.empty((len(forest.feature), len(inputs)), np.uint8), 0
    for block in blocks:
        leaves[:, start : start + len(block)] = _descend(
            forest.feature, forest.threshold, np.ascontiguousarray(block.T)
        )
        start += len(block)
    return leaves


def refit_leaves(forest: Forest, inputs: np.ndarray, targets: np.ndarray, sweeps: int, stiffness: float) -> Forest:
    """Each leaf is held to its present value as if by `stiffness` pitches."""
    values = forest.leaf_value.astype(float)
    _backfit(find_leaves(forest, inputs), values, np.array(targets.T, np.float32, order="C"), sweeps, stiffness)
    return replace(forest, leaf_value=values)


@compiled
def _descend(feature: np.ndarray, threshold: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Every pitch meets every split, which vectorises; following one pitch down at a time would not."""
    trees, splits = feature.shape
    position = np.zeros((trees, inputs.shape[1]), np.uint8)
    for tree in range(trees):
        here = position[tree]
        for node in range(splits):
            values, limit, number = inputs[max(feature[tree, node], 0)], threshold[tree, node], np.uint8(node)
            for pitch in range(len(here)):
                child = np.uint8(2 * node + 1) + np.uint8(values[pitch] >= limit)
                here[pitch] = np.uint8(child) if here[pitch] == number else here[pitch]
        here -= np.uint8(splits)
    return position


@compiled
def _backfit(leaves: np.ndarray, values: np.ndarray, errors: np.ndarray, sweeps: int, stiffness: float) -> None:
    """Ridge regression on the leaves, by coordinate descent. `errors` comes in holding the targets, a row each."""
    trees, width, targets = values.shape
    sizes, before = np.zeros((trees, width)), values.copy()
    for tree in range(trees):
        for leaf in leaves[tree]:
            sizes[tree, leaf] += 1
    for target in range(targets):
        error = errors[target]
        for tree in range(trees):
            value, reached = values[tree, :, target].astype(np.float32), leaves[tree]
            for pitch in range(len(error)):
                error[pitch] -= value[reached[pitch]]
        # Each pass over the pitches applies the last tree's step while it gathers the next tree's errors.
        step, stepped = np.zeros(width, np.float32), leaves[0]
        for turn in range(sweeps * trees):
            tree, totals = turn % trees, np.zeros(width, np.float32)
            reached = leaves[tree]
            for pitch in range(len(error)):
                error[pitch] -= step[stepped[pitch]]
                totals[reached[pitch]] += error[pitch]
            moved = values[tree, :, target] - before[tree, :, target]
            change = (totals - stiffness * moved) / (sizes[tree] + stiffness)
            values[tree, :, target] += change
            step, stepped = change.astype(np.float32), reached
