"""Which seasons a run covers, and which have games to fetch."""

from datetime import date, timedelta

from stockyard_assets.baseball.calendar import FIRST_SEASON, FIRST_SEASON_OF_LINES, today
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.local_files import source_files
from stockyard_assets.sources.savant.download_log import read_fetch_log
from stockyard_assets.sources.urls import stats_api_url
from stockyard_assets.store.folder import ANY_SEASON, Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.registry import TABLES
from stockyard_assets.store.tables.sources import RAW_PITCHES

# Savant revises pitch types and posts arm angles for about this long.
TRAILING_WINDOW = timedelta(days=10)
SEASONS_IN_A_FIRST_LOAD = 3


def widest_season(season: int) -> tuple[date, date]:
    """Used only when the Stats API cannot say when the season runs."""
    return date(season, 2, 15), date(season, 11, 15)


def default_seasons(store: Store) -> list[int]:
    """What is stored or under way, and the present season. A new folder takes the last three too."""
    year = today().year
    begun = {int(path.name) for path in store.downloads.glob(ANY_SEASON)}
    return sorted({*({*store.seasons(RAW_PITCHES), *begun} or range(year - SEASONS_IN_A_FIRST_LOAD, year)), year})


def seasons_in_play(store: Store, with_sources: bool) -> list[int]:
    """Every season that the folder has or is about to get. A run covers them all, so none is left behind."""
    seasons = {season for table in TABLES if table.by_season for season in store.seasons(table)}
    if with_sources and Settings.load(store).sources:
        seasons.update(season for file in source_files(store) for season in file.seasons)
    elif with_sources:
        seasons.update((FIRST_SEASON_OF_LINES, today().year))
    if not (in_range := sorted(season for season in seasons if FIRST_SEASON <= season <= today().year)):
        raise StockyardError(f"There are no pitches for {store.root}. Load some with `stockyard run`.")
    return in_range


def seasons_due(store: Store, day: date) -> list[int]:
    """The season under way, and any whose last days went unfetched because nothing was running."""
    due = []
    for season in (day.year - 1, day.year):
        first, last = _season_dates(season)
        unsettled = any(on < played + TRAILING_WINDOW for played, on in read_fetch_log(store, season).items())
        if first < day <= last + TRAILING_WINDOW or unsettled:
            due.append(season)
    return due


def _season_dates(season: int) -> tuple[date, date]:
    from stockyard_assets.sources.http import ServiceError, open_client
    from stockyard_assets.sources.stats_api.client import fetch_season_dates

    try:
        # A schedule has a minute to decide.
        with open_client(stats_api_url(), timeout=10) as client:
            return fetch_season_dates(client, season, attempts=2)
    except ServiceError:
        return widest_season(season)
