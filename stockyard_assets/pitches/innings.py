"""The state of the game around each pitch. Pitches must be in the order thrown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import starts_of_runs
from stockyard_assets.pitches.holes import Holes

INNING_OVER = 24


@dataclass(frozen=True)
class Flow:
    """A base-out state is 8 x outs + occupied bases as bits."""

    state: np.ndarray
    next_state: np.ndarray
    runs: np.ndarray
    """Scored between this pitch and the next, on a steal or a balk too. Before a hole, only those of its own play."""
    outs: np.ndarray
    """Made between this pitch and the next, likewise."""
    runs_to_come: np.ndarray
    """From this pitch to the end of the half-inning. The score gives them even where plays are missing."""
    half_inning: np.ndarray
    appearance: np.ndarray
    ends_appearance: np.ndarray
    next_is_known: np.ndarray
    """False where the next stored pitch does not show what this play left, as in one pitcher's file."""
    holes: Holes

    @classmethod
    def of(cls, pitches: pd.DataFrame) -> "Flow":
        game, at_bat, holes = pitches["game_pk"].to_numpy(), pitches["at_bat_number"].to_numpy(), Holes.of(pitches)
        bottom, inning = ~pitches["top_of_inning"].to_numpy(), pitches["inning"].to_numpy()
        new_half, new_appearance = starts_of_runs(game, inning, bottom), starts_of_runs(game, at_bat)
        ends_half, ends_game = np.roll(new_half, -1), np.roll(starts_of_runs(game), -1)
        outs = pitches["outs"].fillna(0).to_numpy().clip(0, 2).astype(int)
        state, half_inning = 8 * outs + pitches["bases"].fillna(0).to_numpy(int), np.cumsum(new_half) - 1
        score, score_after, other_score = (
            pitches[name].to_numpy() for name in ("bat_score", "post_bat_score", "fld_score")
        )
        walk_off = ends_game & bottom & (score_after > other_score) & (score_after > score)
        outs_after = np.where(ends_half, np.where(walk_off, outs, 3), np.roll(outs, -1))
        before_a_hole = (holes.after > 0) | holes.broken
        sides_change = ~ends_game & (np.roll(2 * inning + bottom, -1) - (2 * inning + bottom) == 1)
        final_score = np.where(sides_change, np.roll(other_score, -1), score_after)[ends_half][half_inning]
        return cls(
            state=state,
            next_state=np.where(ends_half, INNING_OVER, np.roll(state, -1)),
            runs=(np.where(ends_half | before_a_hole, score_after, np.roll(score, -1)) - score).clip(0),
            outs=np.where(before_a_hole, holes.outs_on_play, outs_after - outs).clip(0),
            runs_to_come=(final_score - score).clip(0),
            half_inning=half_inning,
            appearance=np.cumsum(new_appearance) - 1,
            ends_appearance=np.roll(new_appearance, -1),
            next_is_known=~walk_off & ~before_a_hole & ~holes.unlisted_walk,
            holes=holes,
        )
