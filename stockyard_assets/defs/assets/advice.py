"""What designs, plans and comparables are worked out from. Nothing here changes a grade."""

from typing import Any

from stockyard_assets.defs.assets.grades import pitch_grades, pitch_type_grades, run_value_targets
from stockyard_assets.defs.assets.pitches import pitch_features, pitches
from stockyard_assets.defs.assets.sources import reported_lines
from stockyard_assets.defs.declaring import Built, Check, season_asset
from stockyard_assets.store.fingerprints import signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.advice import (
    BATTER_EVIDENCE,
    BATTER_TENDENCIES,
    BATTERS,
    PITCH_PROFILES,
    SEASONS_REMEMBERED,
)
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES
from stockyard_assets.store.tables.pitches import PITCHES

BATTERS_HELP = Check(
    "batters_help",
    "The batters' tendencies predict the season's latest pitches, held out, no worse than Pitching alone.",
    stops_downstream=False,
)


@season_asset(BATTERS, group_name="advice", deps=[pitches, reported_lines], needs=[PITCHES])
def batters(season: int, store: Store) -> Any:
    from stockyard_assets.pitches.batters import describe_batters

    return describe_batters(store, season)


@season_asset(
    PITCH_PROFILES,
    group_name="advice",
    deps=[pitch_features, pitch_grades, run_value_targets, pitch_type_grades],
    needs=[PITCH_TYPE_GRADES],
)
def pitch_profiles(season: int, store: Store) -> Any:
    from stockyard_assets.advice.profiles import build_profiles

    return build_profiles(store, season)


def earlier_evidence(store: Store, season: int) -> list[str | None]:
    """An asset's own tables are not counted among its inputs, and this one reads its earlier seasons."""
    return [signature(store.path(BATTER_EVIDENCE, season - back)) for back in range(1, SEASONS_REMEMBERED)]


@season_asset(
    BATTER_TENDENCIES,
    BATTER_EVIDENCE,
    group_name="advice",
    deps=[pitch_features, pitch_grades, run_value_targets, pitch_type_grades],
    needs=[PITCH_TYPE_GRADES],
    other_inputs=earlier_evidence,
    checks=[BATTERS_HELP],
)
def batter_tendencies(season: int, store: Store) -> Built:
    from stockyard_assets.advice.batters.seasons import fit_season

    tables, result = fit_season(store, season)
    return Built(tables, check_results={BATTERS_HELP: result})
