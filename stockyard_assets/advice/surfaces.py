"""What each spot is worth to his own pitches, and what aiming at it is worth, given how he scatters."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.advice.batters.terms import term_matrix
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.baseball import physics
from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.zones import UMPIRED
from stockyard_assets.features.location import zone_geometry
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.stages import margins_of, probabilities
from stockyard_assets.pitches.run_values import COUNTS


def square(steps: np.ndarray) -> np.ndarray:
    """Every pair of these steps, a row each."""
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


# In `zone_x` and `zone_z`. Beyond the last spot, every pitch is a ball.
SPOTS = np.array([spot for spot in square(np.arange(-8, 9) / 3) if np.hypot(*spot) < 2.8])
FEET_A_UNIT = np.array([UMPIRED.called_half_width, (UMPIRED.called_top - UMPIRED.called_bottom) / 2])
ZONE_MIDDLE_FT = (UMPIRED.called_top + UMPIRED.called_bottom) / 2
BALLS, STRIKES = np.divmod(np.arange(COUNTS), 3)
# MLB's spread around a pitcher's usual spot for a pitch, side and count, on each axis.
LEAGUE_SCATTER, PRIOR_PITCHES = 0.82, 30
MIN_PITCHES, MIN_SHARE = 5, 0.03


@dataclass(frozen=True)
class Surface:
    """One pitch type against one side."""

    pitch_type: str
    thrown: pd.DataFrame
    """His pitches of this type to that side."""
    spots: pd.DataFrame
    """His mean pitch in each count, at each of `SPOTS`."""
    margins: np.ndarray
    """Pitching's, for those."""
    prices: np.ndarray
    """By count and outcome."""
    usual_aims: np.ndarray
    """By count."""
    scatter: np.ndarray
    """The covariance of his misses."""

    @cached_property
    def terms(self) -> np.ndarray:
        return term_matrix(self.spots)

    def chances(self, tendencies: np.ndarray | None = None) -> np.ndarray:
        """By count, spot and outcome, against a batter with these tendencies, or the league's."""
        margins = self.margins if tendencies is None else self.margins + self.terms @ tendencies
        return probabilities(margins).reshape(COUNTS, len(SPOTS), -1)

    @cached_property
    def league_chances(self) -> np.ndarray:
        return self.chances()

    def runs_per_100(self, chances: np.ndarray | None = None) -> np.ndarray:
        """By count and spot. By default the chances are those against the league."""
        return 100 * np.einsum("cso,co->cs", self.league_chances if chances is None else chances, self.prices)

    def landing(self, aims: np.ndarray) -> np.ndarray:
        """For each aim, the share of his pitches that would arrive at each spot."""
        misses = SPOTS - aims[..., None, :]
        density = np.exp(-0.5 * ((misses @ np.linalg.inv(self.scatter)) * misses).sum(axis=-1))
        return density / density.sum(axis=-1, keepdims=True)

    @cached_property
    def usual_landing(self) -> np.ndarray:
        return self.landing(self.usual_aims)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many he threw in each count."""
        return np.bincount(count_index(self.thrown), minlength=COUNTS)


def build_surfaces(him: PitcherSeason, same_hand: bool) -> list[Surface]:
    """One for each pitch type that he really throws to this side."""
    faced = him.located[him.located["same_hand"] == same_hand]
    types = {
        code: rows
        for code, rows in faced.groupby("pitch_type")
        if len(rows) >= max(MIN_PITCHES, MIN_SHARE * len(faced))
    }
    if not types:
        return []
    spots = {code: _at_every_spot(rows, faced) for code, rows in types.items()}
    chances = Grader.of(him.bundle).predict(pd.concat(spots, ignore_index=True), "pitching", him.recalibration)[0]
    margins = margins_of(chances).reshape(len(types), COUNTS * len(SPOTS), -1)
    fits = {code: _usual_aims(rows) for code, rows in types.items()}
    squares = sum(np.trace(products) / 2 for _, products in fits.values())
    pooled = (squares + PRIOR_PITCHES * LEAGUE_SCATTER**2) / (
        sum(len(rows) - 1 for rows in types.values()) + PRIOR_PITCHES
    )
    surfaces = []
    for (code, rows), own in zip(types.items(), margins, strict=True):
        aims, products = fits[code]
        scatter = (products + PRIOR_PITCHES * pooled * np.eye(2)) / (len(rows) - 1 + PRIOR_PITCHES)
        surfaces.append(Surface(code, rows, spots[code], own, him.bundle.run_values.by_count, aims, scatter))
    return surfaces


def _usual_aims(pitches: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """His mean spot in each count, by ridge regression on the count; and the cross products of his misses."""
    by_count, count = np.column_stack([BALLS, STRIKES, STRIKES == 2]), count_index(pitches)
    by_count, spots = by_count - by_count[count].mean(axis=0), pitches[["zone_x", "zone_z"]].to_numpy(float).clip(-3, 3)
    inputs, mean = by_count[count], spots.mean(axis=0)
    aims = mean + by_count @ np.linalg.solve(inputs.T @ inputs + PRIOR_PITCHES * np.eye(3), inputs.T @ (spots - mean))
    misses = spots - aims[count]
    return aims, misses.T @ misses


def _at_every_spot(pitches: pd.DataFrame, all_types: pd.DataFrame) -> pd.DataFrame:
    """The pitch before it is unknown, and is taken to be an average one of his."""
    count, spots = np.arange(COUNTS).repeat(len(SPOTS)), np.tile(SPOTS, (COUNTS, 1))
    numbers = pitches.select_dtypes("floating")
    mean = dict(zip(numbers.columns, numbers.to_numpy(float).mean(axis=0).astype(np.float32), strict=True))
    follows, before = count > 0, all_types[["zone_x", "zone_z"]].to_numpy()
    later = pitches[pitches["pitches_seen"] > 0]
    usual = (later if len(later) else pitches)[["repeat", "speed_change_mph", "tunnel_in"]].mean()
    step, own_step = spots - before.mean(axis=0), pitches[["zone_x", "zone_z"]].to_numpy() - before.mean(axis=0)
    apart, usually_apart = (np.sqrt((each**2).sum(axis=1) + before.var(axis=0).sum()) for each in (step, own_step))
    situation = {
        "balls": BALLS[count],
        "strikes": STRIKES[count],
        "outs": 1,
        "pitches_seen": (BALLS + STRIKES)[count],
        "repeat": follows * usual["repeat"],
        "speed_change_mph": follows * usual["speed_change_mph"],
        "zone_x_change": follows * step[:, 0],
        "zone_z_change": follows * step[:, 1],
        "tunnel_in": follows * usual["tunnel_in"] * apart / usually_apart.mean(),
    }
    columns = mean | arriving_at(mean, spots) | situation
    values = np.array(np.broadcast_arrays(*columns.values()), np.float32)
    return pd.DataFrame(values.T, columns=list(columns), copy=False).assign(group=int(pitches["group"].iloc[0]))


def arriving_at(pitches: Mapping[str, Any], spots: np.ndarray) -> dict[str, np.ndarray]:
    """The inputs that would change if the same pitches arrived at these spots."""
    x, z = spots.T
    away, up = x - pitches["zone_x"], z - pitches["zone_z"]
    distance = physics.flight_feet(pitches["extension_ft"])

    def turned(angle: str, feet: np.ndarray) -> np.ndarray:
        return np.degrees(np.arctan(np.tan(np.radians(pitches[angle])) + feet / distance))

    return {
        "zone_x": x,
        "zone_z": z,
        "height_ft": pitches["height_ft"] + up * FEET_A_UNIT[1],
        **zone_geometry(x, z),
        "descent_deg": turned("descent_deg", up * FEET_A_UNIT[1]),
        "crossfire_deg": turned("crossfire_deg", away * FEET_A_UNIT[0]),
        "apparent_x": pitches["apparent_x"] + away,
        "apparent_z": pitches["apparent_z"] + up,
    }
