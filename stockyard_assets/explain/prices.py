"""What each pattern of turns adds to a pitch's SHAP values.

A branch is four leaves under one node. Seven splits decide what they add: the four above that node, its own, and its
two children's. A pattern has a bit for each, set where the pitch turns right, with the root's the highest.
"""

import numpy as np

from stockyard_assets.compute.trees import PADDING
from stockyard_assets.explain.compiling import compiled
from stockyard_assets.explain.forest import DEPTH, LEAVES, SPLITS

BRANCH_LEAVES = 4
BRANCHES = LEAVES // BRANCH_LEAVES
PATTERN_BITS = DEPTH + 1
PATTERNS = 2**PATTERN_BITS
# A price is a share for the feature of each bit, then whether the pitch lands in the leaf.
SLOTS = PATTERN_BITS + 1
LANDS = SLOTS - 1

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss((DEPTH + 1) // 2)
POINTS, POINT_WEIGHTS = (_NODES + 1) / 2, _WEIGHTS / 2


@compiled
def branch_splits(branch: int) -> np.ndarray:
    """The node of each bit, lowest first."""
    nodes, top = np.empty(PATTERN_BITS, np.int64), BRANCHES - 1 + branch
    nodes[0], nodes[1], nodes[2] = 2 * top + 2, 2 * top + 1, top
    for bit in range(3, PATTERN_BITS):
        nodes[bit] = (nodes[bit - 1] - 1) // 2
    return nodes


@compiled
def add_leaf_prices(feature: np.ndarray, cover: np.ndarray, leaf: int, scale: float, prices: np.ndarray) -> None:
    """Add `scale` times the leaf's Shapley shares to `prices`, by slot and pattern.

    A feature's share is (follows - fraction) times the integral over t of the other features'
    fraction + t (follows - fraction). That is a polynomial, so Gauss-Legendre quadrature is exact.
    """
    path, bits, fraction = _path_to(feature, cover, leaf)
    product, on_path = np.empty(PATTERNS), bits.sum()
    for pattern in range(PATTERNS):
        prices[LANDS, pattern] += scale * ((pattern ^ path) & on_path == 0)
    for point in range(len(POINTS)):
        t = POINTS[point]
        product[:] = scale * POINT_WEIGHTS[point]
        for slot in range(PATTERN_BITS):
            mask, astray = bits[slot], fraction[slot] * (1 - t)
            for pattern in range(PATTERNS if mask else 0):
                product[pattern] *= astray if (pattern ^ path) & mask else astray + t
        for slot in range(PATTERN_BITS):
            mask, if_astray = bits[slot], -1 / (1 - t)
            if_following = (1 - fraction[slot]) / (fraction[slot] * (1 - t) + t)
            for pattern in range(PATTERNS if mask else 0):
                prices[slot, pattern] += product[pattern] * (if_astray if (pattern ^ path) & mask else if_following)


@compiled
def _path_to(feature: np.ndarray, cover: np.ndarray, leaf: int) -> tuple[int, np.ndarray, np.ndarray]:
    """The pattern that leads to the leaf; and by slot, the bits that test its feature and the cover that follows them.

    A feature that the path tests twice takes the slot of its lowest split.
    """
    bits, fraction, features = np.zeros(PATTERN_BITS, np.int64), np.ones(PATTERN_BITS), np.full(PATTERN_BITS, PADDING)
    path, node = 0, SPLITS + leaf
    for height in range(DEPTH):
        parent = (node - 1) // 2
        bit = height + 1 if height else parent % 2
        if feature[parent] != PADDING:
            slot = 0
            while slot < bit and features[slot] != feature[parent]:
                slot += 1
            features[slot] = feature[parent]
            bits[slot] |= 1 << bit
            fraction[slot] *= cover[node] / cover[parent]
            path |= (1 - node % 2) << bit
        node = parent
    return path, bits, fraction
