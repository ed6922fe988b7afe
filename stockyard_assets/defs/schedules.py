"""The nightly update, the retraining schedule that ships stopped, word of a failed run, and housekeeping."""

import os
import subprocess
from contextlib import suppress
from datetime import datetime

import dagster as dg

from stockyard_assets.baseball.calendar import TIME_ZONE, today
from stockyard_assets.defs.housekeeping import reconcile_statuses
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.jobs import JOBS
from stockyard_assets.defs.resources import StatsApi
from stockyard_assets.defs.results import result_of_run
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.seasons import seasons_due
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings, default_data_dir
from stockyard_assets.store.tables.sources import RAW_PITCHES

# By mid-morning Savant has posted the West Coast's games.
NIGHTLY_CRON = os.environ.get("STOCKYARD_NIGHTLY_CRON", "30 10 * * *")
HOOK_SECONDS = 30


@dg.schedule(job_name="nightly", cron_schedule=NIGHTLY_CRON, execution_timezone=TIME_ZONE)
def nightly_update(stats_api: StatsApi) -> dg.RunRequest | dg.SkipReason:
    """New days and a trailing window, then the season's grades and reports by the present champion. It never trains."""
    store, load = _store(), None
    # A damaged file must not fail the tick, which no one is told of. The run fails on it in turn.
    with suppress(StockyardError):
        if not Settings.load(store).sources and not (load := seasons_due(store, today(), stats_api.url)):
            return dg.SkipReason(f"Off-season: on {today()} no games are played, and last season's are all fetched.")
    folder = {"path": str(store.root), "load_seasons": load}
    return dg.RunRequest(run_config=JOBS["nightly"].run_config() | {"resources": {"folder": {"config": folder}}})


@dg.schedule(job_name="retrain", cron_schedule="0 12 15 11 *", execution_timezone=TIME_ZONE)
def yearly_retrain() -> dg.RunRequest | dg.SkipReason:
    """Each 15 November, refit the champion's recipe and put it through the gate."""
    if not _store().has(RAW_PITCHES):
        return dg.SkipReason("No pitches are stored.")
    return dg.RunRequest(run_config=JOBS["retrain"].run_config())


@dg.sensor(minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def keep_status_true(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Fails any run whose process has died, and after each run makes every asset's status agree with the files."""
    return dg.SkipReason(reconcile_statuses(_store(), context.instance))


@dg.run_failure_sensor(default_status=dg.DefaultSensorStatus.RUNNING, monitor_all_code_locations=True)
def tell_of_failure(context: dg.RunFailureSensorContext) -> None:
    """Runs the shell command in STOCKYARD_ON_FAILURE, if there is one, with the reason on its standard input."""
    if command := os.environ.get("STOCKYARD_ON_FAILURE"):
        run = context.dagster_run
        problems = result_of_run(context.instance, run.run_id).problems
        message = "\n".join([f"Stockyard's {run.job_name} run {run.run_id} failed.", *problems, ""])
        subprocess.run(command, shell=True, input=message, encoding="utf-8", timeout=HOOK_SECONDS, check=True)


def nightly_status(store: Store) -> list[str]:
    with open_instance(store) as instance:
        is_on = any(s.instigator_name == nightly_update.name and s.is_running for s in instance.all_instigator_state())
        beats = instance.get_daemon_statuses(["SCHEDULER"])
        runs = instance.get_run_records(dg.RunsFilter(job_name="nightly"), limit=1)
    last = [f"{run.dagster_run.status.value.lower()}, {_local(run.create_timestamp)}" for run in runs] or ["none yet"]
    return [
        f"Nightly update: {'on' if is_on else 'off'} ({NIGHTLY_CRON}, {TIME_ZONE}).",
        f"Daemon: {'running' if beats['SCHEDULER'].healthy else 'not running; `stockyard ui` starts it'}.",
        f"Last nightly run: {last[0]}.",
    ]


def _store() -> Store:
    """Not through the folder's resource, whose lock would hold a schedule up behind any run."""
    return Store(default_data_dir().resolve())


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"
