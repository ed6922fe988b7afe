"""Which seasons a run covers, and which have games to fetch."""

from collections.abc import Iterable
from datetime import date, timedelta

from stockyard_assets.baseball.calendar import FIRST_SEASON_OF_LINES, today
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.sources.local_files import DEVICES, LINES, PITCHES, seasons_in_files
from stockyard_assets.sources.savant.download_log import read_fetch_log
from stockyard_assets.store.folder import ANY_SEASON, Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES

# Savant revises pitch types and posts arm angles for about this long.
TRAILING_WINDOW = timedelta(days=10)
SEASONS_IN_A_FIRST_LOAD = 3


def widest_season(season: int) -> tuple[date, date]:
    """Used only when the Stats API cannot say when the season runs."""
    return date(season, 2, 15), date(season, 11, 15)


def stored_seasons(store: Store) -> list[int]:
    """Those with rows from any source of pitches."""
    return sorted({*store.seasons(RAW_PITCHES), *store.seasons(DEVICE_PITCHES)})


def default_seasons(store: Store) -> list[int]:
    """What is stored or under way, and the present season. A new folder takes the last three too."""
    year = today().year
    begun = {int(path.name) for path in store.downloads.glob(ANY_SEASON)}
    return sorted({*({*store.seasons(RAW_PITCHES), *begun} or range(year - SEASONS_IN_A_FIRST_LOAD, year)), year})


def seasons_of_pitches(store: Store) -> Iterable[int]:
    return seasons_in_files(store, PITCHES) if Settings.load(store).sources else default_seasons(store)


def seasons_of_devices(store: Store) -> Iterable[int]:
    return seasons_in_files(store, DEVICES) if Settings.load(store).sources else []


def seasons_of_lines(store: Store) -> Iterable[int]:
    if Settings.load(store).league != MLB:
        return []
    if Settings.load(store).sources:
        return seasons_in_files(store, LINES)
    return range(min(FIRST_SEASON_OF_LINES, *default_seasons(store)), today().year + 1)


def seasons_due(store: Store, day: date, stats_api_url: str) -> list[int]:
    """The season under way, and any whose last days went unfetched because nothing was running."""
    due = []
    for season in (day.year - 1, day.year):
        first, last = _season_dates(season, Settings.load(store).league, stats_api_url)
        unsettled = any(on < played + TRAILING_WINDOW for played, on in read_fetch_log(store, season).items())
        if first < day <= last + TRAILING_WINDOW or unsettled:
            due.append(season)
    return due


def _season_dates(season: int, league: str, url: str) -> tuple[date, date]:
    from stockyard_assets.sources.http import ServiceError, open_client
    from stockyard_assets.sources.stats_api.client import fetch_season_dates

    try:
        # A schedule has a minute to decide.
        with open_client(url, timeout=10) as client:
            return fetch_season_dates(client, season, league, attempts=2)
    except ServiceError:
        return widest_season(season)
