"""The table that `grade` gives: each pitcher's pitch types, under a row for all of his pitches."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.grades.any_file import GradedFile
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import ALL_PITCHES, PERCENTILES, outing_run_values
from stockyard_assets.models.bundle import Bundle


def file_table(graded: GradedFile, bundle: Bundle, constants: pd.DataFrame) -> pd.DataFrame:
    overall = _units(graded.grades, ["pitcher"], constants).assign(pitch_type=ALL_PITCHES)
    rows = pd.concat([_units(graded.grades, ["pitcher", "pitch_type"], constants), overall], ignore_index=True)
    rows = rows.drop(columns=[f"{grade}_plus_mlb" for grade in GRADES])
    rows.insert(1, "name", rows["pitcher"].map(graded.names))
    means = constants.groupby("grade")["mean"].first()
    for grade in GRADES:
        rows[f"{grade}_percentile"] = _percentiles(
            rows["pitch_type"], means[grade] + rows[f"{grade}_runs_per_100"] / 100, bundle, grade
        )
    order = rows.assign(is_type=rows["pitch_type"] != ALL_PITCHES, fewer=-rows["pitches"])
    return rows.loc[order.sort_values(["name", "pitcher", "is_type", "fewer"]).index]


def _units(grades: pd.DataFrame, keys: list[str], constants: pd.DataFrame) -> pd.DataFrame:
    """Each grade is the mean over the pitches that have it."""
    units = roll_up(outing_run_values(grades), keys, constants)
    for grade in GRADES:
        names, known = [name for name in units.columns if name.startswith(grade)], grades[f"{grade}_rv"].notna()
        if not known.any():
            units[names] = np.nan
        elif not known.all():
            units[names] = units[keys].merge(roll_up(outing_run_values(grades[known]), keys, constants), "left")[names]
    return units


def _percentiles(pitch_types: pd.Series, run_values: pd.Series, bundle: Bundle, grade: str) -> pd.Series:
    """Among the pitchers that the model trained on. Empty for a type that too few of them throw."""
    percentiles = pd.Series(np.nan, pitch_types.index)
    for pitch_type, by_grade in bundle.card.get("percentiles", {}).items():
        if (rows := pitch_types == pitch_type).any():
            percentiles[rows] = 100 - np.interp(run_values[rows], by_grade[grade], PERCENTILES)
    return percentiles
