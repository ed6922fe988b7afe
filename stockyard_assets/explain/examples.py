"""The pitches that a surrogate learns from: real ones, and invented ones that the model labels too."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.explain.cells import surrogate_inputs
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.models.sub_model import input_matrix
from stockyard_assets.store.tables.features import HABIT_INPUTS, STUFF_INPUTS

HELD_OUT_ONE_IN = 10
ROWS_TO_MEASURE_ON = 12_000
LEAST_INVENTED = {"stuff": 0.7, "pitching": 0.1}
# A knuckleballer or a submariner is never held out: with no one like him to learn from, he would be explained badly.
IRREPLACEABLE_SHARE, IRREPLACEABLE_Z = 0.25, 3.5
OUTLINE = ("speed_mph", "ride_in", "run_in", "release_height_ft", "arm_angle_deg", "fastball_speed_mph")
VARIED = [c.name for c in (*STUFF_INPUTS, *HABIT_INPUTS) if c.name not in ("same_hand", "lefty")]
# An invented pitch moves by this share of the gap between two real ones.
NUDGE_SHARE = 0.55


@dataclass(frozen=True)
class Examples:
    """One model's inputs and outputs in one cell, and which rows serve which purpose."""

    inputs: np.ndarray
    probabilities: np.ndarray
    run_value: np.ndarray
    to_learn_from: np.ndarray
    """In random order."""
    background: np.ndarray
    held_out: np.ndarray
    held_out_pitchers: int
    real: slice


def gather_examples(
    bundle: Bundle, model: str, pitches: pd.DataFrame, is_held_out: np.ndarray, size: int, random: np.random.Generator
) -> Examples:
    """`size` rows to learn from. `pitches` must be in random order."""
    kept, held_out = np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)[:ROWS_TO_MEASURE_ON]
    taken = kept[: round(size * (1 - LEAST_INVENTED[model]))]
    # Stuff needs few real pitches, and labelling them is much of the cost.
    real = pitches if model == "pitching" else pitches[: max([*taken[-1:], *held_out[-1:]]) + 1]
    parts = real, _invent(pitches, kept[:size], size - len(taken), random)
    inputs = np.concatenate([input_matrix(part, tuple(surrogate_inputs(bundle, model))) for part in parts])
    predictions = [Grader.of(bundle).predict(part, model) for part in parts]
    probabilities, run_value = map(np.concatenate, zip(*predictions, strict=True))
    return Examples(
        inputs,
        probabilities,
        run_value,
        to_learn_from=random.permutation(np.r_[taken, len(real) : len(inputs)]),
        background=taken[:ROWS_TO_MEASURE_ON],
        held_out=held_out,
        held_out_pitchers=pitches["pitcher"].iloc[held_out].nunique(),
        real=slice(len(real)),
    )


def hold_out_pitchers(pitches: pd.DataFrame) -> np.ndarray:
    shares = pitches.groupby("pitch_type")["pitcher"].value_counts(normalize=True).reset_index()
    shapes = pitches.groupby("pitcher")[[name for name in OUTLINE if name in pitches]].mean()
    unusual = ((shapes - shapes.mean()).abs() > IRREPLACEABLE_Z * shapes.std()).any(axis=1)
    irreplaceable = [*shares.loc[shares["proportion"] > IRREPLACEABLE_SHARE, "pitcher"], *shapes.index[unusual]]
    return ((pitches["pitcher"] % HELD_OUT_ONE_IN == 1) & ~pitches["pitcher"].isin(irreplaceable)).to_numpy()


def _invent(pitches: pd.DataFrame, rows: np.ndarray, count: int, random: np.random.Generator) -> pd.DataFrame:
    """Pitches from among `rows`, each nudged by the difference between two others of its type.

    They stand in for pitchers yet to come, and keep every linear relation among the inputs.
    """
    kind = pd.factorize(pitches["pitch_type"], sort=True)[0]
    rows = rows[np.argsort(kind[rows], kind="stable")]
    chosen = rows[random.integers(len(rows), size=count)]
    first, last = (np.searchsorted(kind[rows], kind[chosen], side) for side in ("left", "right"))
    one, other = (rows[random.integers(first, last)] for _ in range(2))
    varied = {name: pitches[name].to_numpy() for name in VARIED if name in pitches}
    nudged = {name: values[chosen] + NUDGE_SHARE * (values[one] - values[other]) for name, values in varied.items()}
    return pitches.drop(columns=list(varied)).take(chosen).assign(**nudged)
