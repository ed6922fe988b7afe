"""Put a plan through the gate and, if it passes, make its bundle the champion."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import xgboost

from stockyard_assets.compute.memory import release_memory
from stockyard_assets.evaluation.collapse import judge_location_model
from stockyard_assets.evaluation.held_out import evaluate, grader_for
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.grades.by_outcome import league_parts
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.scale import SPREAD_COLUMNS, measure_spread
from stockyard_assets.models.bundle import CARD, Bundle, bundle_folder, find_champion, promote
from stockyard_assets.models.plan import LOCATION_PARTS, Plan
from stockyard_assets.registry.gate import GateResult, rule_on_challenge, rule_on_floors, rule_on_refresh
from stockyard_assets.registry.verdicts import Verdict, save_verdict
from stockyard_assets.store.files import write_bytes, write_json
from stockyard_assets.store.folder import Store

SEASONS_FOR_THE_SCALE = 3
MIN_PITCHES_FOR_A_RANGE = 500


def try_promotion(store: Store, plan: Plan) -> Verdict:
    champion = find_champion(store)
    kind, ruling = _rule(store, plan, None if champion is None or champion.is_shipped else champion)
    verdict = Verdict(
        candidate=plan.id,
        champion=champion.id if champion else None,
        kind=kind,
        seasons=plan.seasons,
        data=plan.data,
        decided=datetime.now(UTC).isoformat(timespec="seconds"),
        **vars(ruling),
    )
    if verdict.passed:
        promote(store, assemble_bundle(store, plan))
    save_verdict(store, verdict)
    return verdict


def _rule(store: Store, plan: Plan, champion: Bundle | None) -> tuple[str, GateResult]:
    candidate = evaluate(store, plan)
    if champion is None:
        return "first model", rule_on_floors(candidate.measures)
    if champion.plan.recipe == plan.recipe:
        return "refresh", rule_on_refresh(pd.DataFrame(champion.card["evaluation"]), candidate.measures)
    incumbent = evaluate(store, plan.with_recipe(champion.plan.recipe))
    return "challenger", rule_on_challenge(incumbent.units, candidate.units)


def assemble_bundle(store: Store, plan: Plan) -> Bundle:
    """The plan refitted on all of its seasons, with its scale and card."""
    folder = bundle_folder(store, plan.id)
    if (folder / CARD).exists():
        return Bundle(folder)
    grader = grader_for(store, plan, plan.final_split)
    for name, model in grader.sub_models.items():
        for file, content in model.files().items():
            write_bytes(folder / name / file, content)
    write_json(folder / "run_values.json", grader.run_values.to_json(), indent=None)
    card = {
        "id": plan.id,
        "shipped": False,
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
    return {"scale": measure_spread(pd.concat(run_values)), "league": league, "ranges": ranges}


def _ranges(pitches: pd.DataFrame) -> dict[str, dict[str, list[float]]]:
    """By pitch type: the span of all but the most extreme pitch in a thousand at each end."""
    return {
        pitch_type: rows.astype(float).quantile([0.001, 0.999]).round(1).to_dict("list")
        for pitch_type, rows in pitches[["speed_mph", "ride_in", "run_in"]].groupby(pitches["pitch_type"])
        if len(rows) >= MIN_PITCHES_FOR_A_RANGE
    }
