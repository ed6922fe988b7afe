"""A pitch in its latest outings against its own baseline and its own normal variation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.pitches.groups import Groups

BASELINE_OUTINGS, MIN_BASELINE_OUTINGS = 12, 3
# The league's variation counts as this many of his own outings.
PRIOR_OUTINGS = 20
MIN_COMPARISONS_TO_RESCALE = 200
MAD_TO_SD = 1.4826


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


def game_shifts(outings: pd.DataFrame, quantity: str) -> tuple[np.ndarray, np.ndarray]:
    """For each row, how far the game's other pitchers were from their own norms; and the same for all of them.

    That is the park's tracking and the weather, which no one pitcher should be blamed for.
    """
    noise, values, pitches = NOISE[quantity], outings[quantity].to_numpy(float), outings["pitches"].to_numpy(float)
    same_pitch = Groups(outings["pitcher"], outings["pitch_type"], outings["season"])
    # Norms come from other parks, so that a fault at home does not hide in them.
    here = Groups(same_pitch.codes, outings["park"])
    elsewhere = same_pitch.total(pitches) - here.total(pitches)
    residual = values - (same_pitch.total(pitches * values) - here.total(pitches * values)) / elsewhere.clip(1)
    outing, game = Groups(outings["game_pk"], outings["pitcher"]), Groups(outings["game_pk"])
    known = pitches * (elsewhere >= 20)
    weight = known / (noise.game**2 * outing.total(known) + noise.pitch**2)
    total, mass, faint = game.total(weight * residual), game.total(weight), 0.3 / noise.game**2
    others = (total - outing.total(weight * residual)) / (mass - outing.total(weight) + faint)
    return others, total / (mass + faint)


def compare_with_baseline(outings: pd.DataFrame, quantity: str, recent: int) -> pd.DataFrame:
    """For each row: `now` (its last `recent` outings), `before`, `z` and its `freedom`. NaN without a baseline."""
    net = outings.assign(value=outings[quantity] - game_shifts(outings, quantity)[0])
    rows = net.sort_values(["pitcher", "pitch_type", "game_date", "game_pk"])
    earlier, position = rows.groupby(["pitcher", "pitch_type"]).cumcount().to_numpy(), np.arange(len(rows))

    def over(values: np.ndarray, skip: int, count: int) -> np.ndarray:
        running, first = np.append(0, np.cumsum(values)), position - earlier
        end = np.maximum(position + 1 - skip, first)
        return running[end] - running[np.maximum(end - count, first)]

    noise, value = NOISE[quantity], rows["value"].to_numpy() - rows["value"].mean()
    weight = 1 / (noise.game**2 + noise.pitch**2 / rows["pitches"].to_numpy())
    outings_before, mass, total, squares = (
        over(part, recent, BASELINE_OUTINGS) for part in (np.ones(len(rows)), weight, weight * value, weight * value**2)
    )
    mass = np.where(outings_before >= MIN_BASELINE_OUTINGS, mass, np.nan)
    before, now = total / mass, over(weight * value, 0, recent) / over(weight, 0, recent)
    error = np.sqrt(1 / mass + 1 / over(weight, 0, recent))
    # `NOISE` fixes only the proportions. Its size comes from the changes that this league really shows.
    typical = np.abs((now - before) / error)[~np.isnan(mass)]
    league = (MAD_TO_SD * np.median(typical)) ** 2 if len(typical) >= MIN_COMPARISONS_TO_RESCALE else 1
    freedom = PRIOR_OUTINGS + outings_before - 1
    own = (PRIOR_OUTINGS * league + (squares - total * before).clip(0)) / freedom
    compared = {"before": before, "now": now, "error": error * np.sqrt(own), "freedom": freedom}
    compared = pd.DataFrame(compared, index=rows.index).loc[outings.index]
    level = rows["value"].mean()
    return compared.assign(
        z=(compared["now"] - compared["before"]) / compared["error"],
        before=compared["before"] + level,
        now=compared["now"] + level,
    )
