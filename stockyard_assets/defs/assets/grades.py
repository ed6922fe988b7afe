"""Grades by pitch, the plus scale, its roll-ups, and how accurate they prove."""

from stockyard_assets.defs.assets.gate import champion
from stockyard_assets.defs.assets.pitches import game_lines, pitch_features, pitchers, pitches
from stockyard_assets.defs.declaring import Built, Check, Step, season_asset
from stockyard_assets.models.bundle import champion_or_shipped, is_in_sample
from stockyard_assets.store.files import json_bytes
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables import grades as tables
from stockyard_assets.store.tables.evaluation import SCORED_UNITS, SEASON_ACCURACY
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import OUTING_RUN_VALUES, PITCH_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.lines import PITCHERS

SUMS_TO_ONE = Check("probabilities_sum_to_1", "Each model's nine probabilities sum to 1 for every pitch.")
CALIBRATED = Check("calibrated", "Pitching's probabilities match the observed rates.")
NO_DRIFT = Check(
    "calibration_drift", "The season needs only a small correction or, outside MLB, fits well after it.", blocking=False
)
UNBIASED = Check("calibrated_by_pitch_type", "Pitching gives each pitch type its actual run value.", blocking=False)
LEAGUE_IS_100 = Check("league_mean_is_100", "Each grade averages 100 over the league's pitches.")


@season_asset(RUN_VALUE_TARGETS, group_name="grades", deps=[pitches, pitch_features, champion], needs=[PITCH_FEATURES])
def run_value_targets(season: int, store: Store) -> Built:
    """Labelled and priced with the champion's own run values."""
    from stockyard_assets.models.labels import label_season

    return Built({RUN_VALUE_TARGETS: label_season(store, season, champion_or_shipped(store).run_values)})


@season_asset(
    PITCH_GRADES,
    OUTING_RUN_VALUES,
    group_name="grades",
    deps=[pitch_features, run_value_targets, champion],
    needs=[PITCH_FEATURES],
    checks=[SUMS_TO_ONE, CALIBRATED, NO_DRIFT, UNBIASED],
)
def pitch_grades(season: int, store: Store) -> Built:
    from stockyard_assets.grades import checks
    from stockyard_assets.grades.scale import outing_run_values
    from stockyard_assets.grades.seasons import grade_stored_season
    from stockyard_assets.pitches.targets import LABELS

    grades, targets, recalibration = grade_stored_season(store, champion_or_shipped(store), season)
    labels, league = targets[LABELS].to_numpy(), Settings.load(store).league
    calibrated, no_drift = checks.check_against_results(grades, labels, recalibration, league)
    return Built(
        {PITCH_GRADES: grades, OUTING_RUN_VALUES: outing_run_values(grades)},
        {store.recalibration_file(season): json_bytes({"champion": store.champion_id(), "terms": recalibration})},
        {
            SUMS_TO_ONE: checks.check_probabilities(grades),
            CALIBRATED: calibrated,
            NO_DRIFT: no_drift,
            UNBIASED: checks.check_bias_by_pitch_type(grades, targets["rv"].to_numpy()),
        },
    )


def publish_constants(store: Store) -> None:
    from stockyard_assets.grades.constants_file import write_constants_file

    write_constants_file(store)


@season_asset(
    PLUS_SCALE_CONSTANTS,
    group_name="grades",
    deps=[pitch_grades],
    needs=[PITCH_GRADES],
    other_inputs=lambda store, _: Settings.load(store).points_per_sd,
    afterwards=publish_constants,
)
def plus_scale_constants(season: int, store: Store) -> Built:
    from stockyard_assets.grades.scale import season_constants

    spread, settings = champion_or_shipped(store).card["scale"], Settings.load(store)
    outings = store.read(OUTING_RUN_VALUES, season)
    constants = season_constants(spread, season, settings.points_per_sd, outings, settings.league)
    return Built({PLUS_SCALE_CONSTANTS: constants})


def roll_up_asset(*outputs: Table, checks: tuple[Check, ...] = ()) -> Step:
    def roll_up(season: int, store: Store) -> Built:
        from stockyard_assets.grades.checks import check_league_mean
        from stockyard_assets.grades.rollups import grade_table

        outings, constants, names = (store.read(t, season) for t in (OUTING_RUN_VALUES, PLUS_SCALE_CONSTANTS, PITCHERS))
        in_sample = is_in_sample(store, season)
        built = {table: grade_table(table, outings, constants, names, in_sample) for table in outputs}
        return Built(built, check_results={check: check_league_mean(built[outputs[0]], constants) for check in checks})

    roll_up.__name__ = outputs[0].name
    deps = [pitch_grades, plus_scale_constants, pitchers]
    return season_asset(*outputs, group_name="grades", deps=deps, needs=[PITCH_GRADES], checks=checks)(roll_up)


pitcher_grades = roll_up_asset(tables.PITCHER_GRADES, tables.PITCHER_SPLIT_GRADES, checks=(LEAGUE_IS_100,))
pitch_type_grades = roll_up_asset(tables.PITCH_TYPE_GRADES, tables.PITCH_TYPE_SPLIT_GRADES, checks=(LEAGUE_IS_100,))
month_grades = roll_up_asset(tables.MONTH_GRADES)
game_grades = roll_up_asset(tables.GAME_GRADES)


@season_asset(
    SEASON_ACCURACY,
    SCORED_UNITS,
    group_name="grades",
    deps=[pitch_grades, run_value_targets, game_lines],
    needs=[PITCH_GRADES],
)
def season_accuracy(season: int, store: Store) -> Built:
    from stockyard_assets.evaluation.quality import measure_new_season
    from stockyard_assets.reports.quality_tables import headline_rows

    measured = measure_new_season(store, champion_or_shipped(store), season)
    return Built(measured, metadata={"measures": headline_rows(measured[SEASON_ACCURACY])} if measured else {})
