"""The `pitches` table: every source's rows of one league, each with its status."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import today
from stockyard_assets.baseball.teams import MLB, is_mlb_game
from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.threads import take_rows
from stockyard_assets.pitches.completeness import game_completeness, season_completeness
from stockyard_assets.pitches.eligibility import (
    GRADED,
    NO_FASTBALL,
    OTHER_LEAGUE,
    count_statuses,
    is_filtered,
    lacks_fastball,
    pitch_status,
)
from stockyard_assets.sources.savant.adapter import as_pitches
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import SCHEDULE
from stockyard_assets.store.tables.pitches import GAME_COMPLETENESS, PITCH_COUNTS, PITCHES, SEASON_COMPLETENESS
from stockyard_assets.store.tables.sources import RAW_PITCHES

TEAMS_LISTED = 6


def build_pitch_tables(store: Store, season: int) -> dict[Table, pd.DataFrame]:
    rows = as_pitches(store.read(RAW_PITCHES, season))
    belongs = in_league(rows, Settings.load(store).league)
    pitches = with_status(rows if belongs.all() else take_rows(rows, np.flatnonzero(belongs)))
    games = game_completeness(pitches)
    return {
        PITCHES: pitches,
        PITCH_COUNTS: pd.concat(
            [count_statuses(part) for part in (pitches, rows[~belongs].assign(status=OTHER_LEAGUE))]
        ),
        GAME_COMPLETENESS: games,
        SEASON_COMPLETENESS: season_completeness(
            games, set(rows["park"][belongs].unique()), store.read(SCHEDULE, season), today()
        ),
    }


def in_league(pitches: pd.DataFrame, league: str) -> np.ndarray:
    games = pitches[["game_pk", "team", "opponent"]].drop_duplicates("game_pk").fillna("")
    wanted = [game for game, *teams in games.itertuples(index=False) if is_mlb_game(*teams) == (league == MLB)]
    return pitches["game_pk"].isin(wanted).to_numpy()


def with_status(pitches: pd.DataFrame) -> pd.DataFrame:
    """`pitches` are one season's, in order. A pitcher who truly threw no fastball is measured by his hardest pitch."""
    status = pitch_status(pitches)
    graded = np.asarray(status == GRADED)
    if (unmeasured := graded & lacks_fastball(pitches, graded)).any():
        status[unmeasured & is_filtered(pitches)] = NO_FASTBALL
    return pitches.assign(status=status)


def check_one_league(counts: pd.DataFrame, league: str) -> CheckResult:
    others = counts[counts["status"] == OTHER_LEAGUE]
    if others.empty:
        return CheckResult(True, f"every game is of this folder's league, {league}")
    parks = sorted(set(others["value"]))
    listed = ", ".join(parks[:TEAMS_LISTED]) + (" and others" if len(parks) > TEAMS_LISTED else "")
    return CheckResult(
        False,
        f"{others['pitches'].sum():,} pitches of games at {listed} are not of this folder's league, {league}, "
        "and are left out",
    )
