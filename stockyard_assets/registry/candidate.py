"""A candidate's bundle. It is built under `models/candidates/`, where nothing that users read can see it."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import xgboost

from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.evaluation.collapse import judge_location_model
from stockyard_assets.evaluation.held_out import evaluate, grader_for
from stockyard_assets.features import version as features
from stockyard_assets.features.stored import read_regular_season, read_targets
from stockyard_assets.grades.by_outcome import league_parts
from stockyard_assets.grades.checks import check_calibration
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.scale import SPREAD_COLUMNS, measure_percentiles, measure_spread
from stockyard_assets.grades.seasons import is_recalibrated
from stockyard_assets.models.bundle import CARD, Bundle, candidate_folder, shipped_bundle
from stockyard_assets.models.labels import labels_file
from stockyard_assets.models.plan import LOCATION_PARTS, Plan
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.store.files import write_bytes, write_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.features import PITCH_FEATURES

SEASONS_FOR_THE_SCALE = 3
MIN_PITCHES_FOR_A_RANGE = 500
PITCHES_TO_JUDGE_CALIBRATION_ON = 100_000


def assemble_bundle(store: Store, plan: Plan) -> Bundle:
    """The plan refitted on all of its seasons, with its scale and card."""
    folder = candidate_folder(store, plan.id)
    grader = grader_for(store, plan, plan.final_split)
    for name, model in grader.sub_models.items():
        for file, content in model.files().items():
            write_bytes(folder / name / file, content)
    write_json(folder / "run_values.json", grader.run_values.to_json(), indent=None)
    card = {
        "id": plan.id,
        "shipped": False,
        "shipped_at_the_time": shipped_bundle().id,
        "feature_version": features.FEATURE_VERSION,
        "simulated": store.simulated,
        "purpose": "Grades tracked MLB pitches for what the pitcher controls. It does not forecast health or workload.",
        "versions": {"stockyard": version("stockyard"), "xgboost": xgboost.__version__},
        "plan": plan.model_dump(),
        **_scale_and_league(store, grader, plan.seasons[-SEASONS_FOR_THE_SCALE:]),
        "held_out": "two folds of pitchers" if len(plan.seasons) == 1 else f"the {plan.seasons[-1]} season",
        "sub_models": {part.name: judge_location_model(store, plan, part) for part in LOCATION_PARTS},
        "evaluation": evaluate(store, plan).measures.to_dict("records"),
    }
    write_json(folder / CARD, card)
    return Bundle(folder)


def check_calibrated(store: Store, bundle: Bundle) -> CheckResult:
    """The check that `pitch_grades` makes, on a sample of each stored season."""
    problems = []
    for season in store.seasons(PITCH_FEATURES):
        pitches = read_regular_season(store, season, None, [])
        if is_recalibrated(pitches):
            size, pitches = len(pitches), pitches[:: len(pitches) // PITCHES_TO_JUDGE_CALIBRATION_ON + 1]
            labels = read_targets(pitches, store, season, LABELS, labels_file(store, bundle.plan, season)).to_numpy()
            grades, recalibration = Grader.of(bundle).grade_season(pitches, labels)
            if not (result := check_calibration(grades, labels, recalibration, size)).passed:
                problems.append(f"in {season}, {result.detail}")
    return CheckResult.of(problems, "every stored season is calibrated")


def _scale_and_league(store: Store, grader: Grader, seasons: Sequence[int]) -> dict[str, Any]:
    """The spread of each grade, the league means that stand in for a small season's, and the pitches' ranges."""
    run_values, parts = [], []
    ranges: dict[str, Any] = {}
    for season in seasons:
        pitches = read_regular_season(store, season, None, [])
        release_memory()
        grades = grader.grade(pitches)
        run_values.append(grades[SPREAD_COLUMNS].copy())
        ranges |= _ranges(pitches)
        parts.append(league_parts(pitches, grades, grader.run_values))
        del pitches, grades
    means = np.average(pd.DataFrame(parts), axis=0, weights=[len(rows) for rows in run_values])
    league = dict(zip(parts[0], means.tolist(), strict=True))
    graded = pd.concat(run_values)
    return {
        "scale": measure_spread(graded),
        "percentiles": measure_percentiles(graded),
        "league": league,
        "ranges": ranges,
    }


def _ranges(pitches: pd.DataFrame) -> dict[str, dict[str, list[float]]]:
    """By pitch type: the span of all but the most extreme pitch in a thousand at each end."""
    return {
        pitch_type: rows.astype(float).quantile([0.001, 0.999]).round(1).to_dict("list")
        for pitch_type, rows in pitches[["speed_mph", "ride_in", "run_in"]].groupby(pitches["pitch_type"])
        if len(rows) >= MIN_PITCHES_FOR_A_RANGE
    }
