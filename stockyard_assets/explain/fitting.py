"""Fit a bundle's surrogates, and measure them on pitchers that they never saw."""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from zipfile import is_zipfile

import numpy as np

from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.explain.cells import CELLS, TARGETS, Cell, surrogate_inputs, target_values
from stockyard_assets.explain.checks import check_fidelity
from stockyard_assets.explain.examples import Examples, gather_examples, hold_out_pitchers
from stockyard_assets.explain.forest import Forest
from stockyard_assets.explain.surrogate import Effort, Surrogate, fit_surrogate
from stockyard_assets.models.bundle import Bundle, shipped_bundle
from stockyard_assets.store.files import read_derived_json, read_json, write_bytes, write_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.shap import EXPLAINED

SEASONS_USED, MOST_PITCHES = 3, 420_000
# On held-out pitchers. Borrowed trees that fall short of this are replaced by trees grown for the model.
GOOD_R2 = {"plus": 0.97, "probabilities": 0.91, "wobacon": 0.91}
# About the least work with which each reaches its `GOOD_R2` in every cell, on MLB's pitches.
EFFORT = {
    ("stuff", "plus"): Effort(pitches=100_000, pitches_to_grow_on=60_000, rounds=280, learning_rate=0.2, bins=128),
    ("stuff", "probabilities"): Effort(
        pitches=90_000, pitches_to_grow_on=30_000, rounds=120, learning_rate=0.3, bins=64
    ),
    ("stuff", "wobacon"): Effort(pitches=100_000, pitches_to_grow_on=20_000, rounds=70, learning_rate=0.35, bins=64),
    ("pitching", "plus"): Effort(pitches=340_000, pitches_to_grow_on=100_000, rounds=660, learning_rate=0.14, bins=128),
    ("pitching", "probabilities"): Effort(
        pitches=100_000, pitches_to_grow_on=25_000, rounds=55, learning_rate=0.3, bins=48
    ),
    ("pitching", "wobacon"): Effort(pitches=60_000, pitches_to_grow_on=20_000, rounds=40, learning_rate=0.35, bins=64),
}
# A small league has few pitchers to learn from, but a simpler model to imitate.
FULL_EFFORT_PITCHES, LEAST_EFFORT = 600_000, 0.25

Efforts = Mapping[tuple[str, str], Effort]


def ensure_surrogates(store: Store, bundle: Bundle) -> CheckResult:
    """Fit the bundle's surrogates, if any is missing or damaged, and say whether they are faithful."""
    whole = all(is_zipfile(cell.path(bundle, model, kind)) for cell in CELLS for model, kind in EFFORT)
    if not (whole and read_derived_json(bundle.fidelity_file)):
        if bundle.id == (shipped := shipped_bundle()).id:
            shipped.copy_to(bundle.folder)
        else:
            started = time.perf_counter()
            fit_surrogates(store, bundle)
            logging.getLogger("stockyard").info("surrogates built in %.1f s", time.perf_counter() - started)
    return check_fidelity(read_json(bundle.fidelity_file))


def fit_surrogates(store: Store, bundle: Bundle) -> None:
    """Once for each bundle. `fidelity.json` is written last, and marks the set as whole."""
    seasons = store.seasons(PITCH_FEATURES)
    seasons = sorted({*seasons[-SEASONS_USED:], *set(bundle.seasons[-1:]) & set(seasons)})
    pitches = len(store.read(PITCH_FEATURES, seasons, ["group"], ONLY_REGULAR))
    share = np.clip(pitches / FULL_EFFORT_PITCHES, LEAST_EFFORT, 1)
    efforts = {key: _scaled(effort, share) for key, effort in EFFORT.items()}

    def fit_cell(cell: Cell) -> list[dict[str, Any]]:
        examples = _examples_by_model(store, bundle, cell, seasons, efforts)
        release_memory()
        return [row for model in EXPLAINED for row in _fit_model(bundle, cell, model, examples.pop(model), efforts)]

    write_json(bundle.fidelity_file, [row for rows in in_parallel(fit_cell, CELLS) for row in rows])


def _examples_by_model(
    store: Store, bundle: Bundle, cell: Cell, seasons: list[int], efforts: Efforts
) -> dict[str, Examples]:
    columns = ["pitcher", "pitch_type", "group", "same_hand", *surrogate_inputs(bundle, "pitching")]
    in_cell = [*ONLY_REGULAR, ("group", "==", cell.group), ("same_hand", "==", cell.same_hand)]
    pitches, random = store.read(PITCH_FEATURES, seasons, columns, in_cell), np.random.default_rng(0)
    pitches = pitches.take(random.permutation(len(pitches))[:MOST_PITCHES])
    release_memory()
    is_held_out = hold_out_pitchers(pitches)
    return {m: gather_examples(bundle, m, pitches, is_held_out, efforts[m, "plus"].pitches, random) for m in EXPLAINED}


def _fit_model(
    bundle: Bundle, cell: Cell, model: str, examples: Examples, efforts: Efforts
) -> Iterator[dict[str, Any]]:
    """Saves a surrogate for each kind of target, and yields each target's fidelity."""
    inputs = examples.inputs
    for kind, names in TARGETS.items():
        targets, effort = target_values(kind, examples.probabilities, examples.run_value), efforts[model, kind]
        tried = []
        for trees in (*_trees_to_borrow(bundle, cell, model, kind), None):
            tried.append(_fit_and_measure(examples, targets, effort, trees))
            if tried[-1][1].min() >= GOOD_R2[kind]:
                break
        surrogate, r2 = max(tried, key=lambda fit: fit[1].min())
        for name, value in zip(names, r2.tolist(), strict=True):
            measured = {"r2_heldout_pitchers": value, "heldout_pitchers": examples.held_out_pitchers}
            yield {"model": model, "target": name, "group_model": cell.name} | measured
        # Once it is measured, the surrogate with the largest residuals learns from the held-out pitchers too.
        if (model, kind) == ("pitching", "plus"):
            surrogate = surrogate.refitted(inputs[examples.real], targets[examples.real])
        write_bytes(cell.path(bundle, model, kind), surrogate.to_bytes())


def _trees_to_borrow(bundle: Bundle, cell: Cell, model: str, kind: str) -> list[Forest]:
    """Growing trees is most of the work, and models with the same inputs are imitated well by the same splits."""
    shipped = shipped_bundle()
    is_alike = surrogate_inputs(shipped, model) == surrogate_inputs(bundle, model)
    return [Surrogate.load(cell.path(shipped, model, kind)).forest] if is_alike else []


def _fit_and_measure(
    examples: Examples, targets: np.ndarray, effort: Effort, borrowed: Forest | None
) -> tuple[Surrogate, np.ndarray]:
    """With each target's R² on the held-out pitchers."""
    inputs, rows, held_out = examples.inputs, examples.to_learn_from[: effort.pitches], examples.held_out
    surrogate = fit_surrogate(inputs[rows], targets[rows], inputs[examples.background], effort, borrowed)
    errors = targets[held_out] - surrogate.predict(inputs[held_out])
    return surrogate, 1 - (errors**2).mean(axis=0) / targets[held_out].var(axis=0)


def _scaled(effort: Effort, share: float) -> Effort:
    pitches, to_grow_on = (round(count * share) for count in (effort.pitches, effort.pitches_to_grow_on))
    return replace(effort, pitches=pitches, pitches_to_grow_on=to_grow_on, rounds=round(effort.rounds * share**0.7))
