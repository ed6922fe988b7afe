"""Trees that XGBoost grew, as arrays that numpy predicts from.

Importing XGBoost takes a second, which is longer than grading a day's pitches, so only training imports it.
"""

import io
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import xgboost as xgb

PADDING = -1
# A block of rows times the leaves of all trees. At a bit each, this many stay in the processor's cache.
BITS_AT_ONCE = 2**27


class CompleteTrees(NamedTuple):
    """Each array is by tree and node. Node i has children 2i + 1 and 2i + 2.

    Every tree has the same depth. Below a leaf that came earlier, splits on `PADDING` send every row left.
    """

    feature: np.ndarray
    threshold: np.ndarray
    """Rows under it go left."""
    missing_left: np.ndarray
    leaf_cover: np.ndarray
    leaf_value: np.ndarray
    """By tree, leaf and target."""


@dataclass(frozen=True)
class Trees:
    """The first four arrays are those of `CompleteTrees`, with one value a leaf."""

    feature: np.ndarray
    threshold: np.ndarray
    missing_left: np.ndarray
    leaf_value: np.ndarray
    output: np.ndarray
    """Which output each tree adds to."""
    intercept: np.ndarray
    """By output."""

    @classmethod
    def from_boosters(cls, boosters: "list[xgb.Booster | None]") -> "Trees":
        """Their outputs, side by side, are XGBoost's margins. None stands for an output that is always 0."""
        trees, output, intercept = [], [], list[float]()
        for learner in (booster and _learner(booster) for booster in boosters):
            if learner:
                trees += learner["gradient_booster"]["model"]["trees"]
                output += [len(intercept) + own for own in learner["gradient_booster"]["model"]["tree_info"]]
            intercept += _intercept(learner) if learner else [0]
        feature, threshold, missing_left, _, values = _complete(trees, max(1, *map(_depth, trees)))
        return cls(feature, threshold, missing_left, values[..., 0], np.array(output), np.array(intercept, np.float32))

    @classmethod
    def load(cls, path: Path) -> "Trees":
        with np.load(path, allow_pickle=False) as saved:
            return cls(**saved)

    def to_bytes(self) -> bytes:
        saved = io.BytesIO()
        np.savez_compressed(saved, **{name: getattr(self, name) for name in self.__dataclass_fields__})
        return saved.getvalue()

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """A row for each of `inputs`, and a column an output."""
        columns = np.ascontiguousarray(inputs.T, np.float32)
        sums = np.empty((len(self.intercept), len(inputs)), np.float32)
        rows_at_once = max(BITS_AT_ONCE // self.leaf_value.size, 64)
        for start in range(0, len(inputs), rows_at_once):
            block = slice(start, start + rows_at_once)
            sums[:, block] = self.intercept[:, None]
            for output, values, leaves in zip(
                self.output, self.leaf_value, self._leaves(columns[:, block]), strict=True
            ):
                sums[output, block] += values.take(leaves)
        return sums.T

    @cached_property
    def _splits(self) -> tuple[list[tuple[int, np.ndarray, np.ndarray]], np.ndarray]:
        """Each input's distinct splits, as thresholds and whether a gap goes right; and which split each node has."""
        splits, of_node, count = [], np.zeros(self.feature.shape, np.intp), 0
        for feature in np.unique(self.feature):
            nodes = self.feature == feature
            distinct, which = np.unique(self.threshold[nodes] + 1j * self.missing_left[nodes], return_inverse=True)
            splits.append((feature, distinct.real[:, None].astype(np.float32), distinct.imag == 0))
            of_node[nodes], count = count + which, count + len(distinct)
        return splits, of_node.T

    def _leaves(self, columns: np.ndarray) -> np.ndarray:
        """By tree and row. Every row takes every split, packed eight rows to a byte, so nothing is done row by row."""
        splits, of_node = self._splits
        packed, has_gaps = [], np.isnan(columns).any(axis=1)
        for feature, thresholds, gap_goes_right in splits:
            goes_right = columns[feature] >= thresholds
            if has_gaps[feature]:
                goes_right[gap_goes_right] |= np.isnan(columns[feature])
            packed.append(np.packbits(goes_right, axis=1))
        turns, path = np.concatenate(packed), list[np.ndarray]()
        leaves = np.zeros((len(self.feature), columns.shape[1]), np.min_scalar_type(len(of_node)))
        for level in range(len(of_node).bit_length()):
            # Of this level's nodes, each earlier turn keeps the left half or the right, until the row's own is left.
            turn = turns[of_node[2**level - 1 : 2 ** (level + 1) - 1]]
            for went_right in path:
                left, right = turn[: len(turn) // 2], turn[len(turn) // 2 :]
                right ^= left
                right &= went_right
                turn = np.bitwise_xor(left, right, out=left)
            path.append(turn[0])
            leaves += leaves
            leaves += np.unpackbits(turn[0], axis=1, count=columns.shape[1])
        return leaves


def complete_trees(booster: "xgb.Booster", depth: int) -> CompleteTrees:
    return _complete(_learner(booster)["gradient_booster"]["model"]["trees"], depth)


def _learner(booster: "xgb.Booster") -> dict[str, Any]:
    return json.loads(booster.save_raw("json"))["learner"]


def _intercept(learner: dict[str, Any]) -> list[float]:
    scores = np.array(json.loads(learner["learner_model_param"]["base_score"]))
    return list(np.log(scores / (1 - scores)) if learner["objective"]["name"] == "binary:logistic" else scores)


def _depth(tree: dict[str, Any]) -> int:
    """Nodes are numbered level by level, so the last is among the deepest."""
    node, depth = len(tree["parents"]) - 1, 0
    while node:
        node, depth = tree["parents"][node], depth + 1
    return depth


def _complete(trees: list[dict[str, Any]], depth: int) -> CompleteTrees:
    return CompleteTrees(*map(np.array, zip(*(_complete_one(tree, depth) for tree in trees), strict=True)))


def _complete_one(tree: dict[str, Any], depth: int) -> tuple[np.ndarray, ...]:
    left, right = np.array(tree["left_children"]), np.array(tree["right_children"])
    targets = int(tree["tree_param"]["size_leaf_vector"])
    if targets > 1:
        # A vector leaf's right child is its row among the leaf weights.
        values = np.array(tree["leaf_weights"], np.float32).reshape(-1, targets)[np.where(left < 0, right, 0)]
    else:
        values = np.array(tree["split_conditions"], np.float32)[:, None]
    level, real, levels = np.array([0]), np.array([True]), []
    for _ in range(depth):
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
