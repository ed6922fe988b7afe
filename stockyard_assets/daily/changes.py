"""A pitch in its latest outings against its own baseline and its own normal variation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import Groups
from stockyard_assets.store.tables.daily import ESTIMATED_MEANS

BASELINE_OUTINGS, MIN_BASELINE_OUTINGS = 12, 3
# The league's variation counts as this many of his own outings.
PRIOR_OUTINGS = 20
MIN_COMPARISONS_TO_RESCALE = 200
MAD_TO_SD = 1.4826
MIN_PITCHES_FOR_A_NORM = 20
# In outings' worth of evidence.
PRIOR_OF_NO_SHIFT = 0.3
# One or two pitchers who are off their norms say nothing of the park, and a team's own folder often has no more.
PITCHERS_FOR_A_FULL_SHIFT = 5
# In plus points, between pitchers who throw the same type.
PLATOON_GAP_SD = 7.0


@dataclass(frozen=True)
class Noise:
    """Typical spread of a quantity between a pitcher's games, and between pitches within one."""

    game: float
    pitch: float


NOISE = {
    "speed_mph": Noise(game=0.6, pitch=0.9),
    "ride_in": Noise(game=0.9, pitch=1.7),
    "run_in": Noise(game=1.0, pitch=1.9),
    "spin_rpm": Noise(game=35, pitch=85),
    "extension_ft": Noise(game=0.08, pitch=0.14),
    "release_height_ft": Noise(game=0.06, pitch=0.08),
    "arm_angle_deg": Noise(game=1.5, pitch=2.2),
    "stuff_plus": Noise(game=2.5, pitch=4.5),
}


class GameShifts:
    """How far a game's pitchers were from their own norms.

    That is the park's tracking and the weather, which no one pitcher should be blamed for.
    """

    def __init__(self, outings: pd.DataFrame) -> None:
        self._outings, self._pitches = outings, outings["pitches"].to_numpy(float)
        self._same_pitch = Groups(outings["pitcher"], outings["pitch_type"], outings["season"])
        self._same_park = Groups(self._same_pitch.codes, outings["park"])
        self._outing, self._game = Groups(outings["game_pk"], outings["pitcher"]), Groups(outings["game_pk"])
        self._pitches_elsewhere = self._elsewhere(self._pitches)
        self._known = self._pitches * (self._pitches_elsewhere >= MIN_PITCHES_FOR_A_NORM)
        self._known_in_outing = self._outing.total(self._known)

    def of_everyone(self, quantity: str) -> np.ndarray:
        return self._shift(quantity, self._outings[quantity].to_numpy(float), self._game.total)

    def of_the_others(self, quantity: str, values: np.ndarray) -> np.ndarray:
        """For each row, leaving out its own pitcher."""

        def of_others(parts: np.ndarray) -> np.ndarray:
            return self._game.total(parts) - self._outing.total(parts)

        other_pitchers = of_others(self._known / self._known_in_outing.clip(1))
        return (
            self._shift(quantity, values, of_others)
            * ((other_pitchers - 1) / (PITCHERS_FOR_A_FULL_SHIFT - 1)).clip(0, 1) ** 2
        )

    def _shift(self, quantity: str, values: np.ndarray, total: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        noise = NOISE[quantity]
        residual = values - self._elsewhere(self._pitches * values) / self._pitches_elsewhere.clip(1)
        weight = self._known / (noise.game**2 * self._known_in_outing + noise.pitch**2)
        return total(weight * residual) / (total(weight) + PRIOR_OF_NO_SHIFT / noise.game**2)

    def _elsewhere(self, values: np.ndarray) -> np.ndarray:
        """Norms come from other parks, so that a fault at home does not hide in them."""
        return self._same_pitch.total(values) - self._same_park.total(values)


def platoon_gaps(outings: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each row, how much higher that pitch's Stuff+ is against batters of his own hand, and the variance of that.

    It is measured within games, where his stuff is the same for both sides, and shrunk toward the type's own.
    """
    share, gap = outings.reindex(columns=["same_side_share", "platoon_gap"]).to_numpy(float).T
    weight = np.nan_to_num(outings["pitches"].to_numpy() * share * (1 - share)) / NOISE["stuff_plus"].pitch ** 2
    weighted, prior = weight * np.nan_to_num(gap), 1 / PLATOON_GAP_SD**2
    same_type, same_pitch = Groups(outings["pitch_type"]), Groups(outings["pitcher"], outings["pitch_type"])
    league = same_type.total(weighted) / (same_type.total(weight) + prior)
    variance = 1 / (same_pitch.total(weight) + prior)
    return variance * (same_pitch.total(weighted) + prior * league), variance


def is_estimated(outings: pd.DataFrame, quantity: str) -> np.ndarray:
    mark = ESTIMATED_MEANS.get(quantity)
    return outings[mark].eq(True).to_numpy() if mark in outings else np.zeros(len(outings), bool)


class Baselines:
    """Each row's last `recent` outings with that pitch, against the dozen before them."""

    def __init__(self, outings: pd.DataFrame, recent: int) -> None:
        self._outings, self._shifts = outings, GameShifts(outings)
        same_pitch = Groups(outings["pitcher"], outings["pitch_type"]).codes
        self._order = np.lexsort((outings["game_pk"], outings["game_date"], same_pitch))
        self._back, in_order = np.argsort(self._order), same_pitch[self._order]
        first, after = np.searchsorted(in_order, in_order), np.arange(len(outings)) + 1
        recent_from = np.maximum(after - recent, first)
        self._recent = recent_from, after
        self._baseline = np.maximum(recent_from - BASELINE_OUTINGS, first), recent_from

    def compare(self, quantity: str) -> pd.DataFrame:
        """For each row: `now`, `before`, their difference's `error`, `z` and its `freedom`, and the `pitches` of now.

        They are NaN without a baseline. An estimate is no evidence of a change, and is no part of a baseline.
        Stuff+ `before` is what his baseline would have been against the batters' sides of `now`.
        """
        measured = ~is_estimated(self._outings, quantity)[self._order]
        pitches, noise = self._outings["pitches"].to_numpy()[self._order] * measured, NOISE[quantity]
        share, gap, gap_variance = self._sides(quantity)
        raw = self._outings[quantity].to_numpy(float) - (gap * share)[self._back]
        net = (raw - self._shifts.of_the_others(quantity, raw))[self._order]
        value, weight = net - (level := net.mean()), pitches / (noise.game**2 * pitches + noise.pitch**2)
        mass, total, squares = (_sums(weight * value**power, *self._baseline) for power in range(3))
        outings_before = _sums(measured, *self._baseline)
        comparable = measured & (outings_before >= MIN_BASELINE_OUTINGS)
        mass, recent_mass = (np.where(comparable, sums, np.nan) for sums in (mass, _sums(weight, *self._recent)))
        before, now = total / mass, _sums(weight * value, *self._recent) / recent_mass
        error = np.sqrt(1 / mass + 1 / recent_mass)
        # `NOISE` fixes only the proportions. Its size comes from the changes that this league really shows.
        typical = np.abs((now - before) / error)[comparable]
        league = (MAD_TO_SD * np.median(typical)) ** 2 if len(typical) >= MIN_COMPARISONS_TO_RESCALE else 1
        freedom = PRIOR_OUTINGS + outings_before - 1
        error *= np.sqrt((PRIOR_OUTINGS * league + (squares - total * before).clip(0)) / freedom)
        if quantity == "stuff_plus":
            share_now = _sums(weight * share, *self._recent) / recent_mass
            error = np.sqrt(error**2 + gap_variance * (share_now - _sums(weight * share, *self._baseline) / mass) ** 2)
            level = level + gap * share_now
        compared = {
            "before": before + level,
            "now": now + level,
            "error": error,
            "z": (now - before) / error,
            "freedom": freedom,
            "pitches": _sums(pitches, *self._recent),
        }
        return pd.DataFrame({name: row[self._back] for name, row in compared.items()}, self._outings.index, copy=False)

    def _sides(self, quantity: str) -> np.ndarray:
        """The same-side share, the platoon gap and its variance. Only a grade depends on the batter."""
        if quantity != "stuff_plus":
            return np.zeros((3, len(self._outings)))
        share = self._outings.reindex(columns=["same_side_share"]).fillna(0).to_numpy(float)[:, 0]
        return np.stack([share, *platoon_gaps(self._outings)])[:, self._order]


def _sums(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    running = np.append(0, np.cumsum(values))
    return running[ends] - running[starts]
