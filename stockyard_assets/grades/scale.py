"""The plus scale, the one place where the sign of a run value flips."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.pitches.coverage import is_cross_section
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.store.tables.grades import CAVEATS, MLB_RUN_VALUE_NAMES, OUTING_KEY, RUN_VALUE_NAMES

PITCHER_LEVEL, PITCH_TYPE_LEVEL = "pitcher_season", "pitcher_season_pitch_type"
LEVELS = {PITCHER_LEVEL: ["season", "pitcher"], PITCH_TYPE_LEVEL: ["season", "pitcher", "pitch_type"]}
SPREAD_COLUMNS = ["game_pk", *LEVELS[PITCH_TYPE_LEVEL], *RUN_VALUE_NAMES]
MIN_UNIT_PITCHES = 100
ALL_PITCHES = "All"
PERCENTILES, MIN_UNITS_FOR_PERCENTILES = np.array([1, 2, *range(5, 100, 5), 98, 99]), 20
MIN_PITCHES_FOR_OWN_MEAN = 50_000
# About three games. MLB's mean is no stand-in for another league's, so a rough one of its own is better.
MIN_PITCHES_IN_ANOTHER_LEAGUE = 800


@dataclass(frozen=True)
class Scale:
    mean: float
    sd: float
    pitch_sd: float
    game_sd: float
    points_per_sd: float
    mlb_mean: float = np.nan

    @property
    def points_per_run(self) -> float:
        """Negative, since fewer runs make a higher grade."""
        return -self.points_per_sd / self.sd

    def plus(self, run_value: Any) -> Any:
        return 100 + self.points_per_run * (run_value - self.mean)


def scale_of(constants: pd.DataFrame, level: str, grade: str) -> Scale:
    """From one season's rows of `plus_scale_constants`."""
    row = constants[(constants["level"] == level) & (constants["grade"] == grade)].iloc[0]
    return Scale(row["mean"], row["sd"], row["pitch_sd"], row["game_sd"], row["points_per_sd"], row["mlb_mean"])


def outing_run_values(pitch_grades: pd.DataFrame) -> pd.DataFrame:
    outings = pitch_grades.groupby(list(OUTING_KEY), dropna=False)
    facts = outings[["season", "game_date", "game_type", "team"]].first()
    return (
        facts.join(outings[[*RUN_VALUE_NAMES, *CAVEATS, *MLB_RUN_VALUE_NAMES]].mean())
        .assign(pitches=outings.size())
        .reset_index()
    )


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


def measure_percentiles(pitches: pd.DataFrame) -> dict[str, dict[str, list[float]]]:
    """A bundle's run values at each of `PERCENTILES`, by pitch type and grade, over units of 100 pitches or more."""
    pools = {}
    for rows in (pitches, pitches.assign(pitch_type=ALL_PITCHES)):
        units = rows.groupby(LEVELS[PITCH_TYPE_LEVEL])[RUN_VALUE_NAMES]
        for pitch_type, pool in units.mean()[units.size() >= MIN_UNIT_PITCHES].groupby("pitch_type"):
            if len(pool) >= MIN_UNITS_FOR_PERCENTILES:
                pools[pitch_type] = pool.quantile(PERCENTILES / 100).round(6).set_axis(GRADES, axis=1).to_dict("list")
    return pools


def is_own_league(regular: pd.DataFrame, pitches: int, league: str = MLB) -> bool:
    """Whether a season is centred and recalibrated on itself. If not, the bundle's league stands in."""
    if league != MLB:
        return pitches >= MIN_PITCHES_IN_ANOTHER_LEAGUE
    return pitches >= MIN_PITCHES_FOR_OWN_MEAN and is_cross_section(regular, pitches)


def has_own_mean(constants: pd.DataFrame) -> bool:
    return bool((constants["mean_from"] == "season").all())


def bundle_constants(spread: list[dict[str, Any]], season: int, points_per_sd: float) -> pd.DataFrame:
    return pd.DataFrame(spread).assign(season=season, points_per_sd=points_per_sd, mean_from="bundle", mlb_mean=np.nan)


def season_constants(
    spread: list[dict[str, Any]], season: int, points_per_sd: float, outings: pd.DataFrame, league: str = MLB
) -> pd.DataFrame:
    constants, regular = bundle_constants(spread, season, points_per_sd), regular_season(outings)
    if league != MLB:
        constants["mlb_mean"] = constants["mean"]
    if not is_own_league(regular, regular["pitches"].sum(), league):
        return constants
    means = {grade: np.average(regular[f"{grade}_rv"], weights=regular["pitches"]) for grade in GRADES}
    return constants.assign(mean=constants["grade"].map(means), mean_from="season")
