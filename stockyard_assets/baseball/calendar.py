"""Baseball's calendar: today, and when a season is over."""

import os
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from stockyard_assets.errors import StockyardError

# Savant has pitches from 2008. Downloads of season lines start with Statcast itself.
FIRST_SEASON, FIRST_SEASON_OF_LINES = 2008, 2015
TIME_ZONE = "America/New_York"
SHORT_SEASON, SHORT_SEASON_SHARE = 2020, 60 / 162
# As month and day. Every regular season has reached the first, and none has run past the second.
LAST_WEEK, OVER_BY = (9, 26), (10, 10)


def is_over(season: int, today: date) -> bool:
    return today >= date(season, *OVER_BY)


def usual_last_day(season: int) -> date:
    """The regular season ends on the first Sunday from 27 September, unless games have to be made up."""
    earliest = date(season, 9, 27)
    return earliest + timedelta(days=6 - earliest.weekday())


def last_season_that_may_be_over(today: date) -> int:
    return today.year if today >= usual_last_day(today.year) else today.year - 1


def is_closed(season: int) -> bool:
    """By December the postseason is over and its revisions are in."""
    return today() >= date(season, 12, 1)


def today() -> date:
    """Baseball's date, which is US Eastern. STOCKYARD_TODAY replays an earlier morning."""
    replayed = os.environ.get("STOCKYARD_TODAY")
    try:
        return date.fromisoformat(replayed) if replayed else datetime.now(ZoneInfo(TIME_ZONE)).date()
    except ValueError as error:
        raise StockyardError(
            f"STOCKYARD_TODAY is {replayed!r}, which is not a date. Write it as 2024-06-15."
        ) from error
