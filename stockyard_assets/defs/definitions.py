"""The one factory behind the UI, the CLI and the tests."""

from pathlib import Path

import dagster as dg

from stockyard_assets.defs.assets import daily, explain, gate, grades, pitches, projection, reports, sources, training
from stockyard_assets.defs.resources import DataFolder
from stockyard_assets.defs.schedules import nightly_update, tell_of_failure, yearly_retrain

ASSETS = dg.load_assets_from_modules([sources, pitches, training, gate, grades, explain, projection, daily, reports])

ON_REQUEST = dg.AssetSelection.groups("studies")
TRAINING = dg.AssetSelection.groups("models") | dg.AssetSelection.assets("evaluation", "promotion")
EVERYTHING = dg.AssetSelection.all() - ON_REQUEST
STORED_DATA = EVERYTHING - dg.AssetSelection.groups("sources")

JOBS = [
    dg.define_asset_job("update", EVERYTHING, description="Bring every asset up to date, training only if needed."),
    dg.define_asset_job(
        "nightly",
        EVERYTHING - TRAINING,
        config=training.plan_config("nightly"),
        description="New pitches, graded by the present champion.",
    ),
    dg.define_asset_job(
        "challenge", STORED_DATA, description="Try the recipe in training_plan's config against the champion."
    ),
    dg.define_asset_job(
        "retrain",
        STORED_DATA,
        config=training.plan_config("retrain"),
        description="Refit the champion's recipe on today's pitches, through the gate.",
    ),
    dg.define_asset_job(
        "study_depths",
        ON_REQUEST | dg.AssetSelection.groups("training"),
        description="Fit the location sub-models at depths 3 to 6.",
    ),
]


def build_definitions(data_dir: Path, executor: dg.ExecutorDefinition = dg.in_process_executor) -> dg.Definitions:
    # One process by default: a process for each step would spend seconds on imports alone.
    return dg.Definitions(
        assets=ASSETS,
        jobs=JOBS,
        schedules=[nightly_update, yearly_retrain],
        sensors=[tell_of_failure],
        resources={"folder": DataFolder(path=str(data_dir))},
        executor=executor,
    )
