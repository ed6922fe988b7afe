"""Which leaf each pitch reaches, and a joint refit of all the leaves.

Boosting sets each leaf once. A surrogate's labels have no noise, so going back over the leaves together makes
a few hundred trees as faithful as twice that many, and every tree saved is time saved in SHAP.
"""

from dataclasses import replace

import numpy as np

from stockyard_assets.compute.memory import release_memory
from stockyard_assets.explain.compiling import compiled
from stockyard_assets.explain.forest import LEAVES, SPLITS, Forest
from stockyard_assets.explain.ranks import PITCHES_IN_CACHE, Ranked, rank_inputs, turns_right

Pair = tuple[np.ndarray, np.ndarray]


def find_leaves(forest: Forest, inputs: np.ndarray) -> np.ndarray:
    """By tree and pitch. `inputs` has a row a pitch."""
    ranked, leaves = rank_inputs(forest, inputs.T), np.zeros((len(forest.feature), len(inputs)), np.uint8)
    for start in range(0, len(inputs), PITCHES_IN_CACHE):
        _descend(ranked, leaves, start, min(start + PITCHES_IN_CACHE, len(inputs)))
    return leaves


def sum_leaves(forest: Forest, leaves: np.ndarray) -> np.ndarray:
    """The forest's prediction, by target and pitch."""
    return np.array([_sum_leaves(values.astype(float), leaves) for values in forest.leaf_value.transpose(2, 0, 1)])


def refit_leaves(forest: Forest, inputs: np.ndarray, targets: np.ndarray, sweeps: int, stiffness: float) -> Forest:
    """Ridge regression by coordinate descent. Each leaf is held to its present value as if by `stiffness` pitches.

    Passes over the pitches are the cost, so each serves two trees, and applies the step that the last one found.
    """
    release_memory()  # The leaves are the largest array of a whole run.
    leaves = find_leaves(forest, inputs)
    pairs = [(tree, (tree + 1) % len(leaves)) for tree in range(0, len(leaves), 2)]
    crossings = [_count_crossings(leaves[one], leaves[other]) for one, other in pairs]
    moved = np.zeros(forest.leaf_value.shape)
    for target, errors in enumerate(np.array(targets.T - sum_leaves(forest, leaves), np.float32, order="C")):
        step, stepped = np.zeros((LEAVES, LEAVES), np.float32), (leaves[0], leaves[0])
        for (one, other), counts in list(zip(pairs, crossings, strict=True)) * sweeps:
            totals = _step_and_total(errors, step, stepped, (leaves[one], leaves[other]))
            step = _settle(totals, counts, moved[one, :, target], moved[other, :, target], stiffness)
            stepped = leaves[one], leaves[other]
    return replace(forest, leaf_value=forest.leaf_value + moved)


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
def _sum_leaves(values: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    sums = np.zeros(leaves.shape[1])
    for tree in range(len(leaves)):
        value, reached = values[tree], leaves[tree]
        for pitch in range(len(sums)):
            sums[pitch] += value[reached[pitch]]
    return sums


@compiled
def _count_crossings(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Pitches by their leaf in one tree and in the other."""
    counts = np.zeros((LEAVES, LEAVES), np.int32)
    for pitch in range(len(one)):
        counts[one[pitch], other[pitch]] += 1
    return counts


@compiled
def _step_and_total(errors: np.ndarray, step: np.ndarray, stepped: Pair, reached: Pair) -> np.ndarray:
    totals = np.zeros((LEAVES, LEAVES), np.float32)
    for pitch in range(len(errors)):
        error = errors[pitch] - step[stepped[0][pitch], stepped[1][pitch]]
        errors[pitch] = error
        totals[reached[0][pitch], reached[1][pitch]] += error
    return totals


def _settle(totals: np.ndarray, counts: np.ndarray, one: np.ndarray, other: np.ndarray, stiffness: float) -> np.ndarray:
    """Move one tree's leaves and then the other's. Returns what that adds to a pitch in each crossing."""
    first = (totals.sum(axis=1) - stiffness * one) / (counts.sum(axis=1) + stiffness)
    left = totals - counts * first[:, None]
    second = (left.sum(axis=0) - stiffness * other) / (counts.sum(axis=0) + stiffness)
    one += first
    other += second
    return (first[:, None] + second).astype(np.float32)
