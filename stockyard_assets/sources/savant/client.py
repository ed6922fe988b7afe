"""One day of pitches from Baseball Savant."""

from datetime import date

import httpx
import pandas as pd

from stockyard_assets.baseball.vocabulary import GAME_TYPES
from stockyard_assets.sources.files.sheets import parse_csv
from stockyard_assets.sources.http import ServiceError, fetch
from stockyard_assets.sources.savant.rows import NEEDED_TO_STORE, TYPES, merge_pitches, read_savant_rows

# Savant cuts a reply here, with status 200 and no marker.
ROW_CAP = 25_000


def fetch_day(client: httpx.Client, day: date) -> pd.DataFrame:
    query = {"all": "true", "type": "details", "player_type": "pitcher", "hfGT": "R|PO|S|"}
    dates = {"game_date_gt": day.isoformat(), "game_date_lt": day.isoformat()}
    return fetch(client, "/statcast_search/csv", query | dates, lambda reply: _parse_day(reply, day))


def _parse_day(reply: bytes, day: date) -> pd.DataFrame:
    label = f"Savant's reply for {day}"
    sheet = parse_csv(reply, label, TYPES)
    if len(sheet) >= ROW_CAP:
        raise ServiceError(f"{label} was cut at {ROW_CAP:,} rows")
    rows = read_savant_rows(sheet, label, NEEDED_TO_STORE)
    if (rows["game_date"] != pd.Timestamp(day)).any():
        raise ServiceError(f"{label} holds other dates")
    return merge_pitches([rows[rows["game_type"].isin(GAME_TYPES)]])
