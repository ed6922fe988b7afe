"""Put right what Dagster shows, after a run that died or that planned seasons which do not exist."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dagster as dg
from filelock import FileLock, Timeout

from stockyard_assets.defs.asset_graph import SEASONS
from stockyard_assets.defs.declaring import Step
from stockyard_assets.defs.events import Partition, Reporter
from stockyard_assets.defs.jobs import JOBS, QUIET
from stockyard_assets.defs.steps import STEPS
from stockyard_assets.store.files import read_derived_json, write_json
from stockyard_assets.store.folder import FORMAT_VERSION, Store

FOLDER_TAG = "stockyard/folder"
"""The CLI tags its runs with the folder's path."""
UNDER_WAY = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
# A live run is without the folder's lock for a moment as it starts, and as it ends.
SECONDS_OF_SILENCE = 120
RECENT_RUNS = 100
DIED = "The process of this run is gone, as when its terminal is closed. Nothing stored is lost: run it again."


def reconcile_statuses(store: Store, instance: dg.DagsterInstance, on_restart: bool = False) -> str:
    """Fails dead runs, makes the UI match the files, and returns a sentence for the sensor's log.

    It does nothing while a live run holds the folder's lock.
    """
    try:
        with FileLock(store.lock_file, timeout=0):
            fail_dead_runs(instance, grace_seconds=0 if on_restart else SECONDS_OF_SILENCE)
            runs = [record.dagster_run for record in instance.get_run_records(limit=RECENT_RUNS)]
            in_backfill = any(backfill.status.name == "REQUESTED" for backfill in instance.get_backfills(limit=10))
            if in_backfill or not all(run.is_finished for run in runs) or store.format_version != FORMAT_VERSION:
                return "Runs are under way."
            return _after_runs(store, instance, runs, on_restart)
    except Timeout:
        return "A run holds the folder."


def _after_runs(store: Store, instance: dg.DagsterInstance, runs: Sequence[dg.DagsterRun], on_restart: bool) -> str:
    last_look = store.root / "dagster" / "reported" / "last_look.json"
    seen = read_derived_json(last_look) or {"runs": []}
    if not (new := [run for run in runs if run.run_id not in seen["runs"]]) and not on_restart:
        return "No run has ended since the last look."
    first_root = next((run.tags[FOLDER_TAG] for run in reversed(runs) if FOLDER_TAG in run.tags), str(store.root))
    if seen.get("root", first_root) != str(store.root):
        # The folder has moved, and with it every path that the UI shows.
        for step in STEPS:
            Reporter(step, store, instance).forget()
    match_the_files(store, instance, [run for run in new if not run.is_success and run.job_name not in JOBS])
    write_json(last_look, {"root": str(store.root), "runs": [run.run_id for run in runs]})
    return "Every status agrees with the files."


def fail_dead_runs(instance: dg.DagsterInstance, tags: Mapping[str, str] | None = None, grace_seconds: int = 0) -> None:
    """The caller holds the folder's lock. Left as they are, dead runs would keep every later one in the queue."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=UNDER_WAY, tags=tags)):
        events = instance.get_records_for_run(record.dagster_run.run_id, limit=1, ascending=False).records
        last_heard = max([record.update_timestamp.timestamp(), *(event.timestamp for event in events)])
        if time.time() - last_heard >= grace_seconds:
            instance.report_run_failed(record.dagster_run, DIED)


def match_the_files(store: Store, instance: dg.DagsterInstance, unfinished: Sequence[dg.DagsterRun] = ()) -> None:
    """Dagster shows all that the `unfinished` runs of assets had planned as failed, though they never touched it.

    It cannot forget one season of an asset. So an asset that shows a season with no file is wiped and reported again.
    """
    wiped: set[Step] = set()
    for step in STEPS:
        reporter = Reporter(step, store, instance)
        planned = {season for run in unfinished for season in _planned(run, step)}
        wrong = {asset: _misreported(step, store, asset, instance, planned) for asset in step.assets}
        phantoms = [a for a, found in wrong.items() if not all(Partition(step, store, s).exists(a) for s in found)]
        if phantoms := list(step.assets) if reporter.reported_a_deleted_season() else phantoms:
            wiped.add(step)
        # What the UI calls out of date is judged against the dependencies' events, which a wipe replaces.
        if wiped & {step, *step.deps}:
            reporter.forget()
        elif seasons := set().union(*wrong.values()):
            reporter.forget(seasons)
        instance.wipe_assets([dg.AssetKey(asset) for asset in phantoms])
    reporters = [Reporter(step, store, instance) for step in STEPS]
    if any(reporter.is_behind() for reporter in reporters):
        _report_in_a_run(reporters, instance)


def _report_in_a_run(reporters: Sequence[Reporter], instance: dg.DagsterInstance) -> None:
    """Outside a run, Dagster takes only one result of a check for each season, ever."""

    @dg.op(out={})
    def report() -> Iterator[Any]:
        for reporter in reporters:
            yield from reporter.catch_up()

    @dg.job(description="Reports what the files hold, where the UI showed otherwise. It builds nothing.")
    def correct_statuses() -> None:
        report()

    correct_statuses.execute_in_process(QUIET, instance)


def _planned(run: dg.DagsterRun, step: Step) -> Sequence[int | None]:
    if run.asset_selection and not run.asset_selection & set(map(dg.AssetKey, step.assets)):
        return []
    first, last = (
        run.tags.get("dagster/partition") or run.tags.get(f"dagster/asset_partition_range_{end}")
        for end in ("start", "end")
    )
    return [None] if not step.by_season else range(int(first), int(last) + 1) if first and last else []


def _misreported(
    step: Step, store: Store, asset: str, instance: dg.DagsterInstance, planned: set[int | None]
) -> set[int | None]:
    """The seasons whose status in Dagster is not what the folder says."""
    key = dg.AssetKey(asset)
    statuses: dict[int | None, dg.AssetPartitionStatus | None] = {}
    if step.by_season:
        found = instance.get_status_by_partition(key, SEASONS.get_partition_keys(), SEASONS) or {}
        statuses |= {int(season): status for season, status in found.items()}
    elif instance.get_latest_materialization_event(key):
        statuses[None] = dg.AssetPartitionStatus.MATERIALIZED
    wrong = set(planned)
    for season in {*step.known_seasons(store), *(season for season, status in statuses.items() if status)}:
        partition, status = Partition(step, store, season), statuses.get(season)
        rightly_failed = status == dg.AssetPartitionStatus.FAILED and partition.entry.error
        if not rightly_failed and status != (dg.AssetPartitionStatus.MATERIALIZED if partition.exists(asset) else None):
            wrong.add(season)
    return wrong
