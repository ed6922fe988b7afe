"""Which leaf each pitch reaches, and a joint refit of all the leaves.

Boosting sets each leaf once. A surrogate's labels have no noise, so going back over the leaves together makes
a few hundred trees as faithful as twice that many, and every tree saved is time saved in SHAP.
"""

from dataclasses import replace

import numpy as np

from stockyard_assets.explain.compiling import compiled
from stockyard_assets.explain.forest import SPLITS, Forest
from stockyard_assets.explain.ranks import PITCHES_IN_CACHE, Ranked, rank_inputs, turns_right


def find_leaves(forest: Forest, inputs: np.ndarray) -> np.ndarray:
    """By tree and pitch. `inputs` has a row a pitch."""
    ranked, leaves = rank_inputs(forest, inputs.T), np.zeros((len(forest.feature), len(inputs)), np.uint8)
    for start in range(0, len(inputs), PITCHES_IN_CACHE):
        _descend(ranked, leaves, start, min(start + PITCHES_IN_CACHE, len(inputs)))
    return leaves


def refit_leaves(forest: Forest, inputs: np.ndarray, targets: np.ndarray, sweeps: int, stiffness: float) -> Forest:
    """Each leaf is held to its present value as if by `stiffness` pitches."""
    values = forest.leaf_value.astype(float)
    _backfit(find_leaves(forest, inputs), values, np.array(targets.T, np.float32, order="C"), sweeps, stiffness)
    return replace(forest, leaf_value=values)


@compiled
def _descend(ranked: Ranked, leaves: np.ndarray, start: int, end: int) -> None:
    """Every pitch meets every split, which vectorises; following one pitch down at a time would not."""
    for tree in range(len(leaves)):
        here = leaves[tree, start:end]
        for node in range(SPLITS):
            ranks = ranked.ranks[ranked.feature[tree, node], start:end]
            shift, limit = ranked.shift[tree, node], ranked.limit[tree, node]
            number, left = np.uint8(node), np.uint8(2 * node + 1)
            for pitch in range(len(here)):
                child = np.uint8(left + turns_right(ranks[pitch], shift, limit))
                here[pitch] = child if here[pitch] == number else here[pitch]
        for pitch in range(len(here)):
            here[pitch] -= SPLITS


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
