"""The state of the game around each raw row. Rows must be in the order thrown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

INNING_OVER = 24


def starts_of_runs(*keys: np.ndarray) -> np.ndarray:
    """True where any key differs from the row before."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


@dataclass(frozen=True)
class Flow:
    """A base-out state is 8 x outs + occupied bases as bits."""

    state: np.ndarray
    next_state: np.ndarray
    runs: np.ndarray
    """Scored between this pitch and the next, on a steal or a balk too."""
    outs: np.ndarray
    """Made between this pitch and the next."""
    half_inning: np.ndarray
    appearance: np.ndarray
    ends_appearance: np.ndarray
    next_is_known: np.ndarray
    """False where the file skips ahead, as one pitcher's or one batter's does."""

    @classmethod
    def of(cls, raw: pd.DataFrame) -> "Flow":
        game, at_bat = raw["game_pk"].to_numpy(), raw["at_bat_number"].to_numpy()
        bottom = (raw["inning_topbot"] != "Top").to_numpy()
        new_half = starts_of_runs(game, raw["inning"].to_numpy(), bottom)
        new_appearance = starts_of_runs(game, at_bat)
        ends_half, ends_game = np.roll(new_half, -1), np.roll(starts_of_runs(game), -1)
        outs = raw["outs_when_up"].to_numpy().clip(0, 2).astype(int)
        state = 8 * outs + sum(raw[f"on_{base + 1}b"].notna().to_numpy() << base for base in range(3))
        score, score_after = raw["bat_score"].to_numpy(), raw["post_bat_score"].to_numpy()
        walk_off = ends_game & bottom & (score_after > raw["fld_score"].to_numpy()) & (score_after > score)
        outs_after = np.where(ends_half, np.where(walk_off, outs, 3), np.roll(outs, -1))
        return cls(
            state=state,
            next_state=np.where(ends_half, INNING_OVER, np.roll(state, -1)),
            runs=(np.where(ends_half, score_after, np.roll(score, -1)) - score).clip(0),
            outs=(outs_after - outs).clip(0),
            half_inning=np.cumsum(new_half) - 1,
            appearance=np.cumsum(new_appearance) - 1,
            ends_appearance=np.roll(new_appearance, -1),
            next_is_known=~walk_off & (ends_half | (np.roll(at_bat, -1) - at_bat <= 1)),
        )
