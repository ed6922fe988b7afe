"""Run prevention from here on: grades, results, age and role, each trusted as far as its sample deserves."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.grades.rollups import Z_90
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.pitches.game_lines import COUNTED, FIP_WEIGHTS, fip_runs, league_era
from stockyard_assets.projection.predictors import TYPICAL_AGE

PITCHES_PER_NINE = 148.0
"""Pitches in nine innings, which turn run value a pitch into the ERA scale."""
LAST_SEASON_WEIGHT = 0.6
# Pitches of league average added to each signal. Stuff is known at once; results take seasons.
BALLAST = {
    "stuff_rv": 40,
    "command_rv": 400,
    "pitching_rv": 250,
    "xrv": 1200,
    "rv": 2500,
    "strikeouts": 400,
    "walks": 900,
}
PREDICTORS = [*BALLAST, "age", "starter", "constant"]
CUT_DAYS = ("05-01", "06-01", "07-01", "08-01")
MIN_FUTURE_PITCHES = 100
# Fitted on 2023 with no prior. A folder's own finished seasons move the weights away from these.
PRIOR_WEIGHTS = {
    **{"stuff_rv": 0.38, "command_rv": -0.2, "pitching_rv": 0.44, "xrv": 0.04, "rv": 0.26},
    **{"strikeouts": 0.27, "walks": -0.02, "age": -0.23, "starter": 0.04, "constant": -0.03},
}
RIDGE = 10.0
TALENT_SD, LUCK_SD_A_PITCH = 0.6, 35.0
HORIZON_PITCHES = {True: 1400, False: 500}


@dataclass(frozen=True)
class Forecaster:
    weights: np.ndarray
    standard_errors: float = Z_90
    """How many of them held 90% of earlier seasons' misses."""

    def margin(self, pitches: pd.Series) -> pd.Series:
        """Half the 90% interval for his results over this many pitches: doubt about him, and luck."""
        return self.standard_errors * np.sqrt(_variance(pitches))


def game_signals(outings: pd.DataFrame, game_lines: pd.DataFrame) -> pd.DataFrame:
    """One row a pitcher and game, with each signal as a total on the ERA scale."""
    outings, values = regular_season(outings), [name for name in BALLAST if name.endswith("rv")]
    totals = outings[values].mul(PITCHES_PER_NINE * outings["pitches"], axis=0).assign(pitches=outings["pitches"])
    lines = game_lines.set_index(["game_pk", "pitcher"])
    games = (
        totals.groupby([outings["game_pk"], outings["pitcher"]])
        .sum()
        .join(lines[["season", "game_date", "started"]], how="inner")
    )
    counts = lines[COUNTED].reindex(games.index)
    events = {"strikeouts": ["strikeouts"], "walks": ["walks", "hit_batters"], "fip": list(FIP_WEIGHTS)}
    runs = {signal: PITCHES_PER_NINE / 9 * fip_runs(counts, counted) for signal, counted in events.items()}
    return games.assign(**runs).reset_index()


def against_league(games: pd.DataFrame) -> pd.DataFrame:
    """By pitcher: total pitches, and total of each signal beyond what those games' league would have."""
    totals = games.groupby("pitcher")[["pitches", *BALLAST, "fip"]].sum()
    league = totals.sum() / max(totals["pitches"].sum(), 1)
    return (totals - np.outer(totals["pitches"], league)).assign(pitches=totals["pitches"])


def forecast_inputs(games: pd.DataFrame, season: int, ages: pd.Series) -> pd.DataFrame:
    """`games` holds only what was known at the time. One row for each pitcher seen in `season`."""
    now, last = (against_league(games[games["season"] == year]) for year in (season, season - 1))
    totals = now + LAST_SEASON_WEIGHT * last.reindex(now.index, fill_value=0)
    shrunk = pd.DataFrame({name: totals[name] / (totals["pitches"] + ballast) for name, ballast in BALLAST.items()})
    recent = games[games["season"] == season].sort_values("game_date").groupby("pitcher").tail(8)
    age = (ages.reindex(now.index).fillna(TYPICAL_AGE) - TYPICAL_AGE) / 10
    return shrunk.assign(age=age, starter=recent.groupby("pitcher")["started"].mean() - 0.5, constant=1.0)[PREDICTORS]


def fit_forecaster(games: pd.DataFrame, ages: Mapping[int, pd.Series]) -> Forecaster:
    """Ridge regression of the rest of each season in `ages` on what was known at four dates within it."""
    cuts, prior = [], np.array([PRIOR_WEIGHTS[name] for name in PREDICTORS])
    for season, season_ages in ages.items():
        for cut in pd.to_datetime([f"{season}-{day}" for day in CUT_DAYS]):
            future = against_league(games[(games["season"] == season) & (games["game_date"] >= cut)])
            known = forecast_inputs(games[games["game_date"] < cut], season, season_ages)
            cuts.append(known.join(future[future["pitches"] >= MIN_FUTURE_PITCHES].add_prefix("next_"), how="inner"))
    if not sum(map(len, cuts)):
        return Forecaster(prior)
    rows = pd.concat(cuts)
    x, pitches = rows[PREDICTORS].to_numpy(float), rows["next_pitches"].to_numpy(float)
    # FIP steadies the target: run value alone is mostly luck over half a season.
    target = ((rows["next_rv"] + rows["next_fip"]) / 2).to_numpy() / pitches
    weight = 1 / _variance(pitches) / len(CUT_DAYS)
    weights = prior + np.linalg.solve(
        (x.T * weight) @ x + RIDGE * np.eye(len(prior)), (x.T * weight) @ (target - x @ prior)
    )
    misses = np.abs(rows["next_rv"].to_numpy() / pitches - x @ weights) / np.sqrt(_variance(pitches))
    return Forecaster(weights, max(float(np.quantile(misses, 0.9)), Z_90))


def _variance(pitches: np.ndarray) -> np.ndarray:
    return TALENT_SD**2 + LUCK_SD_A_PITCH**2 / pitches


def forecast(
    forecaster: Forecaster, games: pd.DataFrame, game_lines: pd.DataFrame, season: int, ages: pd.Series
) -> pd.DataFrame:
    known, lines = forecast_inputs(games, season, ages), game_lines[game_lines["season"] == season]
    era = league_era(lines) + known @ forecaster.weights
    horizon = (known["starter"] >= 0).map(HORIZON_PITCHES)
    margin = forecaster.margin(horizon)
    rows = {"forecast_era": era, "forecast_era_low": (era - margin).clip(0), "forecast_era_high": era + margin}
    return (
        pd.DataFrame(rows).assign(horizon_pitches=horizon, season=season, as_of=lines["game_date"].max()).reset_index()
    )
