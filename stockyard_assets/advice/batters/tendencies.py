"""Fitted tendencies, and how they move Pitching's prediction."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.advice.batters.terms import BATTER_STAGES, TERMS, term_matrix
from stockyard_assets.models.stages import STAGES


@dataclass(frozen=True)
class Tendencies:
    batters: np.ndarray
    pitches_seen: np.ndarray
    effects: np.ndarray
    """Log-odds by batter, stage and term."""

    @classmethod
    def from_rows(cls, rows: pd.DataFrame) -> "Tendencies":
        """From one season of `batter_tendencies`."""
        first, effects = rows.drop_duplicates("batter"), rows.reindex(columns=TERMS).to_numpy(np.float32)
        effects = effects.reshape(len(first), len(BATTER_STAGES), len(TERMS))
        return cls(first["batter"].to_numpy(), first["pitches_seen"].to_numpy(), effects)

    def to_rows(self) -> pd.DataFrame:
        index = pd.MultiIndex.from_product([self.batters, BATTER_STAGES], names=["batter", "stage"])
        rows = pd.DataFrame(self.effects.reshape(len(index), -1), index, TERMS)
        rows.insert(0, "pitches_seen", self.pitches_seen.repeat(len(BATTER_STAGES)))
        return rows.reset_index()

    def seen(self, batters: np.ndarray) -> np.ndarray:
        """How many pitches each of these batters is known by."""
        return np.append(self.pitches_seen, 0)[pd.Index(self.batters).get_indexer(batters)]

    def of(self, batter: int) -> np.ndarray:
        """Terms by all of `STAGES`. A batter who is not known is the league's."""
        effects = np.zeros((len(TERMS), len(STAGES)), np.float32)
        effects[:, : len(BATTER_STAGES)] = self.effects[self.batters == batter].sum(axis=0).T
        return effects

    def shifts(self, pitches: pd.DataFrame) -> np.ndarray:
        """What each pitch's batter adds to its margins."""
        terms, shifts = term_matrix(pitches), np.zeros((len(pitches), len(STAGES)), np.float32)
        for batter, rows in pitches.groupby("batter").indices.items():
            shifts[rows] = terms[rows] @ self.of(batter)
        return shifts
