"""Build one season of an asset: skip it if nothing changed, check before writing, and record what was done."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.defs.declaring import READABLE, TABLE_CHECKS, Built, Step
from stockyard_assets.defs.previews import preview
from stockyard_assets.errors import OutageError, StockyardError
from stockyard_assets.store.damage import DamagedFileError
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.fingerprints import digest, signature
from stockyard_assets.store.folder import ANY_SEASON, Store, read_schema
from stockyard_assets.store.ledger import CheckResults, Entry, outputs_of, read_entry, signatures, write_entry
from stockyard_assets.store.schema import Table

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("stockyard")

SECONDS_WORTH_A_LINE = 0.25


def build(step: Step, store: Store, seasons: Iterable[int | None], arguments: Mapping[str, Any]) -> list[Entry]:
    """The entries of the seasons that failed. A fault in one season's data does not keep the others back."""
    _discard_damaged(step, store)
    failed = []
    for season in seasons:
        recorded = read_entry(store, step.name, season)
        previous, is_last = recorded.without_failure(), False
        try:
            entry = _build(step, store, season, arguments, previous)
        except StockyardError as error:
            unread = {step.name: {READABLE.name: CheckResult(False, str(error))}} if READABLE in step.checks else {}
            entry = replace(previous, failed_checks=unread, error=_sentence(unread, season) or str(error))
            is_last = isinstance(error, OutageError) or not unread
        except OSError:
            raise  # The disk may have no room for the entry either.
        except Exception as error:
            write_entry(store, step.name, season, replace(previous, error=repr(error)))
            raise
        if entry != recorded:
            write_entry(store, step.name, season, entry)
            release_memory()
        failed += [entry] if entry.error else []
        if is_last:
            break
    return failed


def _discard_damaged(step: Step, store: Store) -> None:
    """Done before any season is built, since one season's build may read another's file."""
    for season in () if step.is_source else step.known_seasons(store):
        written = read_entry(store, step.name, season).outputs
        for table in step.tables:
            if (now := signature(path := store.path(table, season))) and now != written.get(
                table.relative_path(season)
            ):
                try:
                    read_schema(path)
                except DamagedFileError:
                    log.warning("%s is damaged, and is being rebuilt.", path)
                    path.unlink()


def _build(step: Step, store: Store, season: int | None, arguments: Mapping[str, Any], previous: Entry) -> Entry:
    if step.needs and not any(store.has(table, season) for table in step.needs):
        _remove(store, [*previous.outputs, *(table.relative_path(season) for table in step.tables)])
        return Entry()
    started, fingerprint = time.perf_counter(), _fingerprint(step, store, season, arguments)
    if previous.is_current(store, fingerprint):
        return previous
    watched = Store(store.root)
    built = step.function(**({"season": season} if step.by_season else {}), store=watched, **arguments)
    if not isinstance(built, Built):
        built = Built({} if built is None else {step.tables[0]: built})
    tables = {table: rows for table, rows in built.tables.items() if len(rows)}
    results = _check(step, tables, built)
    if failed := _blocking_failures(step, results):
        return replace(previous, failed_checks=failed, error=_sentence(failed, season))
    written = _write(step, store, season, tables, built)
    metadata = _describe(step, tables, built)
    if step.is_source:
        # After a warning the source is asked again, and what it did not send this time still stands.
        fingerprint = fingerprint if all(result.passed for result in built.check_results.values()) else ""
        kept = {name: {c: r for c, r in found.items() if r.passed} for name, found in previous.check_results.items()}
        results = {name: kept.get(name, {}) | results.get(name, {}) for name in step.assets}
        metadata = previous.metadata | metadata
    if (seconds := time.perf_counter() - started) >= SECONDS_WORTH_A_LINE:
        log.info("%s built in %.1f s", f"{step.name} {season or ''}".strip(), seconds)
    own = [table.relative_path(ANY_SEASON) for table in step.tables]
    inputs = [path for path in sorted(watched.consulted) if not any(path == o or fnmatch(path, o) for o in own)]
    outputs = [path.relative_to(store.root).as_posix() for path in written]
    return Entry(fingerprint, signatures(store, inputs), signatures(store, outputs), results, metadata)


def _fingerprint(step: Step, store: Store, season: int | None, arguments: Mapping[str, Any]) -> str:
    # Tables are left to `Entry.inputs`, which holds just those that were read.
    files = [outputs_of(store, dep.name, step.seasons_read(store, dep, season)) for dep in step.deps]
    others = step.other_inputs and step.other_inputs(store, *([season] if step.by_season else []))
    champion = store.champion_id() if any(table.from_champion for table in step.tables) else None
    config = arguments["config"].model_dump() if "config" in arguments else None
    not_tables = {path: now for found in files for path, now in found.items() if not path.endswith(".parquet")}
    return digest(step.code_version, not_tables, champion, others, config)


def _check(step: Step, tables: Mapping[Table, pd.DataFrame], built: Built) -> CheckResults:
    results = {step.name: {check.name: result for check, result in built.check_results.items()}}
    if tables and READABLE in step.checks:
        results[step.name][READABLE.name] = CheckResult(True, "everything was read")
    for table, rows in tables.items():
        for check, apply in TABLE_CHECKS.items():
            results.setdefault(table.name, {})[check.name] = result = apply(table, rows)
            if not result.passed:
                break
    return results


def _blocking_failures(step: Step, results: CheckResults) -> CheckResults:
    failures = {
        asset: {c.name: found[c.name] for c in step.checks_of(asset) if c.blocking and c.name in found}
        for asset, found in results.items()
    }
    failures = {asset: {c: r for c, r in found.items() if not r.passed} for asset, found in failures.items()}
    return {asset: found for asset, found in failures.items() if found}


def _sentence(failed: CheckResults, season: int | None) -> str:
    return " ".join(
        f"{asset} failed its check {check}{f' for {season}' if season else ''}: {result.detail.rstrip('.')}."
        for asset, found in failed.items()
        for check, result in found.items()
    )


def _write(
    step: Step, store: Store, season: int | None, tables: Mapping[Table, pd.DataFrame], built: Built
) -> list[Path]:
    for table in step.tables:
        if table in tables:
            store.write(table, tables[table], season)
        elif not step.is_source:
            _remove(store, [table.relative_path(season)])
    for path, content in built.files.items():
        write_bytes(path, content)
    if built.on_saved:
        built.on_saved()
    return [*(store.path(table, season) for table in step.tables), *built.files, *built.depends_on]


def _remove(store: Store, paths: list[str]) -> None:
    for path in paths:
        (store.root / path).unlink(missing_ok=True)


def _describe(step: Step, tables: Mapping[Table, pd.DataFrame], built: Built) -> dict[str, dict[str, Any]]:
    metadata = {t.name: {"dagster/row_count": len(rows), "preview": preview(t, rows)} for t, rows in tables.items()}
    if built.metadata:
        metadata[step.name] = metadata.get(step.name, {}) | dict(built.metadata)
    return metadata
