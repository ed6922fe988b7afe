"""Run one of the jobs from a script, exactly as the UI would."""

from collections.abc import Sequence
from typing import Any

from stockyard_assets.defs.declaring import season_tags
from stockyard_assets.defs.definitions import build_definitions
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.outcomes import Outcome, outcome_of
from stockyard_assets.store.folder import Store


def launch(
    store: Store,
    job_name: str,
    seasons: Sequence[int],
    load_seasons: list[int] | None = None,
    plan: dict[str, Any] | None = None,
) -> Outcome:
    """The caller holds the folder's lock. `plan` is the config of `training_plan`."""
    folder = {"path": str(store.root), "load_seasons": load_seasons, "locked_by_launcher": True}
    config = {
        "resources": {"folder": {"config": folder}},
        "ops": {"training_plan": {"config": plan}} if plan else {},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    job = build_definitions(store.root).resolve_job_def(job_name)
    with open_instance(store) as instance:
        result = job.execute_in_process(config, instance, raise_on_error=False, tags=season_tags(seasons))
    return outcome_of(result.all_events)
