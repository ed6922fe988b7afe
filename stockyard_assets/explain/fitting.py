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
from stockyard_assets.store.memory import release_memory
from stockyard_assets.store.tables.pitches import HABIT_INPUTS, PITCH_FEATURES, STUFF_INPUTS
from stockyard_assets.store.tables.shap import EXPLAINED
from stockyard_assets.store.threads import in_parallel
from stockyard_assets.store.vocabulary import REGULAR_SEASON

SEASONS_USED, MOST_PITCHES = 2, 420_000
HELD_OUT_ONE_IN = 10
ROWS_TO_MEASURE_ON = 12_000
EFFORT = {
    ("stuff", "plus"): Effort(200_000, 60_000, 280, 0.2, 128),
    ("stuff", "probabilities"): Effort(180_000, 30_000, 120, 0.3, 64),
    ("stuff", "wobacon"): Effort(100_000, 20_000, 70, 0.35, 64),
    ("pitching", "plus"): Effort(340_000, 100_000, 660, 0.14, 128),
    ("pitching", "probabilities"): Effort(100_000, 25_000, 55, 0.3, 48),
    ("pitching", "wobacon"): Effort(60_000, 20_000, 40, 0.35, 64),
}
LEAST_INVENTED = {"stuff": 0.7, "pitching": 0.1}
# A knuckleballer or a submariner is never held out: with no one like him to learn from, he would be explained badly.
IRREPLACEABLE_SHARE, IRREPLACEABLE_Z = 0.25, 3.5
OUTLINE = ("speed_mph", "ride_in", "run_in", "release_height_ft", "arm_angle_deg", "fastball_speed_mph")
# A small league has few pitchers to learn from, but a simpler model to imitate.
FULL_EFFORT_PITCHES, LEAST_EFFORT = 600_000, 0.25
VARIED = [c.name for c in (*STUFF_INPUTS, *HABIT_INPUTS) if c.name not in ("same_hand", "lefty")]
VARIATION = 0.55


def fit_surrogates(store: Store, bundle: Bundle) -> None:
    """Once for each bundle. `fidelity.json` is written last, and marks the set as whole."""
    seasons = store.seasons(PITCH_FEATURES)
    seasons = sorted({*seasons[-SEASONS_USED:], *set(bundle.seasons[-1:]) & set(seasons)})
    columns = list(
        dict.fromkeys(["pitcher", "pitch_type", "group", "same_hand", *surrogate_inputs(bundle, "pitching")])
    )
    regular = [("game_type", "==", REGULAR_SEASON)]
    share = np.clip(len(store.read(PITCH_FEATURES, seasons, ["group"], regular)) / FULL_EFFORT_PITCHES, LEAST_EFFORT, 1)

    def fit(cell: Cell) -> list[dict[str, Any]]:
        in_cell = [*regular, ("group", "==", cell.group), ("same_hand", "==", cell.same_hand)]
        return list(_fit_cell(bundle, grader, cell, store.read(PITCH_FEATURES, seasons, columns, in_cell), share))

    grader = Grader.of(bundle)
    write_json(bundle.fidelity_file, [row for rows in in_parallel(fit, CELLS) for row in rows])


def _fit_cell(
    bundle: Bundle, grader: Grader, cell: Cell, pitches: pd.DataFrame, share: float
) -> Iterator[dict[str, Any]]:
    random = np.random.default_rng(0)
    pitches = pitches.take(random.permutation(len(pitches))[:MOST_PITCHES])
    is_held_out = _held_out(pitches)
    kept, unseen = np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)[:ROWS_TO_MEASURE_ON]
    for model in EXPLAINED:
        efforts = {kind: _scaled(EFFORT[model, kind], share) for kind in TARGETS}
        size = efforts["plus"].pitches
        taken = kept[: round(size * (1 - LEAST_INVENTED[model]))]
        # Stuff needs few real pitches, and labelling them is much of the cost.
        real = pitches if model == "pitching" else pitches[: max([*taken[-1:], *unseen[-1:]]) + 1]
        parts = (real, _invent(pitches.take(kept[:size]), size - len(taken), random))
        inputs = np.concatenate([input_matrix(part, tuple(surrogate_inputs(bundle, model))) for part in parts])
        labelled = [np.concatenate(both) for both in zip(*(grader.predict(p, model) for p in parts), strict=True)]
        pool, real_rows = random.permutation(np.r_[taken, len(real) : len(inputs)]), slice(len(real))
        del parts, real
        release_memory()
        for kind, effort in efforts.items():
            targets, rows = target_values(kind, *labelled), pool[: effort.pitches]
            surrogate = fit_surrogate(inputs[rows], targets[rows], inputs[taken[:ROWS_TO_MEASURE_ON]], effort)
            errors = targets[unseen] - surrogate.predict(inputs[unseen])
            r2 = 1 - (errors**2).mean(axis=0) / targets[unseen].var(axis=0)
            for name, value in zip(TARGETS[kind], r2.tolist(), strict=True):
                measured = {"r2_heldout_pitchers": value, "heldout_pitchers": pitches["pitcher"].iloc[unseen].nunique()}
                yield {"model": model, "target": name, "group_model": cell.name} | measured
            # Once it is measured, the surrogate with the largest residuals learns from the held-out pitchers too.
            if (model, kind) == ("pitching", "plus"):
                surrogate = surrogate.refitted(inputs[real_rows], targets[real_rows])
            write_bytes(cell.path(bundle, model, kind), surrogate.to_bytes())


def _held_out(pitches: pd.DataFrame) -> np.ndarray:
    shares = pitches.groupby("pitch_type")["pitcher"].value_counts(normalize=True).reset_index()
    shapes = pitches.groupby("pitcher")[[name for name in OUTLINE if name in pitches]].mean()
    unusual = ((shapes - shapes.mean()).abs() > IRREPLACEABLE_Z * shapes.std()).any(axis=1)
    irreplaceable = [*shares.loc[shares["proportion"] > IRREPLACEABLE_SHARE, "pitcher"], *shapes.index[unusual]]
    return ((pitches["pitcher"] % HELD_OUT_ONE_IN == 1) & ~pitches["pitcher"].isin(irreplaceable)).to_numpy()


def _scaled(effort: Effort, share: float) -> Effort:
    pitches, to_grow_on = (round(count * share) for count in (effort.pitches, effort.pitches_to_grow_on))
    return Effort(pitches, to_grow_on, round(effort.rounds * share**0.7), effort.learning_rate, effort.bins)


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
