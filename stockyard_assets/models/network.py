"""A small network: the smooth second learner, which sees the gradients that trees cut into steps.

It is written on numpy because no light library trains on soft labels, masked outputs and fixed offsets.
"""

from dataclasses import dataclass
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
ROWS_AT_ONCE = 4096
# Inputs are clipped so that a pitch far outside the training data cannot get a grade far outside it.
MAX_Z = 5.0
MOMENTUM, SMOOTHING = 0.9, 0.99
HINT_CENTRES, HINT_WIDTHS = np.array([[93, 10, 45], [6, 10, 8]], np.float32)


@dataclass(frozen=True)
class Network:
    centre: np.ndarray
    spread: np.ndarray
    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def standardise(self, inputs: np.ndarray) -> np.ndarray:
        return ((inputs - self.centre) / self.spread).clip(-MAX_Z, MAX_Z)

    def activations(self, standardised: np.ndarray) -> list[np.ndarray]:
        layers = [standardised]
        for weight, bias in zip(self.weights, self.biases, strict=True):
            layer = layers[-1] @ weight
            layer += bias
            layers.append(layer if weight is self.weights[-1] else np.maximum(layer, 0, out=layer))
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
    """`blur` is the noise added to each input, in standard deviations. Members differ only in their seeds."""
    if not settings.members:
        return []
    # Three more questions, asked only in training: was it hit hard, in the air, straight up?
    # They tell more of contact than the hits that it happened to yield.
    hints = sigmoid((launch[:, [0, 1, 1]] - HINT_CENTRES) / HINT_WIDTHS)
    known = ~np.isnan(hints)
    wider = TrainingSet(
        training_set.inputs,
        np.hstack([training_set.successes, np.nan_to_num(hints)]),
        np.hstack([training_set.trials, known]),
        np.hstack([training_set.offset, np.zeros_like(hints)]),
    )
    return in_parallel(lambda member: _fit_member(wider, blur, settings, seed + member), range(settings.members))


def mean_margins(networks: list[Network], inputs: np.ndarray) -> np.ndarray:
    def of_block(block: np.ndarray) -> np.ndarray:
        standardised = networks[0].standardise(block)
        return np.mean([network.activations(standardised)[-1] for network in networks], axis=0)[:, : len(STAGES)]

    return np.concatenate(in_parallel(of_block, np.array_split(inputs, len(inputs) // ROWS_AT_ONCE + 1)))


def _fit_member(training_set: TrainingSet, blur: np.ndarray, settings: NetworkSettings, seed: int) -> Network:
    """AdamW on the stages' log loss."""
    inputs, successes, trials, offset = (
        training_set.inputs,
        training_set.successes,
        training_set.trials,
        training_set.offset,
    )
    random = np.random.default_rng(seed)
    sizes = [inputs.shape[1], *settings.layers, successes.shape[1]]
    weights = [random.normal(0, a**-0.5, (a, b)).astype(np.float32) for a, b in pairwise(sizes)]
    weights[-1] *= 0.1
    sample = inputs[:: len(inputs) // 100_000 + 1].astype(float)
    centre, spread = sample.mean(axis=0).astype(np.float32), sample.std(axis=0).clip(1e-3).astype(np.float32)
    network = Network(centre, spread, weights, [np.zeros(size, np.float32) for size in sizes[1:]])
    parameters = network.weights + network.biases
    means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))

    # Balls in play are few, but they hold most of the runs.
    hint_weight, contact_weight = (
        np.interp(len(inputs), PITCHES_FOR_EMPHASIS, (plain, weight))
        for plain, weight in ((0, settings.hint_weight), (1, settings.contact_weight))
    )
    emphasis = np.full(successes.shape[1], hint_weight / BATCH, np.float32)
    emphasis[: len(STAGES)] = np.where(np.isin(STAGES, CONTACT_STAGES), contact_weight, 1) / BATCH
    steps = max(MIN_STEPS, round(settings.epochs * min(len(inputs), LONGEST_EPOCH) / BATCH))
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(steps * BATCH // len(inputs) + 1)])
    noise = random.standard_normal((64 * BATCH, inputs.shape[1]), np.float32) * blur.astype(np.float32)
    for step in range(1, steps + 1):
        rows, start = order[(step - 1) * BATCH : step * BATCH], random.integers(len(noise) - BATCH)
        layers = network.activations(network.standardise(inputs.take(rows, axis=0)) + noise[start : start + BATCH])
        chance = sigmoid(layers[-1] + offset.take(rows, axis=0))
        error = (chance * trials.take(rows, axis=0) - successes.take(rows, axis=0)) * emphasis
        rate = settings.learning_rate * min(step / (0.05 * steps), (steps - step + 1) / (0.95 * steps))
        unbias = (1 - SMOOTHING**step) ** 0.5 / (1 - MOMENTUM**step)
        for value, gradient, mean, square in zip(
            parameters, network.gradients(layers, error), means, squares, strict=True
        ):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SMOOTHING) * (gradient * gradient - square)
            if value.ndim == 2:
                value *= 1 - rate * settings.weight_decay
            value -= rate * unbias * mean / (np.sqrt(square) + 1e-7)
    return network
