"""Build one season of an asset: skip it if nothing changed, check before writing, and record what was done."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.fingerprints import code_version, digest, signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import Entry, outputs_of, read_entry, write_entry
from stockyard_assets.store.schema import Table
from stockyard_assets.store.table_checks import check_plausible_values, check_schema, check_unique_key

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("stockyard")

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 10
SECONDS_WORTH_A_LINE = 0.25


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    blocking: bool = True


READABLE = Check("readable", "Every file or reply is what it should be, with the needed columns in the right units.")
TABLE_CHECKS = {
    Check("schema", "The declared columns are present."): check_schema,
    Check("unique_key", "No key repeats."): check_unique_key,
    Check("plausible_values", "Ranges and null rates are as declared."): check_plausible_values,
}


@dataclass
class Built:
    """What an asset's body returns. Nothing in it is written until its blocking checks pass."""

    tables: Mapping[Table, pd.DataFrame] = field(default_factory=dict)
    files: Mapping[Path, bytes] = field(default_factory=dict)
    check_results: Mapping[Check, CheckResult] = field(default_factory=dict)
    notes: Mapping[str, Any] = field(default_factory=dict)
    """Shown in the UI: numbers, text, lists of records, or what `notes.plot` returns."""
    depends_on: Sequence[Path] = ()
    """Files that the body saved itself, without which it must run again."""
    on_saved: Callable[[], None] | None = None


@dataclass(frozen=True)
class Build:
    name: str
    tables: Sequence[Table]
    checks: Sequence[Check]
    watches: Sequence[str]
    """Assets whose files are inputs."""
    other_inputs: Callable[..., Any] | None = None
    """Any other input, given the store (and the season, if the asset has seasons)."""
    is_source: bool = False
    """A source keeps what it has when nothing arrives, and tries again after a warning."""
    config: Mapping[str, Any] = field(default_factory=dict)

    def run(self, store: Store, season: int | None, body: Callable[[], Any]) -> tuple[Entry, bool]:
        """The asset's entry, and whether it was built afresh."""
        entry, is_fresh = self._run(store, season, body)
        if is_fresh:
            release_memory()
        return entry, is_fresh

    def _run(self, store: Store, season: int | None, body: Callable[[], Any]) -> tuple[Entry, bool]:
        started = time.perf_counter()
        try:
            fingerprint, previous = self._fingerprint(store, season), read_entry(store, self.name, season)
            if previous.is_current(store, fingerprint):
                return previous, False
            returned = body()
        except StockyardError as error:
            if READABLE not in self.checks:
                raise
            return Entry(check_results={READABLE.name: CheckResult(False, str(error))}), True
        built = (
            returned if isinstance(returned, Built) else Built({} if returned is None else {self.tables[0]: returned})
        )
        tables = {table: rows for table, rows in built.tables.items() if len(rows)}
        check_results = self._check(tables) | {check.name: result for check, result in built.check_results.items()}
        if self.blocked_by(check_results):
            return Entry(check_results=check_results), True
        written = self._write(store, season, tables, built)
        if self.is_source and not all(result.passed for result in check_results.values()):
            fingerprint = ""
        outputs = {str(path.relative_to(store.root)): signature(path) for path in written}
        entry = Entry(fingerprint, outputs, check_results, {**self._describe(tables), **built.notes})
        write_entry(store, self.name, season, entry)
        if (seconds := time.perf_counter() - started) >= SECONDS_WORTH_A_LINE:
            log.info("%s built in %.1f s", f"{self.name} {season or ''}".strip(), seconds)
        return entry, True

    def blocked_by(self, check_results: Mapping[str, CheckResult]) -> bool:
        return any(not check_results[c.name].passed for c in self.checks if c.blocking and c.name in check_results)

    def _fingerprint(self, store: Store, season: int | None) -> str:
        upstream = [outputs_of(store, name, season) for name in self.watches]
        champion = store.champion_id() if any(table.from_champion for table in self.tables) else None
        others = self.other_inputs and (
            self.other_inputs(store) if season is None else self.other_inputs(store, season)
        )
        return digest(code_version(), upstream, champion, others, self.config)

    def _check(self, tables: Mapping[Table, pd.DataFrame]) -> dict[str, CheckResult]:
        check_results = {READABLE.name: CheckResult(True, "read")} if tables and READABLE in self.checks else {}
        for check, apply in TABLE_CHECKS.items():
            if by_table := {table.name: apply(table, rows) for table, rows in tables.items()}:
                problems = [f"{name}: {result.detail}" for name, result in by_table.items() if not result.passed]
                check_results[check.name] = CheckResult.of(problems, next(iter(by_table.values())).detail)
                if problems:
                    break
        return check_results

    def _write(
        self, store: Store, season: int | None, tables: Mapping[Table, pd.DataFrame], built: Built
    ) -> list[Path]:
        for table in self.tables:
            if table in tables:
                store.write(table, tables[table], season)
            elif not self.is_source:
                store.path(table, season).unlink(missing_ok=True)
        for path, content in built.files.items():
            write_bytes(path, content)
        if built.on_saved:
            built.on_saved()
        return [*(store.path(table, season) for table in self.tables), *built.files, *built.depends_on]

    def _describe(self, tables: Mapping[Table, pd.DataFrame]) -> dict[str, Any]:
        if not self.tables or (rows := tables.get(self.tables[0])) is None:
            return {}
        preview = rows.head(PREVIEW_ROWS)[self.tables[0].names[:PREVIEW_COLUMNS]]
        floats = preview.select_dtypes("floating").astype(float).round(3)
        return {"rows": len(rows), "preview": preview.assign(**floats).astype(str).fillna("").to_dict("records")}
