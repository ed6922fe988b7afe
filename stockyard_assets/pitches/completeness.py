"""How much of each game, and of a season, is stored."""

from collections.abc import Set
from datetime import date

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import LAST_WEEK, SHORT_SEASON, SHORT_SEASON_SHARE, is_over
from stockyard_assets.baseball.teams import MLB_TEAMS
from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.groups import starts_of_runs
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.pitches.holes import Holes

# Whole seasons reach 99.9%. Below this, totals such as innings and WAR would be visibly short.
MIN_SHARE_STORED = 0.99
GAMES_IN_A_SEASON, TEAMS = 2430, 30
# A few rained-out games are never made up.
GAMES_NOT_MADE_UP = 4
COUNTS = ["plate_appearances", "missing_plate_appearances"]


def game_completeness(pitches: pd.DataFrame) -> pd.DataFrame:
    holes, game = Holes.of(pitches), pitches["game_pk"].to_numpy()
    first = np.flatnonzero(starts_of_runs(game))
    stored = starts_of_runs(game, pitches["at_bat_number"].to_numpy()).astype(int) - holes.broken
    stored, missing = (np.add.reduceat(counts, first) for counts in (stored, holes.before + holes.after + holes.broken))
    games = pitches[["season", "game_pk", "game_date", "game_type"]].take(first)
    return games.assign(plate_appearances=stored, missing_plate_appearances=missing, whole=missing == 0)


def season_completeness(games: pd.DataFrame, parks: Set[str], schedule: pd.DataFrame, today: date) -> pd.DataFrame:
    """One row, or none before the regular season."""
    if (games := regular_season(games)).empty:
        return pd.DataFrame()
    season, through, totals = int(games["season"].iloc[0]), games["game_date"].max(), games[COUNTS].sum()
    absent = 0
    if len(schedule):
        played = regular_season(schedule[schedule["game_date"] <= through])
        absent = int((~played["game_pk"].isin(games["game_pk"])).sum())
    # A season stored up to its last week was meant to be whole. One that stops sooner is only behind.
    elif len(parks & MLB_TEAMS) >= TEAMS and is_over(season, today) and through >= pd.Timestamp(season, *LAST_WEEK):
        short = round(GAMES_IN_A_SEASON * (SHORT_SEASON_SHARE if season == SHORT_SEASON else 1)) - len(games)
        absent = short if short > GAMES_NOT_MADE_UP else 0
    share = totals["plate_appearances"] / totals.sum() * len(games) / (len(games) + absent)
    facts = {"season": season, "games": len(games), "whole_games": games["whole"].sum(), "missing_games": absent}
    return pd.DataFrame([facts | totals.to_dict() | {"share_stored": share}])


def describe_holes(completeness: pd.DataFrame) -> str | None:
    """A sentence on a season's row of `season_completeness`, if too much of it is missing."""
    if completeness.empty or (row := completeness.to_dict("records")[0])["share_stored"] >= MIN_SHARE_STORED:
        return None
    absent = f", and {row['missing_games']:,} more are absent" if row["missing_games"] else ""
    return (
        f"{1 - row['share_stored']:.0%} of plate appearances are missing: "
        f"{row['games'] - row['whole_games']:,} of {row['games']:,} games have holes{absent}"
    )


def check_whole_games(completeness: pd.DataFrame) -> CheckResult:
    if holes := describe_holes(completeness):
        return CheckResult(False, f"{holes}. The pitches are graded, but no season line or WAR is derived from them")
    if completeness.empty:
        return CheckResult(True, "no regular-season games yet")
    row = completeness.to_dict("records")[0]
    whole = f"{row['whole_games']:,} of {row['games']:,} games are whole"
    return CheckResult(True, f"{whole}, and {row['share_stored']:.2%} of plate appearances are stored")
