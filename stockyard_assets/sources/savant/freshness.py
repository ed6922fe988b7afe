"""Whether a downloaded season is keeping up with the games."""

from datetime import date

import pandas as pd

from stockyard_assets.baseball.vocabulary import SPRING
from stockyard_assets.check_result import CheckResult

DAYS_SAVANT_MAY_LAG = 2
# From April to September, the All-Star break is the longest gap between games.
LONGEST_BREAK_DAYS = 5


def check_freshness(pitches: pd.DataFrame, schedule: pd.DataFrame, today: date) -> CheckResult:
    """Against the schedule and, since that may be stale too, against the calendar."""
    if pitches.empty:
        return CheckResult(True, "no games yet")
    through, now = pitches["game_date"].max(), pd.Timestamp(today)
    played = pd.to_datetime(schedule.loc[schedule["game_type"] != SPRING, "game_date"])
    behind = ((played > through) & (played < now - pd.Timedelta(days=DAYS_SAVANT_MAY_LAG))).any()
    in_season = date(through.year, 4, 10) <= today <= date(through.year, 9, 25)
    stalled = in_season and (now - through).days > LONGEST_BREAK_DAYS + DAYS_SAVANT_MAY_LAG
    return CheckResult(not (behind or stalled), f"pitches run through {through:%Y-%m-%d}, and today is {today}")
