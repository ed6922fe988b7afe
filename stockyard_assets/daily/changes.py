"""A pitch in its latest outings against its own baseline and its own normal variation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import Groups

BASELINE_OUTINGS, MIN_BASELINE_OUTINGS = 12, 3
# The league's variation counts as this many of his own outings.
PRIOR_OUTINGS = 20
MIN_COMPARISONS_TO_RESCALE = 200
MAD_TO_SD = 1.4826
MIN_PITCHES_FOR_A_NORM = 20
# In outings' worth of evidence.
PRIOR_OF_NO_SHIFT = 0.3


@dataclass(frozen=True)
class Noise:
    """Typical spread of a quantity between a pitcher's games, and between pitches within one."""

    game: float
    pitch: float


NOISE = {
    "speed_mph": Noise(0.6, 0.9),
    "ride_in": Noise(0.9, 1.7),
    "run_in": Noise(1.0, 1.9),
    "spin_rpm": Noise(35, 85),
    "extension_ft": Noise(0.08, 0.14),
    "release_height_ft": Noise(0.06, 0.08),
    "arm_angle_deg": Noise(1.5, 2.2),
    "stuff_plus": Noise(2.5, 4.5),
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
        return self._shift(quantity, self._game.total)

    def of_the_others(self, quantity: str) -> np.ndarray:
        """For each row, leaving out its own pitcher."""
        return self._shift(quantity, lambda values: self._game.total(values) - self._outing.total(values))

    def _shift(self, quantity: str, total: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        noise, values = NOISE[quantity], self._outings[quantity].to_numpy(float)
        residual = values - self._elsewhere(self._pitches * values) / self._pitches_elsewhere.clip(1)
        weight = self._known / (noise.game**2 * self._known_in_outing + noise.pitch**2)
        return total(weight * residual) / (total(weight) + PRIOR_OF_NO_SHIFT / noise.game**2)

    def _elsewhere(self, values: np.ndarray) -> np.ndarray:
        """Norms come from other parks, so that a fault at home does not hide in them."""
        return self._same_pitch.total(values) - self._same_park.total(values)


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
        """For each row: `now`, `before`, their difference's `error`, `z` and its `freedom`. NaN without a baseline."""
        net = (self._outings[quantity].to_numpy(float) - self._shifts.of_the_others(quantity))[self._order]
        noise, level = NOISE[quantity], net.mean()
        value = net - level
        weight = 1 / (noise.game**2 + noise.pitch**2 / self._outings["pitches"].to_numpy()[self._order])
        mass, total, squares = (_sums(weight * value**power, *self._baseline) for power in range(3))
        outings_before, recent_mass = self._baseline[1] - self._baseline[0], _sums(weight, *self._recent)
        mass = np.where(outings_before >= MIN_BASELINE_OUTINGS, mass, np.nan)
        before, now = total / mass, _sums(weight * value, *self._recent) / recent_mass
        error = np.sqrt(1 / mass + 1 / recent_mass)
        # `NOISE` fixes only the proportions. Its size comes from the changes that this league really shows.
        typical = np.abs((now - before) / error)[~np.isnan(mass)]
        league = (MAD_TO_SD * np.median(typical)) ** 2 if len(typical) >= MIN_COMPARISONS_TO_RESCALE else 1
        freedom = PRIOR_OUTINGS + outings_before - 1
        error *= np.sqrt((PRIOR_OUTINGS * league + (squares - total * before).clip(0)) / freedom)
        compared = {"before": before + level, "now": now + level, "error": error, "z": (now - before) / error}
        columns = {name: values[self._back] for name, values in (compared | {"freedom": freedom}).items()}
        return pd.DataFrame(columns, self._outings.index, copy=False)


def _sums(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    running = np.append(0, np.cumsum(values))
    return running[ends] - running[starts]
