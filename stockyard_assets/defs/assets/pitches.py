"""The one pitch table, and the features, box scores and names that follow from it."""

from typing import Any

from stockyard_assets.baseball.calendar import is_over, today
from stockyard_assets.defs.assets.sources import device_pitches, raw_pitches, reported_lines, schedule
from stockyard_assets.defs.building import log
from stockyard_assets.defs.declaring import Built, Check, season_asset
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS
from stockyard_assets.store.tables.pitches import GAME_COMPLETENESS, PITCH_COUNTS, PITCHES, SEASON_COMPLETENESS
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES

MOSTLY_GRADED = Check("mostly_graded", "Nearly all regular-season rows can be graded.", blocking=False)
ONE_LEAGUE = Check("one_league", "No game of another league had to be left out.", blocking=False)
WHOLE_GAMES = Check("whole_games", "Nearly every plate appearance of the season is stored.", blocking=False)


@season_asset(
    PITCHES,
    PITCH_COUNTS,
    GAME_COMPLETENESS,
    SEASON_COMPLETENESS,
    group_name="pitches",
    deps=[raw_pitches, device_pitches, schedule],
    needs=[RAW_PITCHES, DEVICE_PITCHES],
    other_inputs=lambda store, season: (Settings.load(store).league, is_over(season, today())),
    checks=[MOSTLY_GRADED, ONE_LEAGUE, WHOLE_GAMES],
)
def pitches(season: int, store: Store) -> Built:
    from stockyard_assets.pitches.classification.tags import describe_changes
    from stockyard_assets.pitches.completeness import check_whole_games
    from stockyard_assets.pitches.eligibility import check_share_graded
    from stockyard_assets.pitches.table import build_pitch_tables, check_one_league

    tables = build_pitch_tables(store, season)
    counts = tables[PITCH_COUNTS]
    results = {
        MOSTLY_GRADED: check_share_graded(counts),
        ONE_LEAGUE: check_one_league(counts, Settings.load(store).league),
        WHOLE_GAMES: check_whole_games(tables[SEASON_COMPLETENESS]),
    }
    metadata: dict[str, Any] = {"rows by status": counts.drop(columns="season").to_dict("records")}
    for changes in describe_changes(tables[PITCHES]):
        log.info("  %d: %s", season, changes)
        metadata["pitch types"] = changes
    return Built(tables, check_results=results, metadata=metadata)


@season_asset(PITCH_FEATURES, group_name="pitches", deps=[pitches], needs=[PITCHES])
def pitch_features(season: int, store: Store) -> Any:
    from stockyard_assets.features.inputs import FEATURE_SOURCE_COLUMNS, build_features

    return build_features(store.read(PITCHES, season, FEATURE_SOURCE_COLUMNS))


@season_asset(GAME_LINES, group_name="pitches", deps=[pitches], needs=[PITCHES])
def game_lines(season: int, store: Store) -> Any:
    from stockyard_assets.pitches.game_lines import GAME_LINE_COLUMNS, build_game_lines

    return build_game_lines(store.read(PITCHES, season, GAME_LINE_COLUMNS))


@season_asset(
    PITCHERS,
    group_name="pitches",
    deps=[pitches, game_lines, reported_lines],
    needs=[PITCHES],
)
def pitchers(season: int, store: Store) -> Any:
    from stockyard_assets.pitches.pitchers import describe_pitchers

    return describe_pitchers(store, season)
