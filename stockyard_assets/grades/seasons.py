"""Grading a stored season, and finding the recalibration that it was given."""

import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.features.stored import read_for
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import is_own_league
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.files import read_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS


def grade_stored_season(
    store: Store, bundle: Bundle, season: int
) -> tuple[pd.DataFrame, pd.DataFrame, Recalibration | None]:
    """Grades, the labels and actual run values beside them, and the season's recalibration if it gets one."""
    pitches, grader = store.read(PITCH_FEATURES, season), Grader.of(bundle)
    targets = read_for(pitches, store, RUN_VALUE_TARGETS, season, [*LABELS, "rv"])
    league = Settings.load(store).league
    labels = targets[LABELS].to_numpy() if is_recalibrated(pitches, league) else None
    grades, recalibration = grader.grade_season(pitches, labels, beside_mlb=league != MLB)
    return grades, targets, recalibration


def is_recalibrated(pitches: pd.DataFrame, league: str = MLB) -> bool:
    regular = regular_season(pitches[["game_type", "game_pk", "pitcher"]])
    return is_own_league(regular, len(regular), league)


def stored_recalibration(store: Store, bundle: Bundle, season: int) -> Recalibration | None:
    path = store.recalibration_file(season)
    saved = read_json(path) if path.exists() else {}
    return saved["terms"] if saved.get("champion") == bundle.id else None
