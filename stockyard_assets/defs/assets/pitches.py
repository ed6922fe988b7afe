"""From raw pitches to features, box scores and names."""

from typing import Any

from stockyard_assets.defs.assets.sources import raw_pitches, reported_lines
from stockyard_assets.defs.building import Built, Check
from stockyard_assets.defs.declaring import season_asset
from stockyard_assets.store.fingerprints import signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PLAYERS, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCH_COUNTS, PITCH_FEATURES, RAW_PITCHES

MOSTLY_GRADED = Check("mostly_graded", "Nearly all regular-season rows can be graded.", blocking=False)


@season_asset(
    PITCH_FEATURES, PITCH_COUNTS, group_name="pitches", deps=[raw_pitches], needs=RAW_PITCHES, checks=[MOSTLY_GRADED]
)
def pitch_features(season: int, store: Store) -> Built:
    from stockyard_assets.pitches.eligibility import check_share_graded
    from stockyard_assets.pitches.features import FEATURE_SOURCE_COLUMNS, build_features

    features, counts = build_features(store.read(RAW_PITCHES, season, FEATURE_SOURCE_COLUMNS))
    return Built(
        {PITCH_FEATURES: features, PITCH_COUNTS: counts},
        findings={MOSTLY_GRADED: check_share_graded(counts)},
        notes={"rows by status": counts.drop(columns="season").to_dict("records")},
    )


@season_asset(GAME_LINES, group_name="pitches", deps=[raw_pitches], needs=RAW_PITCHES)
def game_lines(season: int, store: Store) -> Any:
    from stockyard_assets.pitches.game_lines import GAME_LINE_COLUMNS, build_game_lines

    return build_game_lines(store.read(RAW_PITCHES, season, GAME_LINE_COLUMNS))


def sources_of_names(store: Store, _: int) -> list[str | None]:
    return [signature(path) for table in (RAW_PITCHES, REPORTED_LINES, PLAYERS) for path in store.paths(table)]


@season_asset(
    PITCHERS,
    group_name="pitches",
    deps=[raw_pitches, game_lines, reported_lines],
    needs=RAW_PITCHES,
    other_inputs=sources_of_names,
)
def pitchers(season: int, store: Store) -> Any:
    from stockyard_assets.pitches.pitchers import describe_pitchers

    return describe_pitchers(store, season)
