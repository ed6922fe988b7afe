"""Exact mean TreeSHAP over each unit's pitches, without explaining one pitch at a time.

What a leaf adds to a pitch's SHAP values depends only on which way the pitch turns at the splits above it. So every
pattern of turns is priced once for each tree, and a unit's total is a sum of prices looked up.
"""

from typing import NamedTuple

import numpy as np

from stockyard_assets.explain.compiling import compiled
from stockyard_assets.explain.forest import LEAVES, SPLITS, Forest
from stockyard_assets.explain.prices import (
    BRANCH_LEAVES,
    BRANCHES,
    LANDS,
    PATTERNS,
    SLOTS,
    add_leaf_prices,
    branch_splits,
)
from stockyard_assets.explain.ranks import PITCHES_IN_CACHE, Ranked, rank_inputs, turns_right

CACHE_LINE_BYTES = 64
TERMS_AT_ONCE = 4


class Terms(NamedTuple):
    """A tree as a sum of terms. With one target, a branch's leaves are added up into one; else each leaf is a term."""

    branch: np.ndarray
    prices: np.ndarray
    """By term, then `SLOTS` numbers for each pattern."""
    rows: np.ndarray
    """By term and slot: the input that it credits, or the row after the inputs', which is the prediction's."""
    values: np.ndarray
    """By term and target."""


def mean_shap(
    forest: Forest, inputs: np.ndarray, unit_starts: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weighted means by unit: SHAP values by input and target, and the forest's prediction by target.

    `inputs` has a row an input and a column a pitch, with each unit's pitches together.
    """
    totals = np.zeros((len(inputs) + 1, forest.leaf_value.shape[2], len(unit_starts)))
    bounds = np.append(unit_starts, inputs.shape[1])
    blocks = np.append(np.unique(unit_starts // PITCHES_IN_CACHE, return_index=True)[1], len(unit_starts))
    leaf_value, weights = forest.leaf_value.astype(float), weights.astype(float)
    _sum_trees(forest.feature, forest.cover, leaf_value, rank_inputs(forest, inputs), bounds, blocks, weights, totals)
    means = (totals / np.add.reduceat(weights, unit_starts)).transpose(2, 0, 1)
    return means[:, :-1], means[:, -1]


@compiled
def _sum_trees(
    feature: np.ndarray,
    cover: np.ndarray,
    leaf_value: np.ndarray,
    ranked: Ranked,
    bounds: np.ndarray,
    blocks: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    """`bounds` divides the pitches into units, and `blocks` the units into runs that fit the processor's cache."""
    patterns = np.zeros((2 * BRANCHES - 1, np.diff(bounds[blocks]).max()), np.uint8)
    # A price that straddles two cache lines takes twice as long to load.
    spare = np.zeros((LEAVES + 1) * PATTERNS * SLOTS)
    skip = (CACHE_LINE_BYTES - np.int64(spare.ctypes.data) % CACHE_LINE_BYTES) // spare.itemsize
    prices = spare[skip : skip + LEAVES * PATTERNS * SLOTS].reshape(LEAVES, -1)
    for tree in range(len(feature)):
        terms = _price_terms(feature[tree], cover[tree], leaf_value[tree], len(ranked.ranks), prices)
        for block in range(len(blocks) - 1):
            first, last = blocks[block], blocks[block + 1]
            start, end = bounds[first], bounds[last]
            _trace_patterns(ranked, tree, start, end, patterns)
            ends = bounds[first + 1 : last + 1] - start
            _add_terms(terms, patterns[BRANCHES - 1 :], weights[start:end], ends, totals, first)


@compiled
def _price_terms(
    feature: np.ndarray, cover: np.ndarray, leaf_value: np.ndarray, inputs: int, prices: np.ndarray
) -> Terms:
    targets = leaf_value.shape[1]
    size = BRANCH_LEAVES if targets == 1 else 1
    firsts = np.array([leaf for leaf in range(0, LEAVES, size) if cover[SPLITS + leaf]])
    rows, values = np.zeros((len(firsts), SLOTS), np.uint64), np.ones((len(firsts), targets))
    by_slot = np.empty((SLOTS, PATTERNS))
    for term, first in enumerate(firsts):
        by_slot[:] = 0
        for leaf in range(first, first + size):
            if cover[SPLITS + leaf]:
                add_leaf_prices(feature, cover, leaf, leaf_value[leaf, 0] if targets == 1 else 1.0, by_slot)
        for pattern in range(PATTERNS):
            for slot in range(SLOTS):
                prices[term, SLOTS * pattern + slot] = by_slot[slot, pattern]
        for slot, node in enumerate(branch_splits(first // BRANCH_LEAVES)):
            rows[term, slot] = max(feature[node], 0)
        rows[term, LANDS] = inputs
        for target in range(targets if targets > 1 else 0):
            values[term, target] = leaf_value[first, target]
    return Terms(firsts // BRANCH_LEAVES, prices, rows, values)


@compiled
def _trace_patterns(ranked: Ranked, tree: int, start: int, end: int, patterns: np.ndarray) -> None:
    """By node and pitch: a bit for each split from the root to that node and, at a branch's top, for its children."""
    for node in range(SPLITS):
        ranks = ranked.ranks[ranked.feature[tree, node], start:end]
        shift, limit, parent = ranked.shift[tree, node], ranked.limit[tree, node], max(node - 1, 0) // 2
        if 0 < node < len(patterns):
            above, here = patterns[parent], patterns[node]
            for pitch in range(len(ranks)):
                here[pitch] = 2 * above[pitch] + turns_right(ranks[pitch], shift, limit)
        else:
            here, carried = patterns[parent], np.uint8(2 if node else 0)
            for pitch in range(len(ranks)):
                here[pitch] = carried * here[pitch] + turns_right(ranks[pitch], shift, limit)


@compiled
def _add_terms(
    terms: Terms, patterns: np.ndarray, weights: np.ndarray, ends: np.ndarray, totals: np.ndarray, first: int
) -> None:
    """`totals` is by row, target and unit. These units start at its `first`."""
    sums, shares = np.empty((TERMS_AT_ONCE, len(ends) * SLOTS)), np.empty(len(ends))
    for term in range(len(terms.branch)):
        if term % TERMS_AT_ONCE == 0:
            _sum_by_unit(terms, term, patterns, weights, ends, sums)
        own = sums[term % TERMS_AT_ONCE]
        for slot, row in enumerate(terms.rows[term]):
            for unit in range(len(ends)):
                shares[unit] = own[SLOTS * unit + slot]
            for target, value in enumerate(terms.values[term]):
                for unit in range(len(ends)):
                    totals[row, target, np.uint64(first + unit)] += value * shares[unit]


@compiled
def _sum_by_unit(
    terms: Terms, first: int, patterns: np.ndarray, weights: np.ndarray, ends: np.ndarray, sums: np.ndarray
) -> None:
    """Nearly all of the time goes here. Four terms are summed together, so that no addition waits for the last."""
    last = len(terms.branch) - 1
    a, b, c, d = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
    prices = terms.prices[a], terms.prices[b], terms.prices[c], terms.prices[d]
    turns = patterns[terms.branch[a]], patterns[terms.branch[b]], patterns[terms.branch[c]], patterns[terms.branch[d]]
    # Unsigned, so that numba need not allow for negative positions.
    start = np.uint64(0)
    for unit in range(len(ends)):
        one = two = three = four = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        for pitch in range(start, np.uint64(ends[unit])):
            weight = weights[pitch]
            one = _add_price(one, prices[0], turns[0][pitch], weight)
            two = _add_price(two, prices[1], turns[1][pitch], weight)
            three = _add_price(three, prices[2], turns[2][pitch], weight)
            four = _add_price(four, prices[3], turns[3][pitch], weight)
        for term, total in enumerate((one, two, three, four)):
            for slot in range(SLOTS):
                sums[term, SLOTS * unit + slot] = total[slot]
        start = np.uint64(ends[unit])


@compiled
def _add_price(sums: tuple[float, ...], prices: np.ndarray, pattern: np.uint8, weight: float) -> tuple[float, ...]:
    """The slots are written out, so that their sums stay in vector registers."""
    at = SLOTS * np.int64(pattern)
    return (
        sums[0] + weight * prices[at],
        sums[1] + weight * prices[at + 1],
        sums[2] + weight * prices[at + 2],
        sums[3] + weight * prices[at + 3],
        sums[4] + weight * prices[at + 4],
        sums[5] + weight * prices[at + 5],
        sums[6] + weight * prices[at + 6],
        sums[7] + weight * prices[at + 7],
    )
