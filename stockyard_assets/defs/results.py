"""How a run went, in words for the user."""

from collections.abc import Sequence
from dataclasses import dataclass

import dagster as dg

from stockyard_assets.errors import INTERRUPTED

NOT_RUN = "not run"
"""Metadata of a step that failed only because an earlier one did."""
CANCELED = dg.DagsterEventType.RUN_CANCELED


@dataclass(frozen=True)
class RunResult:
    problems: list[str]
    failed_steps: set[str]
    """Those that failed of themselves, and not because the run was interrupted."""

    @property
    def was_interrupted(self) -> bool:
        return INTERRUPTED in self.problems


def result_of_run(instance: dg.DagsterInstance, run_id: str) -> RunResult:
    return result_of([entry.dagster_event for entry in instance.all_logs(run_id) if entry.dagster_event])


def result_of(events: Sequence[dg.DagsterEvent]) -> RunResult:
    failures = {str(event.step_key): _explain(event) for event in events if event.is_step_failure}
    problems = [problem for problem in failures.values() if problem]
    if not problems:
        problems = [_explain_run(event) for event in events if event.is_job_failure or event.event_type == CANCELED]
    steps = {step for step, problem in failures.items() if problem not in (None, INTERRUPTED)}
    return RunResult(list(dict.fromkeys(problems)), steps)


def _explain(event: dg.DagsterEvent) -> str | None:
    failure = event.step_failure_data
    if failure.user_failure_data:
        return None if NOT_RUN in failure.user_failure_data.metadata else str(failure.user_failure_data.description)
    if _is_interruption(failure.error):
        return INTERRUPTED
    error = failure.error and (failure.error.cause or failure.error)
    return f"{event.step_key} failed: {error.message.strip() if error else ''} (`stockyard ui` has the details)"


def _explain_run(event: dg.DagsterEvent) -> str:
    error = getattr(event.event_specific_data, "error", None)
    if event.event_type == CANCELED or _is_interruption(error):
        return INTERRUPTED
    return (error.cause or error).message.strip() if error else str(event.message)


def _is_interruption(error: object) -> bool:
    return getattr(error, "cls_name", None) in (dg.DagsterExecutionInterruptedError.__name__, "KeyboardInterrupt")
