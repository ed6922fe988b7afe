"""Exact mean TreeSHAP over each unit's pitches, without explaining one pitch at a time.

What a leaf adds to a pitch's SHAP values depends only on which way the pitch turns at each split on the path to that
leaf. So for each unit and twig (a pair of sibling leaves, which share a path) we count pitches by that pattern of
turns, and price each of the 2^depth patterns once.
"""

import numba
import numpy as np

from stockyard_assets.explain.forest import PADDING, Forest

compiled = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
# Patterns are stored in a byte.
MAX_DEPTH = 8
PITCHES_IN_CACHE = 2048


def mean_shap(
    forest: Forest, inputs: np.ndarray, unit_starts: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Weighted means by unit: SHAP values by feature and target, and the forest's prediction by target.

    `inputs` has a row a feature and a column a pitch, with each unit's pitches together. `weights` are integers.
    """
    assert forest.depth <= MAX_DEPTH
    nodes, node_weights = np.polynomial.legendre.leggauss((forest.depth + 1) // 2)
    totals = _sum_over_units(
        forest.feature,
        forest.threshold,
        forest.missing_left,
        forest.cover,
        forest.leaf_value.astype(float),
        np.ascontiguousarray(inputs, np.float32),
        np.append(unit_starts, inputs.shape[1]),
        np.append(np.unique(unit_starts // PITCHES_IN_CACHE, return_index=True)[1], len(unit_starts)),
        weights.astype(np.int64),
        (nodes + 1) / 2,
        node_weights / 2,
    )
    means = totals / np.add.reduceat(weights, unit_starts)[:, None, None]
    return means[:, :-1], means[:, -1]


@compiled
def _sum_over_units(
    feature: np.ndarray,
    threshold: np.ndarray,
    missing_left: np.ndarray,
    cover: np.ndarray,
    leaf_value: np.ndarray,
    inputs: np.ndarray,
    bounds: np.ndarray,
    blocks: np.ndarray,
    weights: np.ndarray,
    points: np.ndarray,
    point_weights: np.ndarray,
) -> np.ndarray:
    trees, leaves, targets = leaf_value.shape
    twigs, depth = leaves // 2, round(np.log2(leaves))
    totals = np.zeros((len(bounds) - 1, len(inputs) + 1, targets))
    patterns = np.zeros((leaves - 1, np.diff(bounds[blocks]).max()), np.uint8)
    tally = np.zeros(leaves, np.int64)
    for tree in range(trees):
        prices, rows, values, used = _price_twigs(
            feature[tree], cover[tree], leaf_value[tree], depth, points, point_weights
        )
        for block in range(len(blocks) - 1):
            start, end = bounds[blocks[block]], bounds[blocks[block + 1]]
            _trace_turns(feature[tree], threshold[tree], missing_left[tree], inputs, start, end, patterns)
            weight = weights[start:end]
            for twig in np.flatnonzero(used):
                pattern, price, row, value = patterns[twigs - 1 + twig], prices[twig], rows[twig], values[twig]
                for unit in range(blocks[block], blocks[block + 1]):
                    # Unsigned, so that numba need not allow for negative positions.
                    for pitch in range(np.uint64(bounds[unit] - start), np.uint64(bounds[unit + 1] - start)):
                        tally[pattern[pitch]] += weight[pitch]
                    for line in range(used[twig]):
                        share = 0.0
                        for turns in range(leaves):
                            share += tally[turns] * price[line, turns]
                        for target in range(targets):
                            totals[unit, row[line], target] += share * value[line, target]
                    for turns in range(leaves):
                        tally[turns] = 0
    return totals


@compiled
def _trace_turns(
    feature: np.ndarray,
    threshold: np.ndarray,
    missing_left: np.ndarray,
    inputs: np.ndarray,
    start: int,
    end: int,
    patterns: np.ndarray,
) -> None:
    """For each node and pitch, one bit for each split from the root to that node: 1 where the pitch turns right."""
    for node in range(len(feature)):
        values, limit = inputs[max(feature[node], 0), start:end], threshold[node]
        above, here = patterns[max(node - 1, 0) // 2], patterns[node]
        carried, missing_right = np.uint8(2 if node else 0), not missing_left[node]
        for pitch in range(len(values)):
            right = (values[pitch] >= limit) | (missing_right & (values[pitch] != values[pitch]))
            here[pitch] = np.uint8(above[pitch] * carried) | np.uint8(right)


@compiled
def _price_twigs(
    feature: np.ndarray,
    cover: np.ndarray,
    leaf_value: np.ndarray,
    depth: int,
    points: np.ndarray,
    point_weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Lines by twig: a price for each pattern, the row of the totals that it adds to, and its value by target."""
    leaves, targets = leaf_value.shape
    lines = 2 * (depth + 1)
    prices, values = np.zeros((leaves // 2, lines, leaves)), np.ones((leaves // 2, lines, targets))
    rows, used = np.zeros((leaves // 2, lines), np.int64), np.zeros(leaves // 2, np.int64)
    for leaf in np.flatnonzero(cover[leaves - 1 :]):
        path_rows, leaf_prices = _price_leaf(feature, cover, int(leaf), depth, points, point_weights)
        twig = leaf // 2
        # With one target, siblings' lines can be added up beforehand, which halves the work for each unit.
        first = 0 if targets == 1 else used[twig]
        used[twig] = first + len(path_rows)
        for line in range(len(path_rows)):
            rows[twig, first + line] = path_rows[line]
            for turns in range(leaves):
                prices[twig, first + line, turns] += leaf_prices[line, turns] * (
                    leaf_value[leaf, 0] if targets == 1 else 1
                )
            for target in range(targets if targets > 1 else 0):
                values[twig, first + line, target] = leaf_value[leaf, target]
    return prices, rows, values, used


@compiled
def _price_leaf(
    feature: np.ndarray, cover: np.ndarray, leaf: int, depth: int, points: np.ndarray, point_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each feature on a leaf's path with its Shapley share by pattern, then -1 with whether the pitch lands here.

    A feature's share is (follows - fraction) times the integral over t of the other features'
    fraction + t (follows - fraction). That is a polynomial, so Gauss-Legendre quadrature is exact.
    """
    rows, bits, fraction = np.full(depth + 1, -1), np.zeros(depth, np.int64), np.ones(depth)
    distinct, node = 0, 2**depth - 1 + leaf
    for bit in range(depth):
        parent = (node - 1) // 2
        if feature[parent] != PADDING:
            slot = 0
            while slot < distinct and rows[slot] != feature[parent]:
                slot += 1
            distinct, rows[slot] = max(distinct, slot + 1), feature[parent]
            bits[slot] |= 1 << bit
            fraction[slot] *= cover[node] / cover[parent]
        node = parent
    prices, gain = np.zeros((distinct + 1, 2**depth)), np.zeros(depth)
    prices[distinct, leaf] = 1
    for turns in range(2**depth):
        for slot in range(distinct):
            gain[slot] = ((turns ^ leaf) & bits[slot] == 0) - fraction[slot]
        for point in range(len(points)):
            product = point_weights[point]
            for slot in range(distinct):
                product *= fraction[slot] + points[point] * gain[slot]
            for slot in range(distinct):
                prices[slot, turns] += gain[slot] * product / (fraction[slot] + points[point] * gain[slot])
    return rows[: distinct + 1], prices
