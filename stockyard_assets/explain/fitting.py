"""Fit a bundle's surrogates, and measure them on pitchers that they never saw."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.explain.cells import CELLS, TARGETS, Cell, surrogate_inputs, target_values
from stockyard_assets.explain.surrogate import Effort, fit_surrogate
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.models.sub_model import input_matrix
from stockyard_assets.store.files import write_bytes, write_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.pitches import HABIT_INPUTS, PITCH_FEATURES, STUFF_INPUTS
from stockyard_assets.store.tables.shap import EXPLAINED
from stockyard_assets.store.vocabulary import REGULAR_SEASON

SEASONS_USED = 3
HELD_OUT_ONE_IN = 10
ROWS_TO_MEASURE_ON = 12_000
EFFORT = {
    ("stuff", "plus"): Effort(60_000, 70_000, 400, 0.22, 128),
    ("stuff", "probabilities"): Effort(20_000, 20_000, 90, 0.45, 48),
    ("stuff", "wobacon"): Effort(20_000, 20_000, 100, 0.35, 64),
    ("pitching", "plus"): Effort(200_000, 0, 750, 0.27, 128),
    ("pitching", "probabilities"): Effort(35_000, 0, 90, 0.35, 48),
    ("pitching", "wobacon"): Effort(40_000, 0, 80, 0.35, 64),
}
# A small league has few pitchers to learn from, but a simpler model to imitate.
FULL_EFFORT_PITCHES, LEAST_EFFORT = 600_000, 0.25
VARIED = [c.name for c in (*STUFF_INPUTS, *HABIT_INPUTS) if c.name not in ("same_hand", "lefty")]
VARIATION = 0.45


def fit_surrogates(store: Store, bundle: Bundle) -> None:
    """Once for each bundle. `fidelity.json` is written last, and marks the set as whole."""
    seasons = store.seasons(PITCH_FEATURES)
    seasons = sorted({*seasons[-SEASONS_USED:], *set(bundle.seasons[-1:]) & set(seasons)})
    columns = list(
        dict.fromkeys(["pitcher", "pitch_type", "group", "same_hand", *surrogate_inputs(bundle, "pitching")])
    )
    regular = [("game_type", "==", REGULAR_SEASON)]
    share = np.clip(len(store.read(PITCH_FEATURES, seasons, ["group"], regular)) / FULL_EFFORT_PITCHES, LEAST_EFFORT, 1)
    fidelity: list[dict[str, Any]] = []
    for cell in CELLS:
        in_cell = [*regular, ("group", "==", cell.group), ("same_hand", "==", cell.same_hand)]
        fidelity += _fit_cell(bundle, cell, store.read(PITCH_FEATURES, seasons, columns, in_cell), share)
    write_json(bundle.fidelity_file, fidelity)


def _fit_cell(bundle: Bundle, cell: Cell, pitches: pd.DataFrame, share: float) -> Iterator[dict[str, Any]]:
    grader, random = Grader(bundle.sub_models, bundle.run_values), np.random.default_rng(0)
    pitches = pitches.take(random.permutation(len(pitches)))
    is_held_out = pd.factorize(pitches["pitcher"], sort=True)[0] % HELD_OUT_ONE_IN == 1
    held_out, real = pitches[is_held_out][:ROWS_TO_MEASURE_ON], pitches[~is_held_out]
    efforts = {key: _scaled(effort, share, len(real)) for key, effort in EFFORT.items()}
    invented = _invent(real, max(effort.invented_pitches for effort in efforts.values()), random)
    real = real[: max(effort.pitches for effort in efforts.values())]
    pool = pd.concat([held_out, real, invented], ignore_index=True)
    labelled, first_real, first_invented = grader.explained(pool), len(held_out), len(held_out) + len(real)
    for model in EXPLAINED:
        inputs = input_matrix(pool, tuple(surrogate_inputs(bundle, model)))
        background = inputs[first_real:first_invented][:ROWS_TO_MEASURE_ON]
        for kind, names in TARGETS.items():
            effort, targets = efforts[model, kind], target_values(kind, *labelled[model])
            rows = np.r_[first_real + np.arange(effort.pitches), first_invented + np.arange(effort.invented_pitches)]
            surrogate, predicted = fit_surrogate(inputs[rows], targets[rows], background, inputs[:first_real], effort)
            write_bytes(cell.path(bundle, model, kind), surrogate.to_bytes())
            r2 = 1 - ((targets[:first_real] - predicted) ** 2).mean(axis=0) / targets[:first_real].var(axis=0)
            for name, value in zip(names, r2.tolist(), strict=True):
                measured = {"r2_heldout_pitchers": value, "heldout_pitchers": held_out["pitcher"].nunique()}
                yield {"model": model, "target": name, "group_model": cell.name} | measured


def _scaled(effort: Effort, share: float, available: int) -> Effort:
    """A thin cell makes up its rows with invented pitches."""
    real = min(round(effort.pitches * share), available)
    invented = round((effort.pitches + effort.invented_pitches) * share) - real
    return Effort(real, invented, round(effort.rounds * share**0.7), effort.learning_rate, effort.bins)


def _invent(real: pd.DataFrame, count: int, random: np.random.Generator) -> pd.DataFrame:
    """Real pitches nudged by the difference between two others of their type, for the model to label.

    They stand in for pitchers yet to come, and keep every linear relation among the inputs.
    """
    real = real.sort_values("pitch_type", kind="stable")
    kind, varied = pd.factorize(real["pitch_type"])[0], [name for name in VARIED if name in real]
    chosen, values = random.integers(len(real), size=count), real[varied].to_numpy()
    first, last = (np.searchsorted(kind, kind[chosen], side) for side in ("left", "right"))
    nudge = VARIATION * (values[random.integers(first, last)] - values[random.integers(first, last)])
    return real.take(chosen).assign(**dict(zip(varied, (values[chosen] + nudge).T, strict=True)))
