"""Run one of the jobs from a script, exactly as the UI would."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dagster as dg

from stockyard_assets.defs.assets.training import plan_config
from stockyard_assets.defs.declaring import season_tags
from stockyard_assets.defs.definitions import build_definitions
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.results import RunResult, result_of
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import Store


def launch(
    store: Store,
    job_name: str,
    seasons: Sequence[int],
    load_seasons: list[int] | None = None,
    plan: dict[str, Any] | None = None,
    cluster: str | None = None,
) -> RunResult:
    """The caller holds the folder's lock. `plan` is the config of `training_plan`."""
    folder = {"path": str(store.root), "load_seasons": load_seasons, "locked_by_launcher": True}
    config = {
        **plan_config(job_name, **plan or {}),
        "resources": {"folder": {"config": folder}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    with open_instance(store) as instance:
        if cluster:
            config["execution"] = {"config": {"cluster": {"existing": {"address": cluster}}}}
            recipe = dg.build_reconstructable_job(
                __name__,
                cluster_job.__name__,
                reconstructable_kwargs={"data_dir": str(store.root), "job_name": job_name},
            )
            return result_of(dg.execute_job(recipe, instance, config, season_tags(seasons)).all_events)
        job = build_definitions(store.root).resolve_job_def(job_name)
        return result_of(
            job.execute_in_process(config, instance, raise_on_error=False, tags=season_tags(seasons)).all_events
        )


def cluster_job(data_dir: str, job_name: str) -> dg.JobDefinition:
    """The same job on Dagster's Dask executor. Each worker calls this to rebuild it."""
    try:
        from dagster_dask import dask_executor
    except ModuleNotFoundError as error:
        raise StockyardError("--cluster needs the cluster extra. In the checkout: pip install '.[cluster]'") from error
    return build_definitions(Path(data_dir), dask_executor).resolve_job_def(job_name)
