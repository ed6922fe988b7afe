"""Grade and explain any pitches, with no pipeline run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from stockyard_assets.api.folders import DataDir, data_folder, noted
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.errors import StockyardError
from stockyard_assets.explain.explanations import Explanations
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, bundle_constants, scale_of
from stockyard_assets.models.bundle import Bundle, bundle_for_new_pitches
from stockyard_assets.reports.wording import ON_MLB_SCALE, provenance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import MLB_RUN_VALUE_NAMES
from stockyard_assets.store.tables.shap import EXPLAINED
from stockyard_assets.upgrade import upgraded

if TYPE_CHECKING:
    from stockyard_assets.grades.any_file import GradedFile

Pitches: TypeAlias = Any
"""The path of a file or a folder, a pandas, polars, Arrow or DuckDB table, or a list of those."""


@dataclass(frozen=True)
class Graded:
    file: GradedFile
    bundle: Bundle
    constants: pd.DataFrame
    """The bundle's own scale, which is MLB's."""
    note: str


def grade(pitches: Pitches, data_dir: DataDir = None) -> pd.DataFrame:
    """For each pitcher, a row for all of his pitches and one for each type, with the four grades.

    Uses the folder's champion if it has a real one, else the shipped model; `attrs["note"]` says which.
    """
    from stockyard_assets.grades.file_table import file_table

    graded = graded_file(pitches, data_dir)
    return noted(file_table(graded.file, graded.bundle, graded.constants), graded.note, left_out=graded.file.left_out)


def grade_pitches(pitches: Pitches, data_dir: DataDir = None) -> pd.DataFrame:
    """One row a graded pitch: the columns of `pitch_grades`, and each grade on the pitch-type scale."""
    graded = graded_file(pitches, data_dir)
    rows = graded.file.grades.drop(columns=MLB_RUN_VALUE_NAMES)
    plus = {f"{g}_plus": scale_of(graded.constants, PITCH_TYPE_LEVEL, g).plus(rows[f"{g}_rv"]) for g in GRADES}
    rows = rows.assign(
        **plus, name=rows["pitcher"].map(graded.file.names), **graded.file.pitches[["source_pitch_id", "tagged_type"]]
    )
    return noted(rows, graded.note, left_out=graded.file.left_out)


def explain(pitches: Pitches, data_dir: DataDir = None) -> Explanations:
    """SHAP units of these pitches. Read them with `.units(model)`, or pass them to `card` as `source`."""
    from stockyard_assets.explain.any_file import explain_file

    graded = graded_file(pitches, data_dir)
    return explain_file(graded.file, graded.bundle, graded.constants)


def explain_pitches(pitches: Pitches, model: str = "stuff", data_dir: DataDir = None) -> pd.DataFrame:
    """One row a pitch, from the shap library: `plus` = 100 + `baseline` + a column an input + `residual`."""
    from stockyard_assets.explain.single_pitches import split_pitches

    if model not in EXPLAINED:
        raise StockyardError(f"model must be {' or '.join(EXPLAINED)}.")
    graded = graded_file(pitches, data_dir)
    run_value, scale = graded.file.grades[f"{model}_rv"], scale_of(graded.constants, PITCH_TYPE_LEVEL, model)
    if not (usable := run_value.notna() & graded.file.pitches["stand"].notna()).any():
        raise StockyardError(
            f"A pitch is explained against its batter, and none here has a side and a grade. {graded.note}"
        )
    return noted(
        split_pitches(graded.bundle, model, graded.file.pitches[usable], run_value[usable], scale), graded.note
    )


def graded_file(pitches: Pitches, data_dir: DataDir) -> Graded:
    from stockyard_assets.grades.any_file import grade_file
    from stockyard_assets.sources.savant.adapter import SAVANT
    from stockyard_assets.sources.to_grade import read_pitches

    store = upgraded(Store(data_folder(data_dir).resolve()))
    given = read_pitches(pitches if isinstance(pitches, list | tuple) else [pitches])
    release_memory()
    bundle = bundle_for_new_pitches(store, from_devices=bool((given.pitches["source"] != SAVANT).any()))
    file = grade_file(given, bundle, None if store.simulated else store)
    rows = file.pitches
    in_sample = bool((rows["season"].isin(bundle.seasons) & (rows["league"] == MLB)).any())
    note = " ".join(
        [
            provenance(file.through, False, in_sample),
            f"Grades come from {bundle.describe()}{ON_MLB_SCALE}",
            *file.notes,
        ]
    )
    constants = bundle_constants(bundle.card["scale"], rows["season"].max(), Settings.load(store).points_per_sd)
    return Graded(file, bundle, constants, note)
