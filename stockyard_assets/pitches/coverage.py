"""How much of a season the stored pitches cover."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from stockyard_assets.baseball.calendar import LAST_WEEK, SHORT_SEASON, is_over
from stockyard_assets.baseball.vocabulary import POSTSEASON, REGULAR_SEASON
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.pitches import PITCHES

MIN_SHARE_OF_DAYS = 0.9
# One team's or one pitcher's file has a few teams in most of its games, and holds half of each at best.
MIN_TEAM_BALANCE = 0.7
MIN_PITCHES_A_GAME = 220
MIN_PITCHERS_IN_A_CROSS_SECTION = 150


@dataclass(frozen=True)
class Coverage:
    whole_league: bool
    """Every team's games, from opening day to the last stored date."""
    complete: bool
    """The same, to the end of the regular season."""


def is_cross_section(rows: pd.DataFrame, pitches: int) -> bool:
    """Whether these rows' average can stand for the league's. That of a few chosen pitchers cannot."""
    whole_games = pitches >= MIN_PITCHES_A_GAME * rows["game_pk"].nunique()
    return whole_games or rows["pitcher"].nunique() >= MIN_PITCHERS_IN_A_CROSS_SECTION


def season_coverage(store: Store, season: int, today: date) -> Coverage:
    rows = store.read(PITCHES, season, ["game_pk", "game_date", "game_type", "team", "opponent"])
    is_regular = rows["game_type"] == REGULAR_SEASON
    games = rows[is_regular & ~rows["game_pk"].duplicated()]
    if games.empty:
        return Coverage(False, False)
    played = pd.concat([games["team"], games["opponent"]]).value_counts()
    opening_day = pd.Timestamp(season, 7, 25) if season == SHORT_SEASON else pd.Timestamp(season, 4, 8)
    days, last_day = games["game_date"].drop_duplicates(), games["game_date"].max()
    whole_league = (
        played.min() + 2 >= MIN_TEAM_BALANCE * played.max()
        and is_regular.sum() >= MIN_PITCHES_A_GAME * len(games)
        and days.min() <= opening_day
        and len(days) >= MIN_SHARE_OF_DAYS * (last_day - opening_day).days
    )
    over = is_over(season, today) or rows["game_type"].isin(POSTSEASON).any()
    return Coverage(bool(whole_league), bool(whole_league and over and last_day >= pd.Timestamp(season, *LAST_WEEK)))
