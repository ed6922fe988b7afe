"""Surrogates, SHAP units, and the documents that go with them."""

from stockyard_assets.defs.assets.gate import champion
from stockyard_assets.defs.assets.grades import pitch_grades, pitch_type_grades, pitcher_grades, plus_scale_constants
from stockyard_assets.defs.assets.pitches import game_lines, pitch_features, pitchers
from stockyard_assets.defs.assets.sources import reported_lines
from stockyard_assets.defs.declaring import Built, Check, season_asset, spanning_asset
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.store.files import read_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables import shap as tables
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES

FAITHFUL = Check("faithful", "Every surrogate of a grade has R² above the floor on held-out pitchers.")
PARTS_ADD_UP = Check("parts_add_up", "exact = league + baseline + features + residual, for every unit and target.")
STUFF_ADDS_UP = Check("stuff_outcomes_add_up", "Stuff's nine rv_ values sum to Stuff+ - 100.")
LOCATION_ADDS_UP = Check("location_outcomes_add_up", "Location's nine rv_ values sum to Location+ - 100.")
MATCHES_GRADES = Check("exact_is_the_grade", "Each unit's exact value is its published grade.")
SMALL_RESIDUALS = Check("small_residuals", "The surrogates still fit this season's units.", blocking=False)


@spanning_asset(group_name="explain", deps=[champion], checks=[FAITHFUL])
def surrogates(store: Store) -> Built:
    """Trees that imitate Stuff and Pitching by pitch group and matchup, fitted once for each champion."""
    from stockyard_assets.explain.fitting import ensure_surrogates

    result = ensure_surrogates(store, bundle := champion_or_shipped(store))
    return Built(
        check_results={FAITHFUL: result},
        metadata={"fidelity": [row for row in read_json(bundle.fidelity_file) if row["target"] == "plus"]},
        depends_on=sorted(bundle.surrogates.glob("[!.]*")),
    )


@season_asset(
    tables.UNITS_STUFF,
    tables.UNITS_PITCHING,
    tables.UNITS_LOCATION,
    tables.UNIT_VALUES,
    tables.UNIT_FEATURES,
    tables.PITCHER_ERA,
    group_name="explain",
    deps=[
        surrogates,
        pitch_features,
        pitch_grades,
        plus_scale_constants,
        pitch_type_grades,
        game_lines,
        pitchers,
        reported_lines,
    ],
    needs=[PITCH_TYPE_GRADES],
    checks=[PARTS_ADD_UP, STUFF_ADDS_UP, LOCATION_ADDS_UP, MATCHES_GRADES, SMALL_RESIDUALS],
)
def shap_units(season: int, store: Store) -> Built:
    """One row a pitcher, season, pitch type and target: what each input adds, from every regular-season pitch."""
    from stockyard_assets.explain import checks
    from stockyard_assets.explain.seasons import stored_season
    from stockyard_assets.explain.units import explain_season

    bundle = champion_or_shipped(store)
    units = explain_season(bundle, stored_season(store, bundle, season))
    check_results = {
        PARTS_ADD_UP: checks.check_parts_add_up(units),
        STUFF_ADDS_UP: checks.check_outcomes_add_up(units, "stuff"),
        LOCATION_ADDS_UP: checks.check_outcomes_add_up(units, "location"),
        MATCHES_GRADES: checks.check_matches_grades(units, store.read(PITCH_TYPE_GRADES, season)),
        SMALL_RESIDUALS: checks.check_residuals(units, Settings.load(store).points_per_sd),
    }
    return Built(units, check_results=check_results, metadata={"units": len(units[tables.UNIT_VALUES])})


@spanning_asset(group_name="explain", deps=[surrogates, shap_units, pitcher_grades])
def fidelity_report(store: Store) -> Built | None:
    """`meta.json`, `fidelity.csv` and `importance.csv`, which make the `shap` folder readable on its own."""
    if not store.has(tables.UNIT_VALUES):
        return None
    from stockyard_assets.explain.documents import Documents

    documents = Documents(store, champion_or_shipped(store))
    return Built(files=documents.files(), metadata=documents.summary())
