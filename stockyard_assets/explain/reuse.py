"""Keep each unit's SHAP values from one night to the next. A pitcher who did not pitch has the same Stuff inputs."""

import hashlib
import io
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from stockyard_assets.explain.forest import Forest
from stockyard_assets.explain.mean_shap import mean_shap
from stockyard_assets.store.damage import DamagedFileError, reading
from stockyard_assets.store.files import write_bytes


def mean_shap_with_cache(
    forest: Forest, inputs: np.ndarray, unit_starts: np.ndarray, weights: np.ndarray, cache: Path
) -> tuple[np.ndarray, np.ndarray]:
    """What `mean_shap` gives, worked out only for the units whose trees, inputs or weights are not in the cache."""
    bounds = np.append(unit_starts, len(weights))
    trees = hashlib.sha256(b"".join(part.tobytes() for part in vars(forest).values())).digest()
    keys = np.array(
        [
            hashlib.sha256(trees + inputs[:, start:end].tobytes() + weights[start:end].tobytes()).hexdigest()
            for start, end in pairwise(bounds)
        ]
    )
    # The prediction is kept as one more row, after the inputs'.
    means, is_new = np.empty((len(keys), len(inputs) + 1, forest.leaf_value.shape[2])), np.ones(len(keys), bool)
    with suppress(DamagedFileError), reading(cache), np.load(cache, allow_pickle=False) as saved:
        _, wanted, kept = np.intersect1d(keys, saved["keys"], return_indices=True)
        means[wanted], is_new[wanted] = saved["means"][kept], False
    if is_new.any():
        sizes, pitches = np.diff(bounds)[is_new], is_new.repeat(np.diff(bounds))
        found = mean_shap(forest, inputs.compress(pitches, axis=1), sizes.cumsum() - sizes, weights[pitches])
        means[is_new, :-1], means[is_new, -1] = found
        np.savez(content := io.BytesIO(), keys=keys, means=means)
        write_bytes(cache, content.getvalue())
    return means[:, :-1], means[:, -1]
