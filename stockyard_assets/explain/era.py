"""Grades on the ERA scale: league ERA + 9 x run value against the league x pitches an inning."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.rates import PITCHES_AN_INNING, TYPICAL_ERA, era

# Published change in pitches an inning for a percentage point more of each outcome instead of balls.
PUBLISHED_SLOPES = np.array([0, -0.24, -0.31, -0.12, -0.66, 0, 0, 0, 0])
# The ridge penalty that pulls the fitted slopes toward those.
SLOPE_PRIOR = 2_000.0
MIN_INNINGS, MIN_LEAGUE_OUTS = 10, 9_000


@dataclass(frozen=True)
class Innings:
    league_era: float = TYPICAL_ERA
    pitches_an_inning: float = PITCHES_AN_INNING
    slopes: tuple[float, ...] = tuple(PUBLISHED_SLOPES)


def fit_pace(
    outcomes: pd.DataFrame, game_lines: pd.DataFrame, reported_lines: pd.DataFrame, is_own_league: bool = False
) -> Innings:
    """An innings-weighted linear fit on outcome rates. `outcomes` has `pitcher` and `outcome`, a row a pitch."""
    totals = game_lines.groupby("pitcher")[["pitches", "outs", "runs"]].sum()
    pitches, outs, runs = totals.sum()
    # Grades that are centred on a small league are set at its own level of scoring, however rough that is.
    if outs < MIN_LEAGUE_OUTS and not (is_own_league and runs and outs):
        return Innings()
    league_era, pace = float(era(runs, outs)), float(3 * pitches / outs)
    if outs < MIN_LEAGUE_OUTS:
        return Innings(league_era, pace)
    reported = reported_lines.dropna(subset="era")
    if abs(3 * reported["innings"].sum() / outs - 1) < 0.05:
        league_era = float(np.average(reported["era"], weights=reported["innings"]))
    counts = outcomes.value_counts().unstack(fill_value=0).reindex(columns=range(len(PUBLISHED_SLOPES)), fill_value=0)
    totals = totals[(totals["outs"] >= 3 * MIN_INNINGS) & totals.index.isin(counts.index)]
    rates = 100 * (counts.div(counts.sum(axis=1), axis=0) - counts.sum() / counts.sum().sum()).loc[totals.index]
    x, innings = rates.to_numpy()[:, 1:], totals["outs"].to_numpy() / 3
    unexplained = totals["pitches"].to_numpy() / innings - pace - x @ PUBLISHED_SLOPES[1:]
    change = np.linalg.solve((x.T * innings) @ x + SLOPE_PRIOR * np.eye(x.shape[1]), (x.T * innings) @ unexplained)
    return Innings(league_era, pace, tuple((PUBLISHED_SLOPES + np.r_[0, change]).tolist()))


def split_era(run_value_parts: np.ndarray, pace_parts: np.ndarray, pace: float) -> np.ndarray:
    """The exact Shapley split of 9 x run value x pitches an inning, where each is a sum of parts by unit.

    A part keeps its own product, and shares each cross term equally with the other part in it.
    """
    run_value, extra_pace = run_value_parts.sum(axis=1, keepdims=True), pace_parts.sum(axis=1, keepdims=True)
    return 9 * (run_value_parts * (pace + extra_pace / 2) + pace_parts * run_value / 2)
