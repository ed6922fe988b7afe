"""A stored season, gathered for explanation."""

from stockyard_assets.baseball.calendar import is_closed
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.explain.era import fit_pace
from stockyard_assets.explain.units import GradedSeason
from stockyard_assets.features.stored import read_for, read_regular_season
from stockyard_assets.grades.scale import has_own_mean
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCH_GRADES, PLUS_SCALE_CONSTANTS, probability_columns
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, REPORTED_LINES

GRADE_COLUMNS = [
    *("stuff_rv", "location_rv", "pitching_rv"),
    *(name for model in ("stuff", "stuff_at_count", "pitching") for name in probability_columns(model)),
]


def stored_season(store: Store, bundle: Bundle, season: int) -> GradedSeason:
    pitches = read_regular_season(store, season, None, ["outcome"])
    release_memory()
    grades = read_for(pitches, store, PITCH_GRADES, season, GRADE_COLUMNS, ONLY_REGULAR)
    release_memory()
    games, lines, constants = (
        store.read(table, season) for table in (GAME_LINES, REPORTED_LINES, PLUS_SCALE_CONSTANTS)
    )
    return GradedSeason(
        pitches=pitches,
        grades=grades,
        recalibration=stored_recalibration(store, bundle, season),
        constants=constants,
        innings=fit_pace(pitches[["pitcher", "outcome"]], games, lines, has_own_mean(constants)),
        names=store.read(PITCHERS, season).set_index("pitcher")["name"],
        is_mlb=Settings.load(store).league == MLB,
        cache=None if is_closed(season) else store.root / "cache" / "shap",
    )
