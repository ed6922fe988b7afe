"""Run one of the jobs from a script, exactly as the UI would."""

from pathlib import Path
from typing import Any

import dagster as dg

from stockyard_assets.defs.housekeeping import FOLDER_TAG, fail_dead_runs
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.jobs import JOBS, QUIET, define_job
from stockyard_assets.defs.resources import build_resources
from stockyard_assets.defs.results import RunResult, result_of
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import Store


def launch(
    store: Store,
    job_name: str,
    load_seasons: list[int] | None = None,
    plan: dict[str, Any] | None = None,
    cluster: str | None = None,
) -> RunResult:
    """The caller holds the folder's lock. `plan` is the config of `training_plan`."""
    folder = {"load_seasons": load_seasons, "locked_by_launcher": True}
    config = JOBS[job_name].run_config(**plan or {}) | {
        "resources": {"folder": {"config": folder}},
        **QUIET,
    }
    tags = {FOLDER_TAG: str(store.root)}
    with open_instance(store) as instance:
        # A run from the UI may be waiting for the lock, but an earlier one from the CLI can only be dead.
        fail_dead_runs(instance, tags)
        if cluster:
            config["execution"] = {"config": {"cluster": {"existing": {"address": cluster}}}}
            recipe = dg.build_reconstructable_job(
                __name__,
                cluster_job.__name__,
                reconstructable_kwargs={"data_dir": str(store.root), "job_name": job_name},
            )
            return result_of(dg.execute_job(recipe, instance, config, tags).all_events)
        job = define_job(job_name, build_resources(store.root), dg.in_process_executor)
        return result_of(job.execute_in_process(config, instance, raise_on_error=False, tags=tags).all_events)


def cluster_job(data_dir: str, job_name: str) -> dg.JobDefinition:
    """The same job on Dagster's Dask executor. Each worker calls this to rebuild it."""
    try:
        from dagster_dask import dask_executor
    except ModuleNotFoundError as error:
        raise StockyardError("--cluster needs the cluster extra. In the checkout: pip install '.[cluster]'") from error
    return define_job(job_name, build_resources(Path(data_dir)), dask_executor)
