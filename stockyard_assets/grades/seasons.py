"""Grading a stored season, and finding the recalibration that it was given."""

import numpy as np
import pandas as pd

from stockyard_assets.features.stored import read_for
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import is_own_league
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.pitches.eligibility import regular_season
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.files import read_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS


def grade_stored_season(
    store: Store, bundle: Bundle, season: int
) -> tuple[pd.DataFrame, np.ndarray, Recalibration | None]:
    """Grades, the labels beside them, and the season's recalibration if it gets one."""
    pitches, grader = store.read(PITCH_FEATURES, season), Grader.of(bundle)
    labels = read_for(pitches, store, RUN_VALUE_TARGETS, season, LABELS).to_numpy()
    if not is_recalibrated(pitches):
        return grader.grade(pitches), labels, None
    grades, recalibration = grader.grade_season(pitches, labels)
    return grades, labels, recalibration


def is_recalibrated(pitches: pd.DataFrame) -> bool:
    regular = regular_season(pitches[["game_type", "game_pk", "pitcher"]])
    return is_own_league(regular, len(regular))


def stored_recalibration(store: Store, bundle: Bundle, season: int) -> Recalibration | None:
    path = store.recalibration_file(season)
    saved = read_json(path) if path.exists() else {}
    return saved["terms"] if saved.get("champion") == bundle.id else None
