"""The `pitches` table: every source's rows of one league, each with its status."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.calendar import today
from stockyard_assets.baseball.teams import MLB, ON_SAVANT
from stockyard_assets.baseball.vocabulary import REGULAR_SEASON
from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.compute.threads import take_rows
from stockyard_assets.pitches.classification.tags import with_pitch_types
from stockyard_assets.pitches.completeness import game_completeness, season_completeness
from stockyard_assets.pitches.eligibility import (
    BULLPEN,
    GRADED,
    NO_FASTBALL,
    NO_SITUATION,
    OTHER_LEAGUE,
    UNSCORED,
    count_statuses,
    is_filtered,
    lacks_fastball,
    pitch_status,
)
from stockyard_assets.sources.devices import adapter as devices
from stockyard_assets.sources.devices.rows import in_a_bullpen, in_an_unscored_game
from stockyard_assets.sources.merging import merge_pitches
from stockyard_assets.sources.savant import adapter as savant
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import SCHEDULE
from stockyard_assets.store.tables.pitches import GAME_COMPLETENESS, PITCH_COUNTS, PITCHES, SEASON_COMPLETENESS
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES

SITUATION = ["stand", "outs", "balls", "strikes", "call"]
TEAMS_LISTED = 6


def build_pitch_tables(store: Store, season: int) -> dict[Table, pd.DataFrame]:
    rows, left_out = _every_source(store, season)
    release_memory()
    belongs = in_league(rows, Settings.load(store).league)
    pitches = with_status(with_pitch_types(rows if belongs.all() else take_rows(rows, np.flatnonzero(belongs))))
    games, parks = game_completeness(pitches), set(pitches.loc[pitches["league"] == MLB, "park"].unique())
    others = rows[~belongs].assign(status=OTHER_LEAGUE)
    return {
        PITCHES: pitches,
        PITCH_COUNTS: pd.concat(map(count_statuses, [pitches, others, *left_out])),
        GAME_COMPLETENESS: games,
        SEASON_COMPLETENESS: season_completeness(games, parks, store.read(SCHEDULE, season), today()),
    }


def _every_source(store: Store, season: int) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The season's rows, and apart from them any devices' rows that make no game, with the reason as their status."""
    from_savant = savant.as_pitches(store.read(RAW_PITCHES, season))
    if (rows := store.read(DEVICE_PITCHES, season)).empty:
        return from_savant, []
    reasons = np.select([in_a_bullpen(rows), in_an_unscored_game(rows)], [BULLPEN, UNSCORED], "")
    left_out = rows.loc[reasons != "", ["season"]].assign(game_type=REGULAR_SEASON, status=reasons[reasons != ""])
    if len(left_out) == len(rows):
        return from_savant, [left_out]
    rows = devices.as_pitches(take_rows(rows, np.flatnonzero(reasons == "")))
    release_memory()
    return merge_pitches([from_savant[rows.columns], rows]), [left_out]


def in_league(pitches: pd.DataFrame, league: str) -> np.ndarray:
    """A league that the user names takes whatever is neither MLB's nor Triple-A's."""
    return (pitches["league"] == league if league in ON_SAVANT else pitches["league"].isna()).to_numpy()


def with_status(pitches: pd.DataFrame) -> pd.DataFrame:
    """`pitches` are one season's, in order. A pitcher who truly threw no fastball is measured by his hardest pitch."""
    status = pitch_status(pitches)
    status[(status == GRADED) & pitches[SITUATION].isna().any(axis=1).to_numpy()] = NO_SITUATION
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
