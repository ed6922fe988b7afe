"""Boosted trees as complete binary trees in arrays, the form that the fast SHAP path reads."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from stockyard_assets.compute.trees import PADDING, complete_trees

if TYPE_CHECKING:
    import xgboost as xgb

# At this depth, what four neighbouring leaves add to a pitch is eight numbers: one vector register.
DEPTH = 6
LEAVES = 2**DEPTH
SPLITS = LEAVES - 1


@dataclass(frozen=True)
class Forest:
    """The arrays of `CompleteTrees`, at a depth of `DEPTH`."""

    feature: np.ndarray
    threshold: np.ndarray
    missing_left: np.ndarray
    leaf_cover: np.ndarray
    """Training rows in each leaf, which weight the branches that SHAP averages over."""
    leaf_value: np.ndarray
    """By tree, leaf and target."""

    @property
    def expected_value(self) -> np.ndarray:
        shares = self.leaf_cover / self.leaf_cover.sum(axis=1, keepdims=True, dtype=float)
        return np.einsum("tl,tlk->k", shares, self.leaf_value.astype(float))

    @property
    def cover(self) -> np.ndarray:
        """By tree and node, leaves last."""
        levels = [self.leaf_cover.astype(float)]
        while levels[0].shape[1] > 1:
            levels.insert(0, levels[0][:, ::2] + levels[0][:, 1::2])
        return np.hstack(levels)

    @classmethod
    def from_booster(cls, booster: "xgb.Booster") -> "Forest":
        return cls(*complete_trees(booster, DEPTH))

    def for_shap(self) -> dict[str, Any]:
        """The same trees as `shap.TreeExplainer` takes them."""
        trees = []
        for tree, cover in enumerate(self.cover):
            nodes, children = [0], []
            for node in nodes:
                is_split = node < SPLITS and self.feature[tree, node] != PADDING
                children.append(len(nodes) if is_split else -1)
                nodes += [2 * node + 1, 2 * node + 2] if is_split else []
            left, at = np.array(children), np.minimum(nodes, SPLITS - 1)
            right = np.where(left < 0, -1, left + 1)
            values = np.zeros((len(nodes), self.leaf_value.shape[2]))
            for position, node in reversed(list(enumerate(nodes))):
                if left[position] < 0:
                    levels_below = DEPTH - (node + 1).bit_length() + 1
                    values[position] = self.leaf_value[tree, ((node + 1) << levels_below) - 1 - SPLITS]
                else:
                    below = [left[position], right[position]]
                    values[position] = np.average(values[below], axis=0, weights=cover[2 * node + 1 : 2 * node + 3])
            trees.append(
                {
                    "children_left": left,
                    "children_right": right,
                    "children_default": np.where(self.missing_left[tree, at], left, right),
                    "features": np.where(left < 0, -1, self.feature[tree, at]),
                    # shap sends a row left when it is at the threshold too.
                    "thresholds": np.nextafter(self.threshold[tree, at], np.float32(-np.inf)).astype(float),
                    "values": values,
                    "node_sample_weight": cover[nodes],
                }
            )
        return {"trees": trees, "input_dtype": np.float32, "internal_dtype": np.float64}
