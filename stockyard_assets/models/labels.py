"""A candidate's own run values and labels. The champion's, which users read, are never touched by training."""

from pathlib import Path

import pandas as pd

from stockyard_assets.models.plan import Plan
from stockyard_assets.pitches.run_values import RUN_VALUE_COLUMNS, RunValues, fit_run_values
from stockyard_assets.pitches.targets import TARGET_SOURCE_COLUMNS, build_targets
from stockyard_assets.store.damage import cached
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.fingerprints import digest, signature
from stockyard_assets.store.folder import Store, read_schema, to_arrow, write_parquet
from stockyard_assets.store.tables.features import RUN_VALUE_TARGETS
from stockyard_assets.store.tables.pitches import PITCHES


def label_season(store: Store, season: int, values: RunValues) -> pd.DataFrame:
    """Rows of `run_value_targets`. Candidates and the champion both get their labels here."""
    return build_targets(store.read(PITCHES, season, TARGET_SOURCE_COLUMNS), values)


def run_values_of(store: Store, plan: Plan) -> RunValues:
    path = plan.labels_folder(store) / "run_values.json"

    def fit() -> None:
        values = fit_run_values(store.read(PITCHES, season, RUN_VALUE_COLUMNS) for season in plan.seasons)
        write_json(path, values.to_json(), indent=None)

    return RunValues.from_json(cached(lambda: read_json(path), fit))


def labels_file(store: Store, plan: Plan, season: int) -> Path:
    """A season's labels under the plan's run values. It need not be a training season."""
    path = plan.labels_folder(store) / f"{season}-{digest(signature(store.path(PITCHES, season)))}.parquet"

    def label() -> None:
        write_parquet(path, to_arrow(RUN_VALUE_TARGETS, label_season(store, season, run_values_of(store, plan))))

    cached(lambda: read_schema(path), label)
    return path
