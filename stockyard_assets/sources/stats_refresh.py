"""Stats API tables for one season. When the service is down, what is stored stands and the finding says how stale."""

import time
from collections.abc import Callable
from datetime import date

import httpx
import pandas as pd

from stockyard_assets.sources.fangraphs import merge_lines
from stockyard_assets.sources.http import ServiceError, open_client
from stockyard_assets.sources.stats_api import fetch_lines, fetch_players, fetch_schedule
from stockyard_assets.store.findings import Finding
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import stats_api_url, today
from stockyard_assets.store.tables.lines import PLAYERS, REPORTED_LINES, SCHEDULE

Tables = dict[Table, pd.DataFrame]

# A run asks for a dozen seasons. Once one has used up its retries, the others do not wait through theirs.
SECONDS_LEFT_ALONE = 60
KEPT_AT_LEAST = 0.95
_last_failure: dict[str, tuple[float, ServiceError]] = {}


def refresh_schedule(store: Store, season: int) -> tuple[Tables, Finding]:
    return _refresh(store, SCHEDULE, season, lambda client: {SCHEDULE: fetch_schedule(client, season)})


def refresh_lines(store: Store, season: int) -> tuple[Tables, Finding]:
    def fetch_both(client: httpx.Client) -> Tables:
        players = fetch_players(client, season)
        return {REPORTED_LINES: fetch_lines(client, season, players), PLAYERS: players}

    tables, finding = _refresh(store, REPORTED_LINES, season, fetch_both)
    # An export that was loaded earlier has columns that the Stats API lacks.
    if tables and len(stored := store.read(REPORTED_LINES, season)):
        tables[REPORTED_LINES] = merge_lines(stored, tables[REPORTED_LINES])
    return tables, finding


def _refresh(
    store: Store, table: Table, season: int, fetch: Callable[[httpx.Client], Tables]
) -> tuple[Tables, Finding]:
    if season > today().year:
        return {}, Finding(True, "the season has not begun")
    try:
        tables = _ask(fetch)
        if len(tables[table]) < KEPT_AT_LEAST * len(store.read(table, season)):
            raise ServiceError("its reply had fewer rows than are stored")
    except ServiceError as error:
        path = store.path(table, season)
        stored = f"as of {date.fromtimestamp(path.stat().st_mtime)}" if path.exists() else "missing"
        return {}, Finding(False, f"the Stats API failed ({error}), so {table.name} is {stored}")
    return tables, Finding(True, f"{len(tables[table]):,} rows")


def _ask(fetch: Callable[[httpx.Client], Tables]) -> Tables:
    url = stats_api_url()
    if url in _last_failure and time.monotonic() - _last_failure[url][0] < SECONDS_LEFT_ALONE:
        raise _last_failure[url][1]
    try:
        with open_client(url) as client:
            return fetch(client)
    except ServiceError as error:
        _last_failure[url] = time.monotonic(), error
        raise
