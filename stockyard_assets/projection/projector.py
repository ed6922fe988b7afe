"""Everything fitted for one season's projections, on the seasons before it."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from stockyard_assets.projection.intervals import Intervals, RateInterval, WorkloadIntervals
from stockyard_assets.projection.rates import MIN_ROWS, RateModel, fit_rates
from stockyard_assets.projection.regression import Linear
from stockyard_assets.projection.workload import InningsModel, fit_innings, fit_war_an_inning, with_war
from stockyard_assets.store.tables.projections import MIN_INNINGS, PITCHER_SEASONS, RATES, REST_OF_SEASON, WHOLE_SEASON

SHIPPED = Path(__file__).with_suffix(".json")
MIN_SEASONS = {WHOLE_SEASON: 2, REST_OF_SEASON: 1}
# Rows from before a season and from within one share these, each leaving the other's empty.
COLUMNS = [*PITCHER_SEASONS.names, "share_left", "planned_innings", "outcome_innings"]


class Projector(BaseModel):
    through: int
    """The last season that it learned from."""
    own_fit: bool
    """Whether the folder had enough seasons of lines. If not, the shipped weights stand in."""
    rates: RateModel
    innings: dict[str, InningsModel]
    worth: Linear
    intervals: dict[str, Intervals]

    def project(self, rows: pd.DataFrame, horizon: str) -> pd.DataFrame:
        """`rows` are the whole league's on one date."""
        rows = rows.reindex(columns=COLUMNS)
        rows = rows.join(self.rates.predict(rows))
        rows = with_war(rows.join(self.innings[horizon].predict(rows, horizon)), self.worth)
        facts = {"horizon": horizon, "uses_grades": rows["graded_pitches"].notna(), "own_fit": self.own_fit}
        return pd.concat([rows, self.intervals[horizon].predict(rows, horizon), pd.DataFrame(facts)], axis=1)


@cache
def shipped_projector() -> Projector:
    """For whatever a folder has too few seasons to fit."""
    return Projector.model_validate_json(SHIPPED.read_bytes())


def fit_projector(rows: pd.DataFrame, season: int, shipped: Projector | None) -> Projector:
    """`rows` have `COLUMNS`, and are of earlier seasons. Without `shipped`, they must be enough for every part."""
    if shipped and rows.empty:
        return shipped
    is_later = shipped is not None and season > shipped.through
    rates, unseen = fit_rates(rows, shipped.rates if shipped else None, is_later)
    rows, replayed = rows.join(unseen), rows["share_left"].notna()
    parts, innings, is_own = {WHOLE_SEASON: rows[~replayed], REST_OF_SEASON: rows[replayed]}, {}, {}
    for horizon, part in parts.items():
        known = _with_totals(part)
        is_own[horizon] = len(known) >= MIN_ROWS and known["season"].nunique() >= MIN_SEASONS[horizon]
        if shipped and not is_own[horizon]:
            innings[horizon], unseen = shipped.innings[horizon], pd.DataFrame()
        else:
            innings[horizon], unseen = fit_innings(known, horizon)
        if len(unseen) < len(part) or unseen.empty:
            unseen = pd.concat([unseen, innings[horizon].predict(part.drop(unseen.index), horizon)])
        parts[horizon] = part.join(unseen)
    worth = (
        shipped.worth if shipped and not is_own[WHOLE_SEASON] else fit_war_an_inning(_with_totals(parts[WHOLE_SEASON]))
    )
    intervals = {horizon: _fit_intervals(with_war(part, worth), horizon, shipped) for horizon, part in parts.items()}
    return Projector(
        through=season - 1, own_fit=is_own[WHOLE_SEASON], rates=rates, innings=innings, worth=worth, intervals=intervals
    )


def _fit_intervals(rows: pd.DataFrame, horizon: str, shipped: Projector | None) -> Intervals:
    enough = rows[rows["outcome_innings"] >= MIN_INNINGS[horizon]].copy()

    def of_rate(rate: str) -> RateInterval:
        known = enough.dropna(subset=f"actual_{rate}")
        if shipped and len(known) < MIN_ROWS:
            return shipped.intervals[horizon].rates[rate]
        return RateInterval.of(known, rate, horizon)

    too_few = len(known := _with_totals(rows)) < MIN_ROWS
    workload = shipped.intervals[horizon].workload if shipped and too_few else WorkloadIntervals.of(known)
    return Intervals(rates={rate: of_rate(rate) for rate in RATES}, workload=workload)


def _with_totals(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.dropna(subset=["actual_war", "actual_innings"])
