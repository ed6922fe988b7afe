"""Where plate appearances are missing from stored games. Pitches must be in the order thrown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import OUTS_OF_EVENT
from stockyard_assets.baseball.rates import BATTERS_AN_INNING
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.compute.groups import Groups, lookup, starts_of_runs

HOLE_COLUMNS = [
    *("season", "league", "game_pk", "at_bat_number", "pitch_number", "inning", "top_of_inning", "outs", "bases"),
    *("bat_score", "fld_score", "post_bat_score", "event"),
]
LOADED = 7
REGULATION_INNINGS, OFFICIAL_INNINGS = 9, 5
# MLB's doubleheaders were of seven innings in 2020 and 2021, as other leagues' still are, with their mercy rules.
SHORT_GAME_INNINGS = 7
# In whole seasons, about one plate appearance in 400 has no pitch. Well beyond that, such gaps are holes like the rest.
MOST_WITHOUT_A_PITCH, ALWAYS_ALLOWED = 0.01, 2
# Older downloads skip the numbers of automatic balls and strikes. No whole game of 2023-24 has more such faults.
MOST_FAULTS_IN_A_WHOLE_GAME = 8


@dataclass(frozen=True)
class Holes:
    """One value a pitch."""

    before: np.ndarray
    """Plate appearances missing before this pitch, which is the first stored of its game."""
    after: np.ndarray
    """Those missing between this pitch and the next, or the end of the game."""
    broken: np.ndarray
    """Whether this is the last stored pitch of a plate appearance that lacks others."""
    unlisted_walk: np.ndarray
    """Whether an intentional walk came next. Older downloads leave them out, since no pitch is thrown."""
    outs_on_play: np.ndarray

    @classmethod
    def of(cls, pitches: pd.DataFrame) -> "Holes":
        game, at_bat, inning, top = (
            pitches[name].to_numpy() for name in ("game_pk", "at_bat_number", "inning", "top_of_inning")
        )
        # Where no source says who is on base, anyone may be.
        outs, bases = pitches["outs"].fillna(0).to_numpy(), pitches["bases"].fillna(LOADED).to_numpy()
        new_game, new_appearance = starts_of_runs(game), starts_of_runs(game, at_bat)
        ends_game, ends_half = np.roll(new_game, -1), np.roll(starts_of_runs(game, inning, top), -1)
        outs_on_play = lookup(pitches["event"], OUTS_OF_EVENT, 0)
        outs_after, next_outs, next_bases = outs + outs_on_play, np.roll(outs, -1), np.roll(bases, -1)
        # A runner can make the third out before the next batter sees a pitch.
        runner_may_end_it = (outs_after >= 1) & ((bases > 0) | (outs_on_play == 0))
        skipped = np.where(ends_game, 0, np.roll(at_bat, -1) - at_bat - 1).clip(0)
        fits_a_walk = (
            np.where(ends_half, next_outs == 0, next_outs <= outs_after + 1) & (next_bases % 2 == 1) & (next_bases > 1)
        )
        walk = (skipped == 1) & fits_a_walk & ~(pitches["event"] == "intent_walk").any()
        pickoff = (skipped == 1) & ends_half & runner_may_end_it & (next_outs == 0) & ~walk
        left_in_game, called_early = _left_in_game(pitches, ends_game, (outs_after >= 3) | runner_may_end_it)
        before, after = np.where(new_game, at_bat - 1, 0).clip(0), skipped + left_in_game
        mostly_whole = before.sum() + after.sum() <= MOST_WITHOUT_A_PITCH * new_appearance.sum() + ALWAYS_ALLOWED
        after = np.where(mostly_whole & (walk | pickoff | called_early), 0, after)
        return cls(before, after, _broken(pitches, new_appearance), walk & mostly_whole, outs_on_play)


def _left_in_game(
    pitches: pd.DataFrame, ends_game: np.ndarray, may_end_half: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """On each game's last pitch: about how many batters were still to come, and whether rain may have ended it."""
    inning, top = pitches["inning"].to_numpy(), pitches["top_of_inning"].to_numpy()
    lead = (pitches["post_bat_score"] - pitches["fld_score"]).to_numpy()
    # A run can also score between pitches, on a balk or a wild throw.
    walk_off = ~top & ((lead > 0) | ((lead == 0) & (pitches["bases"].fillna(LOADED).to_numpy() >= 4)))
    decided = walk_off | (may_end_half & (lead < 0))
    may_be_short = (pitches["season"].isin([2020, 2021]) | (pitches["league"] != MLB)).to_numpy()
    is_last_inning = inning >= np.where(may_be_short, SHORT_GAME_INNINGS, REGULATION_INNINGS)
    half_innings_left = 2 * (REGULATION_INNINGS - inning) + top - 0.5
    left = np.rint(BATTERS_AN_INNING * half_innings_left).clip(1).astype(int)
    called_early = ends_game & (inning >= OFFICIAL_INNINGS) & ~is_last_inning & may_end_half & (lead != 0)
    return np.where(ends_game & ~(decided & is_last_inning), left, 0), called_early


def _broken(pitches: pd.DataFrame, new_appearance: np.ndarray) -> np.ndarray:
    last = np.roll(new_appearance, -1)
    sizes = np.diff(np.flatnonzero(last), prepend=-1)
    faulty = np.zeros(len(pitches), bool)
    faulty[last] = (pitches["pitch_number"].to_numpy()[last] > sizes) | pitches["event"].isna().to_numpy()[last]
    return faulty & (Groups(pitches["game_pk"]).total(faulty) > MOST_FAULTS_IN_A_WHOLE_GAME)
