"""A small network: the smooth second learner, which sees the gradients that trees cut into steps.

It is written on numpy because no light library trains on soft labels, masked outputs and fixed offsets.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.models.recipe import NetworkSettings
from stockyard_assets.models.stages import CONTACT_STAGES, STAGES, sigmoid

BATCH = 1024
MIN_STEPS = 400
# More seasons bring more pitchers, which is what helps, without making training longer.
LONGEST_EPOCH = 850_000
# Extra weight on contact fades in over this span. With fewer pitches, the network would only learn their luck.
PITCHES_FOR_EMPHASIS = (100_000, 300_000)
BATCHES_AT_ONCE = 8
ROWS_AT_ONCE = 2048
# Inputs are clipped so that a pitch far outside the training data cannot get a grade far outside it.
MAX_Z = 5.0
MOMENTUM, SMOOTHING = 0.9, 0.99
# Three more targets, each a soft threshold: exit speed over 93 mph, launch angle over 10°, and launch angle over 45°.
HINT_CENTRES, HINT_WIDTHS = np.array([93, 10, 45], np.float32), np.array([6, 10, 8], np.float32)


@dataclass(frozen=True)
class Network:
    centre: np.ndarray
    spread: np.ndarray
    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def standardise(self, inputs: np.ndarray) -> np.ndarray:
        return _standardise(inputs, self.centre, self.spread)

    def activations(self, standardised: np.ndarray) -> list[np.ndarray]:
        layers = [standardised]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            layer = layers[-1] @ weight
            layer += bias
            layers.append(layer if weight is self.weights[-1] else np.maximum(layer, _zeros(*layer.shape), out=layer))
        return layers

    def gradients(self, layers: list[np.ndarray], error: np.ndarray) -> list[np.ndarray]:
        """Of the weights and then the biases, given the loss's gradient at the output."""
        weights, biases = [], []
        for depth in reversed(range(len(self.weights))):
            weights.append(layers[depth].T @ error)
            biases.append(np.ones(len(error), np.float32) @ error)
            if depth:
                error = error @ self.weights[depth].T
                error *= layers[depth] > 0
        return weights[::-1] + biases[::-1]

    def to_json(self) -> dict[str, Any]:
        return {
            "centre": self.centre.tolist(),
            "spread": self.spread.tolist(),
            "weights": [weight.tolist() for weight in self.weights],
            "biases": [bias.tolist() for bias in self.biases],
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Network":
        weights, biases = ([np.array(part, np.float32) for part in saved[name]] for name in ("weights", "biases"))
        return cls(np.array(saved["centre"], np.float32), np.array(saved["spread"], np.float32), weights, biases)


@dataclass(frozen=True)
class TrainingSet:
    """Training rows. Each column of the last three is a stage."""

    inputs: np.ndarray
    successes: np.ndarray
    trials: np.ndarray
    offset: np.ndarray


def fit_networks(
    training_set: TrainingSet, launch: np.ndarray, blur: np.ndarray, settings: NetworkSettings, seed: int
) -> list[Network]:
    """`blur` is the noise added to each input, in standard deviations. Members differ only in their seeds.

    The inputs are standardised in place, since a copy would be the largest array of a run.
    """
    if not settings.members:
        return []
    # These targets serve only in training. They tell more of contact than the hits that it happened to yield.
    hints = sigmoid((launch[:, [0, 1, 1]] - HINT_CENTRES) / HINT_WIDTHS)
    known = ~np.isnan(hints)
    sample = training_set.inputs[:: len(training_set.inputs) // 100_000 + 1].astype(float)
    centre, spread = sample.mean(axis=0).astype(np.float32), sample.std(axis=0).clip(1e-3).astype(np.float32)
    wider = TrainingSet(
        _standardise(training_set.inputs, centre, spread, out=training_set.inputs),
        np.hstack([training_set.successes, np.nan_to_num(hints)]),
        np.hstack([training_set.trials, known]),
        np.hstack([training_set.offset, np.zeros_like(hints)]),
    )
    return in_parallel(
        lambda member: _fit_member(wider, centre, spread, blur, settings, seed + member), range(settings.members)
    )


def mean_margins(networks: list[Network], inputs: np.ndarray) -> np.ndarray:
    total = np.zeros((len(inputs), len(networks[0].biases[-1])), np.float32)
    for start in range(0, len(inputs), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        standardised = networks[0].standardise(inputs[block])
        for network in networks:
            total[block] += network.activations(standardised)[-1]
    return total[:, : len(STAGES)] / len(networks)


def _standardise(
    inputs: np.ndarray, centre: np.ndarray, spread: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    standardised = np.subtract(inputs, centre, out=out)
    standardised /= spread
    return standardised.clip(-MAX_Z, MAX_Z, out=standardised)


@lru_cache(maxsize=16)
def _zeros(rows: int, columns: int) -> np.ndarray:
    """numpy takes the maximum of two arrays three times as fast as that of an array and a number."""
    return np.zeros((rows, columns), np.float32)


def _fit_member(
    rows: TrainingSet, centre: np.ndarray, spread: np.ndarray, blur: np.ndarray, settings: NetworkSettings, seed: int
) -> Network:
    """AdamW on the stages' log loss. The inputs of `rows` are already standardised."""
    random, (count, outputs) = np.random.default_rng(seed), rows.successes.shape
    sizes = [len(centre), *settings.layers, outputs]
    weights = [random.normal(0, a**-0.5, (a, b)).astype(np.float32) for a, b in pairwise(sizes)]
    weights[-1] *= 0.1
    parameters, views = _in_one_array([*weights, *(np.zeros(size, np.float32) for size in sizes[1:])])
    network = Network(centre, spread, views[: len(weights)], views[len(weights) :])
    decaying = parameters[: sum(weight.size for weight in weights)]
    mean, square = np.zeros((2, len(parameters)), np.float32)
    # Balls in play are few, but they hold most of the runs.
    hint_weight, contact_weight = (
        np.interp(count, PITCHES_FOR_EMPHASIS, (plain, weight))
        for plain, weight in ((0, settings.hint_weight), (1, settings.contact_weight))
    )
    emphasis = np.full((BATCH, outputs), hint_weight / BATCH, np.float32)
    emphasis[:, : len(STAGES)] = np.where(np.isin(STAGES, CONTACT_STAGES), contact_weight, 1) / BATCH
    steps = max(MIN_STEPS, round(settings.epochs * min(count, LONGEST_EPOCH) / BATCH))
    for step, batch in enumerate(_batches(rows, steps, blur, random), 1):
        layers = network.activations(batch.inputs)
        error = (sigmoid(layers[-1] + batch.offset) * batch.trials - batch.successes) * emphasis
        gradient = np.concatenate(network.gradients(layers, error), axis=None)
        rate = settings.learning_rate * min(step / (0.05 * steps), (steps - step + 1) / (0.95 * steps))
        unbias = (1 - SMOOTHING**step) ** 0.5 / (1 - MOMENTUM**step)
        mean += (1 - MOMENTUM) * (gradient - mean)
        square += (1 - SMOOTHING) * (gradient * gradient - square)
        decaying *= 1 - rate * settings.weight_decay
        parameters -= rate * unbias * mean / (np.sqrt(square) + 1e-7)
    return network


def _in_one_array(parts: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """All of their values, and each part as a view of those, so that one operation updates every part."""
    values = np.concatenate(parts, axis=None)
    views = np.split(values, np.cumsum([part.size for part in parts[:-1]]))
    return values, [view.reshape(part.shape) for view, part in zip(views, parts, strict=True)]


def _batches(rows: TrainingSet, steps: int, blur: np.ndarray, random: np.random.Generator) -> Iterator[TrainingSet]:
    """In random order, with noise on the inputs."""
    count = len(rows.inputs)
    order = np.concatenate([random.permutation(count) for _ in range(steps * BATCH // count + 1)])[: steps * BATCH]
    noise = random.standard_normal((64 * BATCH, len(blur)), np.float32) * blur.astype(np.float32)
    for chosen in np.array_split(order.reshape(steps, BATCH), steps // BATCHES_AT_ONCE):
        for inputs, *rest in zip(*(part.take(chosen, axis=0) for part in vars(rows).values()), strict=True):
            start = random.integers(len(noise) - BATCH)
            yield TrainingSet(np.add(inputs, noise[start : start + BATCH], out=inputs), *rest)
