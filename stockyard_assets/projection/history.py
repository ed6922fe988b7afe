"""What was known of each pitcher before each season, and what he then did."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import OVER_BY, SHORT_SEASON
from stockyard_assets.baseball.names import name_key
from stockyard_assets.projection.career import career_rates, recent_grades, usage
from stockyard_assets.projection.record import WORKLOAD, Record
from stockyard_assets.store.tables.projections import (
    HISTORY,
    LAST_SEASON_ONLY,
    PITCHER_SEASONS,
    RATES,
    STATS,
    YEARS_OF_HISTORY,
)

STARTER_STARTS, RELIEVER_GAMES, FULL_SEASON_STARTS = 10, 30, 30


def build_pitcher_seasons(record: Record) -> pd.DataFrame:
    """A season is projected when the one before it is finished. Nothing later than that is read."""
    parts = []
    for year in (year + 1 for year, season in record.seasons.items() if season.finished):
        known, to_the_end = record.before(year), record.is_stored_to_its_end(year - 1)
        last_games = known.games_of(year - 1)
        rows = before_season(known, year).join(usage(last_games if to_the_end else last_games[:0]))
        as_of = last_games["game_date"].max() if to_the_end else pd.Timestamp(year - 1, *OVER_BY)
        parts.append(rows.join(_outcomes(record, year, rows)).assign(as_of=as_of).reset_index())
    return pd.concat(parts, ignore_index=True).reindex(columns=PITCHER_SEASONS.names) if parts else pd.DataFrame()


def before_season(record: Record, year: int, played: float = 1) -> pd.DataFrame:
    """By pitcher, from a record that ends with the season before, of which the share `played` has been."""
    past = {lag: record.seasons.get(year - lag) for lag in range(1, YEARS_OF_HISTORY + 1)}
    last = record.seasons[year - 1]
    # A pitcher who missed all of last season may be back.
    pitchers = last.lines.index.union(past[2].lines.index) if past[2] and last.exhaustive else last.lines.index
    rows = rate_inputs(record, pitchers, year - 1, played, ahead=True)
    lags = []
    for lag, season in past.items():
        known = season.lines if season and season.finished else pd.DataFrame()
        lines = known.reindex(index=pitchers, columns=list(HISTORY)).astype(float)
        if season and season.finished and season.exhaustive:
            lines.loc[_did_not_pitch(rows, known), [*WORKLOAD, "sample_innings"]] = 0
        lags.append(lines.add_suffix(f"_{lag}"))
    rows = pd.concat([rows, *lags, last.lines.reindex(index=pitchers, columns=list(LAST_SEASON_ONLY))], axis=1)
    # The simulated league and colleges play shorter schedules.
    schedule, lines = min(last.lines["starts"].max() / FULL_SEASON_STARTS, 1), last.lines.reindex(pitchers)
    roles = [lines["starts"] >= max(STARTER_STARTS * schedule, 1), lines["games"] >= RELIEVER_GAMES * schedule]
    return rows.assign(role=np.select(roles, ["starter", "reliever"], "fringe"))


def rate_inputs(record: Record, pitchers: pd.Index, year: int, played: float, ahead: bool) -> pd.DataFrame:
    """The rate model's inputs by pitcher, with the share `played` of `year` over. With `ahead`, for the next season."""
    target, samples = year + ahead, {when: season.lines for when, season in record.seasons.items()}

    def innings_in(season: int) -> pd.Series | float:
        return samples[season]["sample_innings"].reindex(pitchers).fillna(0) if season in samples else 0

    people = record.people.groupby("pitcher")[["name", "born"]].last().reindex(pitchers)
    career = career_rates(samples, year, played, wait=1 - played if ahead else 0)
    rows = pd.concat([part.reindex(pitchers) for part in (career, recent_grades(record.games, target))], axis=1)
    return rows.assign(
        season=target,
        name=people["name"].fillna(pitchers.to_series().astype(str)),
        age=target - people["born"],
        # Opening day's few pitchers are not the league, so last season's innings count a little at first.
        latest_innings=innings_in(year) + 0.05 * (1 - played) * innings_in(year - 1),
        **record.expected_league(year, played).add_prefix("league_"),
    ).rename_axis("pitcher")


def _outcomes(record: Record, year: int, pitchers: pd.DataFrame) -> pd.DataFrame:
    outcomes, season = pd.DataFrame(np.nan, pitchers.index, STATS), record.seasons.get(year)
    if season and season.finished and season.exhaustive and year != SHORT_SEASON:
        outcomes = season.lines[STATS].reindex(pitchers.index)
        outcomes[list(RATES)] += season.league[list(RATES)]
        outcomes.loc[_did_not_pitch(pitchers, season.lines), ["innings", "war"]] = 0
    return outcomes.add_prefix("actual_")


def _did_not_pitch(pitchers: pd.DataFrame, lines: pd.DataFrame) -> pd.Series:
    """Absent from a list of everyone. Where an id is a stand-in, a line under his name may still be his."""
    absent = pd.Series(~pitchers.index.isin(lines.index), pitchers.index)
    if (lines.index < 0).any() or (pitchers.index < 0).any():
        names, listed = pitchers["name"].map(name_key), lines["name"].map(name_key)
        absent &= ~names.isin(listed[lines.index < 0]) & ~(names.isin(listed) & (pitchers.index < 0))
    return absent
