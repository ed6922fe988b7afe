"""A plan measured on pitches that its models never saw: the latest training season, or two folds of pitchers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from stockyard_assets.evaluation.measures import measure_season
from stockyard_assets.evaluation.scoring import RESULTS, score_pitches, score_units
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.labels import labels_file, run_values_of
from stockyard_assets.models.plan import PARTS, PITCHING, Part, Plan, Split
from stockyard_assets.models.training import fitted, fold_of
from stockyard_assets.store.damage import cached
from stockyard_assets.store.files import read_json, write_bytes, write_json
from stockyard_assets.store.folder import Store, read_parquet
from stockyard_assets.store.tables.lines import GAME_LINES

FITS = "fits.json"


@dataclass(frozen=True)
class Evaluation:
    units: pd.DataFrame
    measures: pd.DataFrame


def evaluation_folder(store: Store, plan_id: str) -> Path:
    return store.models / "evaluations" / plan_id


def held_out_pitches(
    store: Store, plan: Plan, split: Split, features: Sequence[str] | None = None, part: Part = PITCHING
) -> pd.DataFrame:
    def keep(pitches: pd.DataFrame) -> Any:
        in_fold = split.held_out_fold is None or fold_of(pitches["pitcher"]) == split.held_out_fold
        return part.sees(pitches) & in_fold

    assert split.held_out_season is not None
    labels = labels_file(store, plan, split.held_out_season)
    return read_regular_season(store, split.held_out_season, features, RESULTS, keep, labels)


def grader_for(store: Store, plan: Plan, split: Split) -> Grader:
    return Grader({part.name: fitted(store, plan, part, split) for part in PARTS}, run_values_of(store, plan))


def held_out_fits(store: Store, plan: Plan) -> dict[Split, dict[str, Path]]:
    """The folders of the fits that the plan was judged by. Their names are recorded, since an upgrade changes them."""
    if not (recorded := evaluation_folder(store, plan.id) / FITS).exists():
        return {}
    return {
        split: {part: store.models / path for part, path in paths.items()}
        for split, paths in zip(plan.held_out_splits, read_json(recorded), strict=True)
    }


def evaluate(store: Store, plan: Plan) -> Evaluation:
    """Fits whatever the plan still lacks. The result is kept, since the gate asks for it again."""
    units_file, measures_file = (evaluation_folder(store, plan.id) / f"{n}.parquet" for n in ("units", "measures"))

    def measure() -> None:
        scored = pd.concat([_score(store, plan, split) for split in plan.held_out_splits], ignore_index=True)
        units = score_units(scored, store.read(GAME_LINES, plan.seasons[-1]))
        fits = [
            {part.name: plan.fit_folder(store, part, split).relative_to(store.models).as_posix() for part in PARTS}
            for split in plan.held_out_splits
        ]
        write_json(units_file.with_name(FITS), fits)
        write_bytes(units_file, units.to_parquet())
        write_bytes(measures_file, measure_season(scored, units).to_parquet())

    return cached(
        lambda: Evaluation(*(read_parquet(file).to_pandas() for file in (units_file, measures_file))), measure
    )


def _score(store: Store, plan: Plan, split: Split) -> pd.DataFrame:
    grader = grader_for(store, plan, split)
    pitches = held_out_pitches(store, plan, split)
    return score_pitches(pitches, grader.grade(pitches))
