"""Each table of a season as the pipeline would have built it on an earlier day, by the pipeline's own functions."""

from collections.abc import Callable

import pandas as pd

from stockyard_assets.daily.movers import find_movers
from stockyard_assets.daily.outings import build_outings
from stockyard_assets.features.inputs import FEATURE_SOURCE_COLUMNS, build_features
from stockyard_assets.grades.rollups import grade_table
from stockyard_assets.grades.scale import outing_run_values, season_constants
from stockyard_assets.grades.seasons import grade_stored_season
from stockyard_assets.models.bundle import champion_or_shipped, is_in_sample
from stockyard_assets.models.labels import label_season
from stockyard_assets.pitches.completeness import game_completeness, season_completeness
from stockyard_assets.pitches.game_lines import GAME_LINE_COLUMNS, build_game_lines
from stockyard_assets.pitches.pitchers import describe_pitchers
from stockyard_assets.pitches.table import build_pitch_tables, with_status
from stockyard_assets.projection.held_out_grades import build_held_out_grades
from stockyard_assets.projection.stored import build_forecasts, project_stored_games, projectors_file
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import GAME_GRADES, OUTING_RUN_VALUES, PITCH_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, REPORTED_LINES, SCHEDULE
from stockyard_assets.store.tables.pitches import PITCHES, SEASON_COMPLETENESS
from stockyard_assets.store.tables.projections import FORECASTS, HELD_OUT_GRADES, IN_SEASON_PROJECTIONS
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES


def rebuild(table: Table, then: Store, now: Store, day: pd.Timestamp) -> pd.DataFrame:
    """`then` is the folder as of `day`, which gives each table the ones before it. `now` is the folder as stored."""
    season, bundle, so_far = day.year, champion_or_shipped(now), [("game_date", "<=", day.date())]
    settings = Settings.load(now)

    def read(other: Table, columns: list[str] | None = None) -> pd.DataFrame:
        return then.read(other, season, columns)

    builders: dict[Table, Callable[[], pd.DataFrame]] = {
        RAW_PITCHES: lambda: now.read(RAW_PITCHES, season, where=so_far),
        DEVICE_PITCHES: lambda: now.read(DEVICE_PITCHES, season, where=so_far),
        # A device's pitch types are corrected from the pitcher's whole season, so they are worked out again.
        PITCHES: lambda: (
            build_pitch_tables(then, season)[PITCHES]
            if now.has(DEVICE_PITCHES, season)
            else with_status(now.read(PITCHES, season, where=so_far))
        ),
        # An export or a download has the season's totals, which cannot be cut at a date.
        REPORTED_LINES: pd.DataFrame,
        SEASON_COMPLETENESS: lambda: season_completeness(
            game_completeness(read(PITCHES)), set(), read(SCHEDULE), day.date()
        ),
        # Whether a gap is a hole depends on how many others the season has.
        GAME_LINES: lambda: build_game_lines(read(PITCHES, GAME_LINE_COLUMNS)),
        PITCHERS: lambda: describe_pitchers(then, season, now.read(PITCHERS, season).set_index("pitcher")["name"]),
        PITCH_FEATURES: lambda: build_features(read(PITCHES, FEATURE_SOURCE_COLUMNS)),
        RUN_VALUE_TARGETS: lambda: label_season(then, season, bundle.run_values),
        PITCH_GRADES: lambda: grade_stored_season(then, bundle, season)[0],
        OUTING_RUN_VALUES: lambda: outing_run_values(read(PITCH_GRADES)),
        PLUS_SCALE_CONSTANTS: lambda: season_constants(
            bundle.card["scale"], season, settings.points_per_sd, read(OUTING_RUN_VALUES), settings.league
        ),
        GAME_GRADES: lambda: grade_table(
            GAME_GRADES, read(OUTING_RUN_VALUES), read(PLUS_SCALE_CONSTANTS), read(PITCHERS), is_in_sample(now, season)
        ),
        OUTINGS: lambda: build_outings(then, season),
        MOVERS: lambda: find_movers(
            then.read(OUTINGS, [season - 1, season]), season, read(PITCHERS).set_index("pitcher")["name"]
        ),
        HELD_OUT_GRADES: lambda: build_held_out_grades(then, season),
        # A folder of the first release has no fitted projections until its next run.
        IN_SEASON_PROJECTIONS: lambda: (
            project_stored_games(then, season) if projectors_file(now).exists() else pd.DataFrame()
        ),
        FORECASTS: lambda: build_forecasts(then, season, read(IN_SEASON_PROJECTIONS)),
    }
    return builders[table]()
