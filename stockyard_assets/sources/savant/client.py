"""One day of pitches from Baseball Savant."""

from datetime import date

import httpx
import pandas as pd

from stockyard_assets.baseball.teams import MLB, TRIPLE_A, league_of
from stockyard_assets.baseball.vocabulary import GAME_TYPES
from stockyard_assets.sources.files.sheet import Unusable
from stockyard_assets.sources.files.text import text_sheets
from stockyard_assets.sources.http import ServiceError, fetch
from stockyard_assets.sources.reader import VOCABULARY
from stockyard_assets.sources.savant.rows import ROW_CAP, merge_pitches, read_rows_to_store

SEARCHES = {
    MLB: ("/statcast_search/csv", {"hfGT": "R|PO|S|"}),
    TRIPLE_A: ("/statcast-search-minors/csv", {"hfGT": "R|PO|", "minors": "true", "hfLevel": "AAA|"}),
}


def fetch_day(client: httpx.Client, day: date, league: str) -> pd.DataFrame:
    path, filters = SEARCHES[league]
    query = {"all": "true", "type": "details", "player_type": "pitcher", **filters}
    dates = {"game_date_gt": day.isoformat(), "game_date_lt": day.isoformat()}
    return fetch(client, path, query | dates, lambda reply: _parse_day(reply, day, league))


def _parse_day(reply: bytes, day: date, league: str) -> pd.DataFrame:
    label = f"Savant's reply for {day}"
    sheet, *_ = text_sheets(reply, label, VOCABULARY)
    if isinstance(sheet, Unusable):
        raise ServiceError(str(sheet))
    if len(rows := read_rows_to_store(sheet)) >= ROW_CAP:
        raise ServiceError(f"{label} was cut at {ROW_CAP:,} rows")
    if (rows["game_date"] != pd.Timestamp(day)).any():
        raise ServiceError(f"{label} holds other dates")
    # The minor leagues' search answers with MLB's games, and no error, when it ignores a parameter.
    if league != MLB and {league_of(*teams) for teams in zip(rows["home_team"], rows["away_team"], strict=True)} == {
        MLB
    }:
        raise ServiceError(f"{label} holds MLB's games, and not Triple-A's")
    return merge_pitches([rows[rows["game_type"].isin(GAME_TYPES)]])
