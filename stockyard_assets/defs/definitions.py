"""The one factory behind the UI and the daemon."""

from pathlib import Path

import dagster as dg

from stockyard_assets.defs.asset_graph import as_assets
from stockyard_assets.defs.jobs import JOBS, define_job
from stockyard_assets.defs.resources import build_resources
from stockyard_assets.defs.schedules import keep_status_true, nightly_update, tell_of_failure, yearly_retrain
from stockyard_assets.defs.steps import STEPS

ASSETS = [as_assets(step, STEPS) for step in STEPS]


def build_definitions(data_dir: Path) -> dg.Definitions:
    # One process: a process for each step would spend seconds on imports alone.
    resources, executor = build_resources(data_dir), dg.in_process_executor
    return dg.Definitions(
        assets=ASSETS,
        jobs=[define_job(name, resources, executor, job.launchpad_config) for name, job in JOBS.items()],
        schedules=[nightly_update, yearly_retrain],
        sensors=[tell_of_failure, keep_status_true],
        resources=resources,
        executor=executor,
    )
