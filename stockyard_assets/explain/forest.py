"""Boosted trees as complete binary trees in arrays, the form that the fast SHAP path reads."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import xgboost as xgb

# At this depth, what four neighbouring leaves add to a pitch is eight numbers: one vector register.
DEPTH = 6
LEAVES = 2**DEPTH
SPLITS = LEAVES - 1
PADDING = -1


@dataclass(frozen=True)
class Forest:
    """Node i has children 2i + 1 and 2i + 2. Below an early leaf, padding sends every row left."""

    feature: np.ndarray
    threshold: np.ndarray
    """Rows under it go left."""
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
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
        return cls(*(np.array(part) for part in zip(*(_complete(tree) for tree in trees), strict=True)))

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


def _complete(tree: dict[str, Any]) -> tuple[np.ndarray, ...]:
    left, right = np.array(tree["left_children"]), np.array(tree["right_children"])
    targets = int(tree["tree_param"]["size_leaf_vector"])
    if targets > 1:
        # A vector leaf's right child is its row among the leaf weights.
        values = np.array(tree["leaf_weights"], np.float32).reshape(-1, targets)[np.where(left < 0, right, 0)]
    else:
        values = np.array(tree["split_conditions"], np.float32)[:, None]
    level, real, levels = np.array([0]), np.array([True]), []
    for _ in range(DEPTH):
        levels.append(level)
        is_leaf = left[level] < 0
        level = np.stack([np.where(is_leaf, level, left[level]), np.where(is_leaf, level, right[level])], 1).ravel()
        real = np.stack([real, real & ~is_leaf], axis=1).ravel()
    nodes = np.concatenate(levels)
    padded = left[nodes] < 0
    return (
        np.where(padded, PADDING, np.array(tree["split_indices"])[nodes]).astype(np.int8),
        np.where(padded, np.inf, np.array(tree["split_conditions"])[nodes]).astype(np.float32),
        padded | np.array(tree["default_left"], bool)[nodes],
        (np.array(tree["sum_hessian"])[level] * real).astype(np.float32),
        values[level] * real[:, None],
    )
