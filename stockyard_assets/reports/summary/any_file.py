"""The pitchers of a graded file."""

from dataclasses import replace

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.grades.any_file import GradedFile
from stockyard_assets.grades.file_table import file_table
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, scale_of
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.reports.glossary import MODEL_POOL, UNSETTLED, how_settled
from stockyard_assets.reports.summary.box_score import count_box_scores
from stockyard_assets.reports.summary.contents import Sample, Summary, summarise
from stockyard_assets.reports.summary.reasons import explain_reasons


def file_summaries(
    file: GradedFile, wanted: pd.Series, bundle: Bundle, constants: pd.DataFrame, note: str
) -> list[Summary]:
    """`wanted` marks rows of `file.thrown`. The grades are those that `grade` gives."""
    thrown = file.thrown[wanted]
    kept = file.pitches["pitch_id"].isin(thrown["pitch_id"])
    features = Grader.of(bundle).with_estimates(file.pitches[kept])
    grades = file_table(replace(file, grades=file.grades[kept]), bundle, constants)
    # The pool is of whole seasons, among which a grade that is mostly luck would rank at one end or the other.
    for grade in GRADES:
        grades.loc[grades[f"{grade}_plus_margin"].map(how_settled) == UNSETTLED, f"{grade}_percentile"] = float("nan")
    has_stuff = file.grades.loc[kept, "stuff_rv"].notna()
    # Other pitchers' pitches in his games show how his innings ended.
    around = file.thrown[file.thrown["game_pk"].isin(thrown["game_pk"])]
    reasons = explain_reasons(
        bundle, features[has_stuff], scale_of(constants, PITCH_TYPE_LEVEL, "stuff").points_per_run
    )
    return summarise(Sample(thrown, features, grades, count_box_scores(around), reasons, MODEL_POOL, note, "MLB"))
