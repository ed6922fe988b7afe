"""How an asset is declared: a plain function under one of two decorators."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stockyard_assets.check_result import CheckResult
from stockyard_assets.store.fingerprints import code_version
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import recorded_seasons
from stockyard_assets.store.schema import Table
from stockyard_assets.store.table_checks import check_plausible_values, check_schema, check_unique_key

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    blocking: bool = True
    """A failure then keeps the rows from being written, and fails the run. Otherwise it is a warning."""
    stops_downstream: bool = True
    """If not, later assets go on with the last good rows, and the run fails only at its end."""


READABLE = Check("readable", "Every file or reply is what it should be, with the needed columns in the right units.")
TABLE_CHECKS = {
    Check("schema", "The declared columns are present."): check_schema,
    Check("unique_key", "No key repeats."): check_unique_key,
    Check("plausible_values", "Ranges and null rates are as declared."): check_plausible_values,
}


@dataclass
class Built:
    """What an asset's function returns. Nothing in it is written until its blocking checks pass."""

    tables: Mapping[Table, pd.DataFrame] = field(default_factory=dict)
    files: Mapping[Path, bytes] = field(default_factory=dict)
    check_results: Mapping[Check, CheckResult] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Shown in the UI: numbers, text, lists of records, or what `metadata.plot` and `metadata.link` return."""
    depends_on: Sequence[Path] = ()
    """Files that the function saved itself, without which it must run again."""
    on_saved: Callable[[], None] | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """One function, which builds an asset of its own name and one for each of its tables.

    It takes `season` (if it has seasons), `store`, and by name any typed resource, and a `config`.
    """

    function: Callable[..., Any]
    tables: Sequence[Table]
    by_season: bool
    group_name: str
    deps: Sequence[Step] = ()
    checks: Sequence[Check] = ()
    needs: Sequence[Table] = ()
    """It has the seasons that any of these tables has."""
    looks_back: Mapping[Step, int] = field(default_factory=dict)
    """How many earlier seasons it reads of a dependency, so that the UI can show it as out of date."""
    other_inputs: Callable[..., Any] | None = None
    """Given the store and any season: whatever it depends on besides tables, its dependencies' files and its code."""
    source_seasons: Callable[[Store], Iterable[int]] | None = None
    """Makes it a source, of these seasons. A source keeps what it has when nothing arrives."""
    selective: bool = False
    """Whether a run's `load_seasons` replace its `source_seasons`."""
    on_request: bool = False
    """Whether it is built only when it alone is asked for."""
    afterwards: Callable[[Store], None] | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_source(self) -> bool:
        return self.source_seasons is not None

    @property
    def code_version(self) -> str:
        return code_version(self.function.__module__)

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def assets(self) -> dict[str, Table | None]:
        """By name, each with its table if it is one."""
        return {self.name: None} | {table.name: table for table in self.tables}

    def checks_of(self, asset: str) -> list[Check]:
        return [*(self.checks if asset == self.name else ()), *(TABLE_CHECKS if self.assets[asset] else ())]

    def description_of(self, asset: str) -> str:
        grain = table.grain if (table := self.assets[asset]) else ""
        return f"{grain} {inspect.getdoc(self.function) or ''}".strip() if asset == self.name else grain

    def known_seasons(self, store: Store) -> Sequence[int | None]:
        """Those of which it has a file or a record. An asset that spans seasons has the one season None."""
        if not self.by_season:
            return [None]
        stored = {season for table in self.tables for season in store.seasons(table)}
        return sorted({*stored, *recorded_seasons(store, self.name)})

    def seasons_read(self, store: Store, dependency: Step, season: int | None) -> Sequence[int | None]:
        if not dependency.by_season or season is None:
            return dependency.known_seasons(store)
        return range(season - self.looks_back.get(dependency, 0), season + 1)


def season_asset(*tables: Table, **options: Any) -> Callable[[Callable[..., Any]], Step]:
    """An asset partitioned by season. The options are the fields of `Step`."""
    return lambda function: Step(function, tables, by_season=True, **options)


def spanning_asset(*tables: Table, **options: Any) -> Callable[[Callable[..., Any]], Step]:
    """An asset that spans seasons."""
    return lambda function: Step(function, tables, by_season=False, **options)
