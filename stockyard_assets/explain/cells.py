"""How explanation is divided: a surrogate for each model, pitch group, matchup and kind of target."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import OUTCOMES, PITCH_GROUPS
from stockyard_assets.grades.by_outcome import wobacon
from stockyard_assets.models.bundle import Bundle

PROBABILITY_TARGETS = [f"p_{outcome}" for outcome in OUTCOMES]
# One surrogate each. `plus` is imitated as run value, and scaled afterwards.
TARGETS = {"plus": ["plus"], "probabilities": PROBABILITY_TARGETS, "wobacon": ["wobacon"]}


@dataclass(frozen=True)
class Cell:
    group: int
    same_hand: int

    @property
    def name(self) -> str:
        return f"{PITCH_GROUPS[self.group]}_{'same' if self.same_hand else 'opposite'}_hand"

    def rows(self, pitches: pd.DataFrame) -> np.ndarray:
        return np.flatnonzero((pitches["group"] == self.group) & (pitches["same_hand"] == self.same_hand))

    def path(self, bundle: Bundle, model: str, kind: str) -> Path:
        return bundle.surrogates / f"{model}_{self.name}_{kind}.npz"


CELLS = [Cell(group, same_hand) for group in range(len(PITCH_GROUPS)) for same_hand in (1, 0)]


def surrogate_inputs(bundle: Bundle, model: str) -> list[str]:
    """All that the grade depends on, less the matchup, which the cell fixes."""
    recipe = bundle.card["plan"]["recipe"]
    names = [*recipe["stuff"]["features"]]
    if model == "pitching":
        names += [*recipe["pitching"]["features"], "balls", "strikes"]
    return [name for name in dict.fromkeys(names) if name != "same_hand"]


def target_values(kind: str, probabilities: np.ndarray, run_value: np.ndarray) -> np.ndarray:
    """A column for each of the kind's targets."""
    if kind == "probabilities":
        return probabilities
    return (run_value if kind == "plus" else wobacon(probabilities))[:, None]
