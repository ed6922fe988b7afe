"""What is known of each pitcher on a day within a season: for the rest of it, and for the next."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stockyard_assets.pitches.completeness import MIN_SHARE_STORED
from stockyard_assets.projection.career import estimated_innings, share_left, share_of_days_stored, usage
from stockyard_assets.projection.derived_war import derive_war
from stockyard_assets.projection.history import before_season, rate_inputs
from stockyard_assets.projection.record import Record, counted_rates
from stockyard_assets.store.tables.projections import RATES

# A finished season is replayed from these points in it, as shares of its days.
REPLAYED_AT = (0.1, 0.35, 0.6, 0.8)
# No healthy pitcher in the majors waits this long between games, even over the All-Star break.
DAYS_UNTIL_ABSENT = 14
INNINGS_A_START = 5.2


def share_played(record: Record) -> float:
    return 1 - share_left(record.games["game_date"].max())


def for_rest_of_season(record: Record, planned: pd.Series) -> pd.DataFrame:
    """From a record that ends with the season's games so far. `planned` has the pre-season innings, by pitcher."""
    year, played = max(record.seasons), share_played(record)
    games, pitchers = record.games_of(year), record.seasons[year].lines.index.union(planned.index)
    rows = rate_inputs(record, pitchers, year, played, ahead=False).join(usage(games))
    active = rows["days_absent"] < DAYS_UNTIL_ABSENT
    return rows.assign(
        as_of=games["game_date"].max(),
        share_left=1 - played,
        # With no earlier season, a newcomer cannot be told from a veteran.
        planned_innings=planned.reindex(pitchers, fill_value=0) if len(planned) else np.nan,
        leverage=record.seasons[year].lines["leverage"],
        role=np.select([active & (rows["recent_start_share"] >= 0.5), active], ["starter", "reliever"], "fringe"),
    ).reset_index()


def for_next_season(record: Record, rest: pd.DataFrame) -> pd.DataFrame:
    """This season's workload is taken to be what he has done, plus what `rest` projects."""
    year, rest = max(record.seasons), rest.set_index("pitcher")
    games, season = record.games_of(year), record.seasons[year]
    lines, start_share = season.lines.reindex(rest.index), rest["start_share"]
    to_come = rest["mean_innings"] / (1 + (INNINGS_A_START - 1) * start_share)
    so_far = derive_war(games).where(season.lines["innings"].notna()).reindex(rest.index, fill_value=0)
    thrown, stored = estimated_innings(games).groupby(games["pitcher"]).sum(), share_of_days_stored(games)
    lines = lines.assign(
        name=rest["name"],
        innings=rest["mean_innings"].add(thrown / stored, fill_value=0),
        games=lines["games"].fillna(0) / stored + to_come,
        starts=lines["starts"].fillna(0) / stored + to_come * start_share,
        war=so_far / stored + rest["war"],
    )
    # One who missed last season, and has not pitched in this one, has been gone too long.
    listed = season.lines.index.union(record.seasons[year - 1].lines.index if year - 1 in record.seasons else [])
    season = replace(season, lines=lines[lines.index.isin(listed)], finished=True)
    rows = before_season(replace(record, seasons=record.seasons | {year: season}), year + 1, share_played(record))
    return rows.assign(as_of=games["game_date"].max()).reset_index()


def replay_season(record: Record, year: int, planned: pd.Series) -> pd.DataFrame:
    """Rows for the rest of the season at several dates within it, each with what he then did."""
    games, earlier, people = record.games_of(year), record.before(year), record.people[:0]
    days, is_whole, replays = games["game_date"].drop_duplicates(), is_whole_season(record, year), []
    for day in sorted(set(days.quantile(REPLAYED_AT, interpolation="lower")) - {days.max()}):
        so_far, later = games[games["game_date"] <= day], games[games["game_date"] > day]
        rows = for_rest_of_season(earlier.with_games(so_far, people), planned).set_index("pitcher")
        replays.append(rows.join(results_of(later, rows.index, is_whole)).reset_index())
    return pd.concat(replays, ignore_index=True) if replays else pd.DataFrame()


def results_of(games: pd.DataFrame, pitchers: pd.Index, is_whole: bool) -> pd.DataFrame:
    """What these pitchers did in these games. Innings and WAR are known only if the season `is_whole`."""
    rates, totals = counted_rates(games), pd.DataFrame(np.nan, pitchers, ["innings", "war"])
    if is_whole:
        totals = pd.DataFrame({"innings": rates["sample_innings"], "war": derive_war(games)}).reindex(
            pitchers, fill_value=0
        )
    return totals.join(rates[list(RATES)]).add_prefix("actual_").assign(outcome_innings=rates["sample_innings"])


def is_whole_season(record: Record, year: int) -> bool:
    """Whether totals can be counted from the season's games."""
    season, stored = record.seasons[year], record.games_of(year)["outs"].sum() / 3
    return season.finished and season.exhaustive and stored >= MIN_SHARE_STORED * season.lines["sample_innings"].sum()
