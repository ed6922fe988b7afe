"""The jobs that the CLI, the launchpad and the schedules run.

Each runs the assets' steps over the whole folder. They are jobs of ops, because a job of partitioned assets plans
every season of its range, and after any failure Dagster shows all that it planned as failed, existing or not.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import dagster as dg

from stockyard_assets.defs.config import EXAMPLE_RECIPE
from stockyard_assets.defs.declaring import Step
from stockyard_assets.defs.events import Reporter
from stockyard_assets.defs.results import NOT_RUN
from stockyard_assets.defs.running import failure, failure_of, resource_keys, run_step, stops_downstream, with_config
from stockyard_assets.defs.steps import STEPS
from stockyard_assets.registry.champions import finish_rollback
from stockyard_assets.store.ledger import read_entry

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
AFTER = {"after": dg.In(dg.Nothing)}


@dataclass(frozen=True)
class Job:
    description: str
    includes: Callable[[Step], bool]
    training: dict[str, Any] = field(default_factory=dict)
    """What the job always asks of `training_plan`."""
    example: dict[str, Any] = field(default_factory=dict)
    """The rest of that step's config, as the launchpad first shows it."""

    @property
    def steps(self) -> list[Step]:
        return [step for step in STEPS if self.includes(step)]

    def run_config(self, **training: Any) -> dict[str, Any]:
        if not any(step.name == "training_plan" for step in self.steps):
            return {}
        return {"ops": {"training_plan": {"config": self.training | training}}}

    @property
    def launchpad_config(self) -> dict[str, Any]:
        folder: dict[str, Any] = {"sources": [], "load_seasons": [], "train_seasons": []}
        loads = any(step.is_source for step in self.steps)
        return self.run_config(**self.example) | ({"resources": {"folder": {"config": folder}}} if loads else {})


def _routine(step: Step) -> bool:
    return not step.on_request


def _stored_data(step: Step) -> bool:
    return _routine(step) and not step.is_source


JOBS = {
    "update": Job("Bring every asset up to date, training only if needed.", _routine, example={"recipe": None}),
    "nightly": Job(
        "New pitches, graded by the present champion. It cannot train.",
        lambda step: _routine(step) and step.group_name != "models" and step.name not in ("evaluation", "promotion"),
        {"hold": True},
    ),
    "challenge": Job(
        "Try the recipe in training_plan's config against the champion.",
        _stored_data,
        example={"recipe": EXAMPLE_RECIPE},
    ),
    "retrain": Job(
        "Refit the champion's recipe on today's pitches, through the gate.", _stored_data, {"retrain": True}
    ),
    "regrade": Job("Bring what is stored up to date with the present champion.", _stored_data, {"hold": True}),
    "study_depths": Job("Fit the location sub-models at depths 3 to 6.", lambda step: step.on_request),
}


def define_job(
    name: str, resources: dict[str, Any], executor: dg.ExecutorDefinition, config: dict[str, Any] | None = None
) -> dg.JobDefinition:
    job, steps = JOBS[name], JOBS[name].steps

    @dg.graph(name=name)
    def graph() -> None:
        done: dict[Step, Any] = {}
        for step in steps:
            done[step] = _op(step).alias(step.name)(after=[done[parent] for parent in _parents(step, steps)])
        last = [step for step in steps if not any(step in other.deps for other in steps)]
        finish(after=[done[step] for step in last])

    return graph.to_job(name, job.description, resources, config, executor_def=executor)


def _parents(step: Step, among: list[Step]) -> list[Step]:
    """A dependency that the job leaves out is replaced by its own."""
    return list(dict.fromkeys(p for dep in step.deps for p in ([dep] if dep in among else _parents(dep, among))))


@cache
def _op(step: Step) -> dg.OpDefinition:
    def compute(context: dg.OpExecutionContext, config: dg.Config | None) -> Iterator[Any]:
        _stop_after_failure(context, {parent.name for parent in _parents(step, JOBS[context.job_name].steps)})
        failed = run_step(step, context.resources, config)
        yield from Reporter(step, context.resources.folder.store, context.instance).after_build()
        if stops_downstream(step, failed):
            raise failure_of(failed)
        yield dg.Output(None)

    return dg.op(
        name=f"build_{step.name}",
        description=step.description_of(step.name),
        ins=AFTER,
        out=dg.Out(dg.Nothing),
        required_resource_keys=resource_keys(step),
    )(with_config(step, compute))


@dg.op(ins=AFTER, out={}, required_resource_keys={"folder"})
def finish(context: dg.OpExecutionContext) -> Iterator[Any]:
    """Marks the candidate's pages with its verdict, and fails the run for any check that let later assets go on."""
    store, steps = context.resources.folder.store, JOBS[context.job_name].steps
    _stop_after_failure(context, {step.name for step in steps})
    for step in STEPS:
        if step.group_name in ("training", "models", "gate"):
            yield from Reporter(step, store, context.instance).catch_up()
    if any(step.name == "champion" for step in steps):
        finish_rollback(store)
    lenient = [step for step in steps if not all(check.stops_downstream for check in step.checks)]
    entries = [read_entry(store, step.name, season) for step in lenient for season in step.known_seasons(store)]
    if failed := [entry for entry in entries if entry.error]:
        raise failure_of(failed)


def _stop_after_failure(context: dg.OpExecutionContext, parents: set[str]) -> None:
    """Dask's executor starts a step whatever became of those before it."""
    failures = context.instance.all_logs(context.run_id, dg.DagsterEventType.STEP_FAILURE)
    if failed := parents & {entry.step_key for entry in failures}:
        raise failure(f"Not run, because {min(failed)} did not finish.", **{NOT_RUN: True})
