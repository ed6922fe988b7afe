"""The plus scale, the one place where the sign of a run value flips."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.pitches.coverage import is_cross_section
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.store.tables.grades import OUTING_KEY, RUN_VALUE_NAMES

PITCHER_LEVEL, PITCH_TYPE_LEVEL = "pitcher_season", "pitcher_season_pitch_type"
LEVELS = {PITCHER_LEVEL: ["season", "pitcher"], PITCH_TYPE_LEVEL: ["season", "pitcher", "pitch_type"]}
SPREAD_COLUMNS = ["game_pk", *LEVELS[PITCH_TYPE_LEVEL], *RUN_VALUE_NAMES]
MIN_UNIT_PITCHES = 100
MIN_PITCHES_FOR_OWN_MEAN = 50_000


@dataclass(frozen=True)
class Scale:
    mean: float
    sd: float
    pitch_sd: float
    game_sd: float
    points_per_sd: float

    @property
    def points_per_run(self) -> float:
        """Negative, since fewer runs make a higher grade."""
        return -self.points_per_sd / self.sd

    def plus(self, run_value: Any) -> Any:
        return 100 + self.points_per_run * (run_value - self.mean)


def scale_of(constants: pd.DataFrame, level: str, grade: str) -> Scale:
    """From one season's rows of `plus_scale_constants`."""
    row = constants[(constants["level"] == level) & (constants["grade"] == grade)].iloc[0]
    return Scale(row["mean"], row["sd"], row["pitch_sd"], row["game_sd"], row["points_per_sd"])


def outing_run_values(pitch_grades: pd.DataFrame) -> pd.DataFrame:
    outings = pitch_grades.groupby(list(OUTING_KEY), dropna=False)
    facts = outings[["season", "game_date", "game_type", "team"]].first()
    return facts.join(outings[RUN_VALUE_NAMES].mean()).assign(pitches=outings.size()).reset_index()


def measure_spread(pitches: pd.DataFrame) -> list[dict[str, Any]]:
    """A bundle's part of the scale, from the grades of its training pitches."""
    records = []
    for level, keys in LEVELS.items():
        by_game = pitches.groupby([*keys, "game_pk"])[RUN_VALUE_NAMES]
        sizes, means = by_game.size(), by_game.mean()
        within = by_game.var().mul(sizes - 1, axis=0).sum() / (sizes - 1).sum()
        unit_sizes = sizes.groupby(keys).sum()
        units = means.mul(sizes, axis=0).groupby(keys).sum().div(unit_sizes, axis=0)
        # One-way analysis of variance, pooled over units.
        between = ((means - units) ** 2).mul(sizes, axis=0).sum() - within * (len(sizes) - len(units))
        between /= (unit_sizes - (sizes**2).groupby(keys).sum() / unit_sizes).sum()
        weights = unit_sizes.where(unit_sizes >= MIN_UNIT_PITCHES, 0)
        records += [
            {
                "level": level,
                "grade": grade,
                "mean": float(pitches[name].mean()),
                "sd": float(np.sqrt(np.cov(units[name], aweights=weights, ddof=0))),
                "pitch_sd": float(np.sqrt(within[name])),
                "game_sd": float(np.sqrt(max(between[name], 0))),
            }
            for grade, name in zip(GRADES, RUN_VALUE_NAMES, strict=True)
        ]
    return records


def is_own_league(regular: pd.DataFrame, pitches: int) -> bool:
    """Whether a season is centred and recalibrated on itself. If not, the bundle's league stands in."""
    return pitches >= MIN_PITCHES_FOR_OWN_MEAN and is_cross_section(regular, pitches)


def has_own_mean(constants: pd.DataFrame) -> bool:
    return bool((constants["mean_from"] == "season").all())


def bundle_constants(spread: list[dict[str, Any]], season: int, points_per_sd: float) -> pd.DataFrame:
    return pd.DataFrame(spread).assign(season=season, points_per_sd=points_per_sd, mean_from="bundle")


def season_constants(
    spread: list[dict[str, Any]], season: int, points_per_sd: float, outings: pd.DataFrame
) -> pd.DataFrame:
    constants, regular = bundle_constants(spread, season, points_per_sd), regular_season(outings)
    if not is_own_league(regular, regular["pitches"].sum()):
        return constants
    means = {grade: np.average(regular[f"{grade}_rv"], weights=regular["pitches"]) for grade in GRADES}
    return constants.assign(mean=constants["grade"].map(means), mean_from="season")
