"""How a run went, in words for the user."""

from collections.abc import Sequence
from dataclasses import dataclass

import dagster as dg


@dataclass(frozen=True)
class FailedCheck:
    asset: str
    check: str
    detail: str
    blocking: bool


@dataclass(frozen=True)
class RunResult:
    errors: list[str]
    failed_checks: list[FailedCheck]
    failed_assets: set[str]

    @property
    def problems(self) -> list[str]:
        blocked = [f"{c.asset} failed its check {c.check}. {c.detail}" for c in self.failed_checks if c.blocking]
        return blocked + self.errors


def result_of(events: Sequence[dg.DagsterEvent]) -> RunResult:
    failed_checks = [
        FailedCheck(check.asset_key.to_user_string(), check.check_name, check.description or "", bool(check.blocking))
        for event in events
        if event.event_type == dg.DagsterEventType.ASSET_CHECK_EVALUATION
        and not (check := event.asset_check_evaluation_data).passed
    ]
    blocked = {check.asset for check in failed_checks if check.blocking}
    errors = [_explain(event) for event in events if event.is_step_failure and event.step_key not in blocked]
    if not errors and not blocked:
        errors = [str(event.message) for event in events if event.is_job_failure]
    return RunResult(
        list(dict.fromkeys(errors)), failed_checks, blocked | {str(e.step_key) for e in events if e.is_step_failure}
    )


def _explain(event: dg.DagsterEvent) -> str:
    failure = event.step_failure_data
    if failure.user_failure_data:
        return str(failure.user_failure_data.description)
    error = failure.error and (failure.error.cause or failure.error)
    return f"{event.step_key} failed: {error.message.strip() if error else ''} (`stockyard ui` has the details)"
