"""90% intervals for results and for true levels, from how far earlier projections missed."""

from __future__ import annotations

import numpy as np
import pandas as pd
from pydantic import BaseModel

from stockyard_assets.baseball.rates import BATTERS_AN_INNING
from stockyard_assets.grades.rollups import Z_90
from stockyard_assets.projection.conformal import LocalQuantiles
from stockyard_assets.projection.rates import unproven
from stockyard_assets.projection.war_model import WarQuantiles
from stockyard_assets.projection.workload import MOST_INNINGS
from stockyard_assets.store.tables.projections import MIN_INNINGS, RATES

# The variance of one inning's ERA or FIP, for each run of its mean, from the gap between odd and even games.
INNING_VARIANCE_A_RUN = {"era": 18.0, "fip": 8.0}
LONG_START = 7
# Sampling error could otherwise make a true level look certain. This is the luck of a thousand innings.
SUREST_INNINGS = 1000

# As in the best seasons of aces.
MOST_WAR_AN_INNING = 0.04


class RateInterval(BaseModel):
    doubt: float
    """The variance of true levels about the projection, for a pitcher of middling experience."""
    misses: LocalQuantiles
    """In standard deviations of doubt and luck together."""

    @classmethod
    def of(cls, rows: pd.DataFrame, rate: str, horizon: str) -> RateInterval:
        """What luck cannot account for, of the squared misses, is doubt about the pitcher."""
        miss, an_inning = rows[f"actual_{rate}"] - rows[rate], _sampling_variance(rows, rate)
        beyond_luck = (miss**2 - an_inning / rows["outcome_innings"]) / _inexperience(rows)
        weights = (rows["outcome_innings"] / (rows["outcome_innings"] + 100)) ** 2
        doubt = max(float(np.average(beyond_luck, weights=weights)), an_inning.mean() / SUREST_INNINGS)
        innings = expected_innings(rows, horizon)
        scores = miss.to_numpy() / _result_sd(rows, rate, doubt, innings)
        return cls(doubt=doubt, misses=LocalQuantiles.of(scores, innings, np.full(len(rows), "")))

    def predict(self, rows: pd.DataFrame, rate: str, horizon: str) -> pd.DataFrame:
        centre, innings = rows[rate].to_numpy(), expected_innings(rows, horizon)
        low, high = self.misses.at(innings, np.full(len(rows), "")).T * _result_sd(rows, rate, self.doubt, innings)
        margin = Z_90 * np.sqrt(self.doubt * _inexperience(rows))
        ends = {
            f"{rate}_low": centre + np.minimum(low, -margin),
            f"{rate}_high": centre + np.maximum(high, margin),
            f"true_{rate}_low": centre - margin,
            f"true_{rate}_high": centre + margin,
        }
        return pd.DataFrame(ends, rows.index).clip(0)


class WorkloadIntervals(BaseModel):
    innings: LocalQuantiles
    """As multiples of the projection, so that a lost season stays at 0."""
    war: WarQuantiles

    @classmethod
    def of(cls, rows: pd.DataFrame) -> WorkloadIntervals:
        scores = rows["actual_innings"].to_numpy() / _innings_scale(rows)
        return cls(innings=LocalQuantiles.of(scores, _pace(rows), rows["role"].to_numpy()), war=WarQuantiles.of(rows))

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        low, high = self.innings.at(_pace(rows), rows["role"].to_numpy()).T * _innings_scale(rows)
        high = np.minimum(high, MOST_INNINGS * rows["share_left"].fillna(1) + LONG_START)
        ends = {"innings_low": np.minimum(low, rows["innings"]), "innings_high": np.maximum(high, rows["innings"])}
        war = self.war.predict(rows)
        # The two are fitted apart, and a season as short as his low innings cannot earn much.
        return war.assign(war_low=np.minimum(war["war_low"], MOST_WAR_AN_INNING * ends["innings_low"]), **ends)


class Intervals(BaseModel):
    """For one horizon."""

    rates: dict[str, RateInterval]
    workload: WorkloadIntervals

    def predict(self, rows: pd.DataFrame, horizon: str) -> pd.DataFrame:
        # Refits differ in the last bit, which would rewrite the files of seasons that have not changed.
        parts = [self.rates[rate].predict(rows, rate, horizon).round(6) for rate in RATES]
        return pd.concat([*parts, self.workload.predict(rows)], axis=1)


def expected_innings(rows: pd.DataFrame, horizon: str) -> np.ndarray:
    """Roughly what he throws if he reaches the minimum."""
    return np.hypot(rows["innings"].to_numpy(float), MIN_INNINGS[horizon])


def _sampling_variance(rows: pd.DataFrame, rate: str) -> pd.Series:
    """The variance of the rate over one inning."""
    return (
        INNING_VARIANCE_A_RUN[rate] * rows[rate]
        if rate in INNING_VARIANCE_A_RUN
        else rows[rate] * (1 - rows[rate]) / BATTERS_AN_INNING
    )


def _inexperience(rows: pd.DataFrame) -> np.ndarray:
    return (0.7 + unproven(rows)).to_numpy()


def _result_sd(rows: pd.DataFrame, rate: str, doubt: float, innings: np.ndarray) -> np.ndarray:
    return np.sqrt(doubt * _inexperience(rows) + _sampling_variance(rows, rate).to_numpy() / innings)


def _pace(rows: pd.DataFrame) -> np.ndarray:
    return (rows["mean_innings"] / rows["share_left"].fillna(1)).to_numpy()


def _innings_scale(rows: pd.DataFrame) -> np.ndarray:
    """Over a few days, one outing more or less is much of the total. The root allows for that."""
    return (rows["mean_innings"] + 2 * np.sqrt(rows["mean_innings"])).to_numpy()
