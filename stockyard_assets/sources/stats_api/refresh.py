"""Stats API tables for one season. When the service is down, what is stored stands and the result says how stale."""

import time
from collections.abc import Callable
from datetime import date

import httpx
import pandas as pd

from stockyard_assets.baseball.calendar import today
from stockyard_assets.check_result import CheckResult
from stockyard_assets.sources.http import ServiceError, open_client
from stockyard_assets.sources.merging import merge_lines
from stockyard_assets.sources.stats_api.client import NoWarError, fetch_lines, fetch_players, fetch_schedule
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import PLAYERS, REPORTED_LINES, SCHEDULE

Tables = dict[Table, pd.DataFrame]
Fetch = Callable[[httpx.Client], pd.DataFrame]

# A run asks for a dozen seasons. Once one has used up its retries, the others do not wait through theirs.
SECONDS_LEFT_ALONE = 60
KEPT_AT_LEAST = 0.95
_last_failure: dict[tuple[str, str], tuple[float, ServiceError]] = {}


def refresh_schedule(store: Store, season: int, url: str) -> tuple[Tables, CheckResult]:
    league = Settings.load(store).league
    return _refresh(store, SCHEDULE, season, url, lambda client: fetch_schedule(client, season, league))


def refresh_lines(store: Store, season: int, url: str) -> tuple[Tables, CheckResult]:
    players, result = _refresh(store, PLAYERS, season, url, lambda client: fetch_players(client, season))
    if not players:
        return {}, result
    lines, result = _refresh(
        store, REPORTED_LINES, season, url, lambda client: fetch_lines(client, season, players[PLAYERS])
    )
    # An export that was loaded earlier has columns that the Stats API lacks.
    if lines and len(stored := store.read(REPORTED_LINES, season)):
        lines[REPORTED_LINES] = merge_lines(stored, lines[REPORTED_LINES])
    return lines | players, result


def _refresh(store: Store, table: Table, season: int, url: str, fetch: Fetch) -> tuple[Tables, CheckResult]:
    if season > today().year:
        return {}, CheckResult(True, "the season has not begun")
    try:
        rows = _ask(table, url, fetch)
        if len(rows) < KEPT_AT_LEAST * len(store.read(table, season)):
            raise ServiceError("its reply had fewer rows than are stored")
    except ServiceError as error:
        path = store.path(table, season)
        stored = f"as of {date.fromtimestamp(path.stat().st_mtime)}" if path.exists() else "missing"
        return {}, CheckResult(False, f"the Stats API failed ({error}), so {table.name} is {stored}")
    return {table: rows}, CheckResult(True, f"{len(rows):,} rows")


def _ask(table: Table, url: str, fetch: Fetch) -> pd.DataFrame:
    """A failure puts off requests for the same table only: broken lines must not hold the schedule back."""
    key = url, table.name
    if key in _last_failure and time.monotonic() - _last_failure[key][0] < SECONDS_LEFT_ALONE:
        raise _last_failure[key][1]
    try:
        with open_client(url) as client:
            return fetch(client)
    except ServiceError as error:
        if not isinstance(error, NoWarError):
            _last_failure[key] = time.monotonic(), error
        raise
