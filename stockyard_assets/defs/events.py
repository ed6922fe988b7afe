"""Tell Dagster what the ledger holds: a materialization and check results for each season that exists.

Dagster's own events would cover a run's whole range of seasons alike, whether or not they exist. These are made one
season at a time, and only when the season differs from what Dagster was last told.
"""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import dagster as dg

from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.declaring import Step
from stockyard_assets.defs.metadata import MODEL, as_metadata
from stockyard_assets.registry.champions import model_status
from stockyard_assets.store.files import read_derived_json, write_json
from stockyard_assets.store.fingerprints import digest, signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import Entry, read_entry

Event = dg.AssetMaterialization | dg.AssetObservation | dg.AssetCheckEvaluation
DATA_VERSION = "dagster/data_version"
DOES_NOT_APPLY = CheckResult(True, "This check does not apply to these rows.")


@dataclass(frozen=True)
class Partition:
    """One season of one step, as the folder has it."""

    step: Step
    store: Store
    season: int | None

    @property
    def key(self) -> str | None:
        return None if self.season is None else str(self.season)

    @cached_property
    def entry(self) -> Entry:
        return read_entry(self.store, self.step.name, self.season)

    def exists(self, asset: str) -> bool:
        if table := self.step.assets[asset]:
            return self.store.path(table, self.season).exists()
        files = [self.store.root / path for path, written in self.entry.outputs.items() if written and self.season]
        return asset in self.entry.metadata and all(map(Path.exists, files))

    def data_version(self, asset: str) -> str:
        if table := self.step.assets[asset]:
            return digest(signature(self.store.path(table, self.season)))
        return digest(self.entry.outputs, self.entry.metadata.get(asset))

    def metadata(self, asset: str) -> dict[str, Any]:
        metadata = self.entry.metadata.get(asset, {})
        if MODEL in metadata:
            metadata = {"standing": model_status(self.store, metadata[MODEL]), **metadata}
        if table := self.step.assets[asset]:
            metadata = metadata | {"path": {"path": table.relative_path(self.season)}}
        return metadata | ({"data": "SIMULATED"} if self.store.simulated else {})

    def check_results(self, asset: str) -> dict[str, CheckResult]:
        """Of what does not exist, only failures are shown."""
        results = self.entry.latest_results(asset)
        if self.exists(asset):
            judged = asset in self.entry.check_results
            return {check.name: DOES_NOT_APPLY for check in self.step.checks_of(asset) if judged} | results
        return {name: result for name, result in results.items() if not result.passed}

    @property
    def why_not_built(self) -> str | None:
        return self.entry.error or self.entry.metadata.get(self.step.name, {}).get("skipped")

    @property
    def is_shown(self) -> bool:
        return bool(self.why_not_built) or any(self.exists(a) or self.check_results(a) for a in self.step.assets)

    @property
    def has_failure(self) -> bool:
        return any(not result.passed for asset in self.step.assets for result in self.check_results(asset).values())

    def output_digest(self) -> str:
        shown = [(self.data_version(asset), self.metadata(asset)) for asset in self.step.assets if self.exists(asset)]
        return digest(asdict(self.entry), shown)

    def input_digest(self) -> str:
        return digest(
            [
                Partition(dep, self.store, season).data_version(dep.name)
                for dep in self.step.deps
                for season in self.step.seasons_read(self.store, dep, self.season)
            ]
        )


class Reporter:
    """Each season's stamps record what Dagster was last told. They are kept, and deleted, with its history."""

    def __init__(self, step: Step, store: Store, instance: dg.DagsterInstance) -> None:
        self._step, self._store, self._instance = step, store, instance
        self._path = store.root / "dagster" / "reported" / f"{step.name}.json"
        self._stamps: dict[str, dict[str, str | None]] = read_derived_json(self._path) or {}

    def partitions(self) -> list[Partition]:
        known = (Partition(self._step, self._store, season) for season in self._step.known_seasons(self._store))
        return [partition for partition in known if partition.is_shown]

    def after_build(self, planned: Collection[int | None] = ()) -> Iterator[Event]:
        """For each season that changed, and each that Dagster `planned`, which it shows as unfinished until told."""
        due = {}
        for partition in self.partitions():
            stamps = {"own": partition.output_digest(), "upstream": partition.input_digest()}
            if (
                partition.entry.error
                or partition.season in planned
                or stamps != self._stamps.get(str(partition.season))
            ):
                due[partition] = stamps
        for partition in due:
            if not partition.entry.error:
                yield from self._materializations(partition)
            yield from self._observations(partition)
        yield from self._finish(due)

    def catch_up(self) -> Iterator[Event]:
        """Outside a build: whatever Dagster lacks. A season whose inputs have changed stays marked as out of date."""
        due = {}
        for partition in self.partitions():
            told = self._stamps.get(str(partition.season), {})
            if told.get("own") != (own := partition.output_digest()):
                upstream = partition.input_digest()
                due[partition] = {"own": own, "upstream": told.get("upstream", upstream)}
                if not (partition.entry.error and self._has_materialization(partition)):
                    yield from self._materializations(partition, due[partition]["upstream"] == upstream)
                yield from self._observations(partition)
        yield from self._finish(due)

    def forget(self, seasons: Collection[int | None] | None = None) -> None:
        """Have `catch_up` report these seasons again, or all."""
        shown = {str(partition.season) for partition in self.partitions()}
        self._stamps = {
            season: stamps | {"own": None} if seasons is None or season in map(str, seasons) else stamps
            for season, stamps in self._stamps.items()
            if season in shown
        }
        write_json(self._path, self._stamps)

    def is_behind(self) -> bool:
        return any(self._stamps.get(str(p.season), {}).get("own") != p.output_digest() for p in self.partitions())

    def reported_a_deleted_season(self) -> bool:
        return bool(set(self._stamps) - {str(partition.season) for partition in self.partitions()})

    def _finish(self, due: dict[Partition, Any]) -> Iterator[Event]:
        if not due:
            return
        # The UI sums a check up by its latest result of any season, so failures that still stand go last.
        failing = [partition for partition in self.partitions() if partition.has_failure]
        for partition in [*(partition for partition in due if partition not in failing), *failing]:
            yield from self._evaluations(partition)
        self._stamps |= {str(partition.season): stamps for partition, stamps in due.items()}
        write_json(self._path, self._stamps)

    def _materializations(self, partition: Partition, in_sync: bool = True) -> Iterator[Event]:
        for asset in filter(partition.exists, self._step.assets):
            yield dg.AssetMaterialization(
                asset,
                partition=partition.key,
                metadata=as_metadata(partition.metadata(asset), self._store),
                tags=self._provenance(in_sync) | {DATA_VERSION: partition.data_version(asset)},
            )

    def _observations(self, partition: Partition) -> Iterator[Event]:
        if reason := partition.why_not_built:
            yield dg.AssetObservation(self._step.name, reason, {"not built": reason}, partition.key)

    def _evaluations(self, partition: Partition) -> Iterator[Event]:
        for asset in self._step.assets:
            results = partition.check_results(asset)
            for check in self._step.checks_of(asset):
                if result := results.get(check.name):
                    yield dg.AssetCheckEvaluation(
                        dg.AssetKey(asset),
                        check.name,
                        result.passed,
                        as_metadata({"details": result.rows}, self._store),
                        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
                        description=f"{partition.key}: {result.detail}" if partition.key else result.detail,
                        partition=partition.key,
                    )

    def _has_materialization(self, partition: Partition) -> bool:
        wanted = dg.AssetRecordsFilter(dg.AssetKey(self._step.name), [partition.key] if partition.key else None)
        return bool(self._instance.fetch_materializations(wanted, limit=1).records)

    @cached_property
    def _latest(self) -> dict[str, tuple[str, Any]]:
        """Each dependency's latest data version and event, with Dagster's words for one that has none."""
        latest: dict[str, tuple[str, Any]] = {dep.name: ("INITIAL", "NULL") for dep in self._step.deps}
        for name in latest:
            for record in self._instance.fetch_materializations(dg.AssetKey(name), limit=1).records:
                tags = (record.asset_materialization and record.asset_materialization.tags) or {}
                latest[name] = tags.get(DATA_VERSION, "INITIAL"), record.storage_id
        return latest

    def _provenance(self, in_sync: bool) -> dict[str, str]:
        """The tags that Dagster puts on its own materializations, and from which the UI tells what is out of date."""
        # A season that is behind its inputs points at Dagster's very first event, and at a version that never was.
        inputs = self._latest if in_sync else dict.fromkeys(self._latest, ("outdated", 1))
        tags = {"dagster/code_version": self._step.code_version, "dagster/data_version_is_user_provided": "true"}
        for name, (version, event) in inputs.items():
            tags |= {f"dagster/input_data_version/{name}": version, f"dagster/input_event_pointer/{name}": str(event)}
        return tags
