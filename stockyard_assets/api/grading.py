"""Grade and explain any pitches, with no pipeline run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from stockyard_assets.api.folders import DataDir, data_folder, noted
from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.errors import StockyardError
from stockyard_assets.explain.explanations import Explanations
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, bundle_constants, scale_of
from stockyard_assets.models.bundle import Bundle, bundle_for_new_pitches
from stockyard_assets.reports.wording import provenance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.shap import EXPLAINED
from stockyard_assets.upgrade import upgraded

if TYPE_CHECKING:
    from stockyard_assets.grades.any_file import GradedFile

Pitches: TypeAlias = Any
"""The path of a file or a folder, a pandas, polars, Arrow or DuckDB table, or a list of those."""


def grade(pitches: Pitches, data_dir: DataDir = None) -> pd.DataFrame:
    """One row a pitcher and pitch type, with the four grades.

    Uses the folder's champion if it has a real one, else the shipped model; `attrs["note"]` says which.
    """
    from stockyard_assets.grades.any_file import by_pitch_type

    graded, bundle, points_per_sd, note = _graded(pitches, data_dir)
    return noted(by_pitch_type(graded, bundle, points_per_sd), note, left_out=graded.left_out)


def grade_pitches(pitches: Pitches, data_dir: DataDir = None) -> pd.DataFrame:
    """One row a graded pitch: the columns of `pitch_grades`, and each grade on the pitch-type scale."""
    graded, bundle, points_per_sd, note = _graded(pitches, data_dir)
    constants = bundle_constants(bundle.card["scale"], graded.through.year, points_per_sd)
    plus = {f"{g}_plus": scale_of(constants, PITCH_TYPE_LEVEL, g).plus(graded.grades[f"{g}_rv"]) for g in GRADES}
    return noted(graded.grades.assign(**plus), note, left_out=graded.left_out)


def explain(pitches: Pitches, data_dir: DataDir = None) -> Explanations:
    """SHAP units of these pitches. Read them with `.units(model)`, or pass them to `card` as `source`."""
    from stockyard_assets.explain.documents import build_meta
    from stockyard_assets.explain.era import Innings
    from stockyard_assets.explain.units import Season, explain_season

    graded, bundle, points_per_sd, _ = _graded(pitches, data_dir)
    seasons, through = {}, {}
    for season, rows in _with_every_grade(graded).groupby("season"):
        constants = bundle_constants(bundle.card["scale"], season, points_per_sd)
        seasons[season] = explain_season(
            bundle, Season(rows, graded.grades.loc[rows.index], constants, Innings(), graded.names)
        )
        through[season] = f"{rows['game_date'].max():%Y-%m-%d}"
    return Explanations.in_memory(build_meta(bundle, through, points_per_sd, simulated=False), seasons)


def explain_pitches(pitches: Pitches, model: str = "stuff", data_dir: DataDir = None) -> pd.DataFrame:
    """One row a pitch, from the shap library: `plus` = 100 + `baseline` + a column an input + `residual`."""
    from stockyard_assets.explain.single_pitches import split_pitches

    if model not in EXPLAINED:
        raise StockyardError(f"model must be {' or '.join(EXPLAINED)}.")
    graded, bundle, points_per_sd, note = _graded(pitches, data_dir)
    scale = scale_of(
        bundle_constants(bundle.card["scale"], graded.through.year, points_per_sd), PITCH_TYPE_LEVEL, model
    )
    rows = _with_every_grade(graded)
    return noted(split_pitches(bundle, model, rows, graded.grades.loc[rows.index, f"{model}_rv"], scale), note)


def _graded(pitches: Pitches, data_dir: DataDir) -> tuple[GradedFile, Bundle, float, str]:
    from stockyard_assets.grades.any_file import grade_file
    from stockyard_assets.sources.to_grade import read_pitches

    store = upgraded(Store(data_folder(data_dir).resolve()))
    bundle = bundle_for_new_pitches(store)
    given = read_pitches(pitches if isinstance(pitches, list | tuple) else [pitches])
    graded = grade_file(given, bundle, None if store.simulated else store)
    in_sample = bool(graded.pitches["season"].isin(bundle.seasons).any())
    note = " ".join(
        [provenance(graded.through, False, in_sample), f"Grades come from {bundle.describe()}.", *graded.notes]
    )
    return graded, bundle, Settings.load(store).points_per_sd, note


def _with_every_grade(graded: GradedFile) -> pd.DataFrame:
    if (rows := graded.pitches[graded.grades["pitching_rv"].notna()]).empty:
        raise StockyardError(f"An explanation needs pitches with all four grades. {' '.join(graded.notes[1:-1])}")
    return rows
