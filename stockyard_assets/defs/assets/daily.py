"""What an analyst reads each morning."""

from typing import Any

from stockyard_assets.defs.assets.grades import pitch_grades, pitcher_grades, plus_scale_constants, run_value_targets
from stockyard_assets.defs.assets.pitches import pitch_features, pitchers, pitches
from stockyard_assets.defs.declaring import Built, Check, season_asset
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS, STUFF_SENSITIVITY
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCHER_GRADES
from stockyard_assets.store.tables.lines import PITCHERS

PARKS_AGREE = Check("park_drift", "No park's tracking has lately strayed from the others.", blocking=False)
LEAGUE_STEADY = Check("input_drift", "The league's inputs are in line with last season's.", blocking=False)


@season_asset(
    OUTINGS,
    group_name="daily",
    deps=[pitches, pitch_features, pitch_grades, run_value_targets, plus_scale_constants],
    needs=[PITCH_GRADES],
    looks_back={pitch_features: 1},
    checks=[PARKS_AGREE, LEAGUE_STEADY],
)
def outings(season: int, store: Store) -> Built:
    from stockyard_assets.daily.drift import LEAGUE_COLUMNS, check_league, check_parks
    from stockyard_assets.daily.outings import build_outings

    rows = build_outings(store, season)
    now, before = (store.read(PITCH_FEATURES, year, LEAGUE_COLUMNS) for year in (season, season - 1))
    return Built(
        {OUTINGS: rows}, check_results={PARKS_AGREE: check_parks(rows), LEAGUE_STEADY: check_league(now, before)}
    )


@season_asset(MOVERS, group_name="daily", deps=[outings, pitchers], needs=[OUTINGS], looks_back={outings: 1})
def movers(season: int, store: Store) -> Any:
    from stockyard_assets.daily.movers import find_movers

    names = store.read(PITCHERS, season).set_index("pitcher")["name"]
    return find_movers(store.read(OUTINGS, [season - 1, season]), season, names)


@season_asset(
    STUFF_SENSITIVITY, group_name="daily", deps=[pitch_features, pitch_grades, pitcher_grades], needs=[PITCHER_GRADES]
)
def stuff_sensitivity(season: int, store: Store) -> Any:
    from stockyard_assets.advice.reshaping import StuffGrader, sensitivities, stored_pitches

    return sensitivities(
        StuffGrader.of_season(store, champion_or_shipped(store), season), stored_pitches(store, season)
    )
