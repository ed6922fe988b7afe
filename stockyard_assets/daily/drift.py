"""Whether the inputs themselves have moved: one park's tracking, or the whole league."""

import pandas as pd

from stockyard_assets.check_result import CheckResult
from stockyard_assets.daily.changes import GameShifts
from stockyard_assets.pitches.eligibility import regular_season

RECENT_HOME_GAMES, MIN_HOME_GAMES = 6, 3
# Just beyond the most that any park strayed over six games in 2023-24.
PARK_LIMITS = {"speed_mph": 0.9, "ride_in": 1.8, "release_height_ft": 0.25, "extension_ft": 0.3, "spin_rpm": 80}
LEAGUE_LIMITS = {"speed_mph": 1.0, "ride_in": 1.0, "spin_rpm": 80, "zone_z": 0.1, "outside_zone": 0.05}
LEAGUE_COLUMNS = ["game_type", "primary_fastball", *LEAGUE_LIMITS]
MIN_PITCHES = 20_000


def check_parks(outings: pd.DataFrame) -> CheckResult:
    outings = regular_season(outings)
    if outings.empty:
        return CheckResult(True, "no regular-season games yet")
    games = GameShifts(outings)
    shifts = outings[["park", "game_date", "game_pk"]].assign(**{q: games.of_everyone(q) for q in PARK_LIMITS})
    recent = shifts.drop_duplicates("game_pk").sort_values("game_date").groupby("park").tail(RECENT_HOME_GAMES)
    parks = recent.groupby("park")[list(PARK_LIMITS)].mean()[recent.groupby("park").size() >= MIN_HOME_GAMES]
    problems = [
        f"at {park}, {quantity} reads {shift:+.2f} against the same pitchers elsewhere"
        for quantity, limit in PARK_LIMITS.items()
        for park, shift in parks[quantity].items()
        if abs(shift) > limit
    ]
    return CheckResult.of(problems, f"the last {RECENT_HOME_GAMES} games at each of {len(parks)} parks read normally")


def check_league(pitches: pd.DataFrame, last_season: pd.DataFrame) -> CheckResult:
    now, before = (rows[rows["primary_fastball"]] for rows in map(regular_season, (pitches, last_season)))
    if min(len(now), len(before)) < MIN_PITCHES:
        return CheckResult(True, "not enough pitches of this season and the last to compare")
    change = now[list(LEAGUE_LIMITS)].mean() - before[list(LEAGUE_LIMITS)].mean()
    problems = [
        f"fastballs' {q} moved {change[q]:+.2f} since last season"
        for q, limit in LEAGUE_LIMITS.items()
        if abs(change[q]) > limit
    ]
    return CheckResult.of(problems, "fastballs' speed, shape and location are in line with last season's")
