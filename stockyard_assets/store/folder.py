"""The data folder: where each table and file lives, and how tables are read and written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from stockyard_assets.errors import StockyardError
from stockyard_assets.store.damage import reading
from stockyard_assets.store.files import read_json, swapped_in, write_json
from stockyard_assets.store.schema import FLOAT32, Table

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 2
CHAMPION_KEY = b"stockyard.champion"
ANY_SEASON = "[0-9]" * 4


@dataclass(frozen=True)
class Store:
    root: Path
    consulted: set[str] = field(default_factory=set, compare=False, repr=False)
    """Each table file asked for through this object, and each pattern listed. An asset's inputs are taken from it."""

    def __post_init__(self) -> None:
        if self.root.is_file():
            raise StockyardError(f"{self.root} is a file. --data-dir must name a folder.")
        if (found := self.format_version) > FORMAT_VERSION:
            raise StockyardError(
                f"{self.root} has format version {found}, and this Stockyard reads up to {FORMAT_VERSION}. "
                "Upgrade Stockyard to open it."
            )

    @classmethod
    def for_reading(cls, data_dir: Path) -> Store:
        """The folder's real data or, until it has any, its demo."""
        real, demo = cls(data_dir.resolve()), cls.demo_of(data_dir)
        return demo if demo.marker.exists() and not (real.root / "tables").exists() else real

    @classmethod
    def demo_of(cls, data_dir: Path) -> Store:
        return cls(data_dir.resolve() / "demo")

    @property
    def marker(self) -> Path:
        return self.root / "stockyard.json"

    @property
    def format_version(self) -> int:
        return read_json(self.marker)["format_version"] if self.marker.exists() else FORMAT_VERSION

    @property
    def settings_file(self) -> Path:
        return self.root / "settings.json"

    @property
    def lock_file(self) -> Path:
        return self.root / ".lock"

    @property
    def ledger(self) -> Path:
        return self.root / "ledger"

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def shap(self) -> Path:
        return self.root / "shap"

    @property
    def champion_pointer(self) -> Path:
        return self.models / "champion.json"

    @property
    def run_values_file(self) -> Path:
        return self.root / "constants" / "run_values.json"

    def recalibration_file(self, season: int) -> Path:
        return self.root / "constants" / f"recalibration_{season}.json"

    @property
    def simulated(self) -> bool:
        return self.marker.exists() and read_json(self.marker)["simulated"]

    def create(self, simulated: bool = False) -> None:
        if not self.marker.exists():
            write_json(self.marker, {"format_version": FORMAT_VERSION, "simulated": simulated})

    def champion_history(self) -> list[str]:
        """Bundle ids, oldest first. The last is the champion."""
        return read_json(self.champion_pointer)["history"] if self.champion_pointer.exists() else []

    def champion_id(self) -> str | None:
        return next(reversed(self.champion_history()), None)

    def path(self, table: Table, season: int | None = None) -> Path:
        self.consulted.add(relative := table.relative_path(season))
        return self.root / relative

    def paths(self, table: Table) -> list[Path]:
        self.consulted.add(pattern := table.relative_path(ANY_SEASON))
        return sorted(self.root.glob(pattern))

    def seasons(self, table: Table) -> list[int]:
        return [int(path.stem[-4:]) for path in self.paths(table)]

    def has(self, table: Table, season: int | None = None) -> bool:
        return bool(self.paths(table)) if season is None else self.path(table, season).exists()

    def read(
        self,
        table: Table,
        seasons: int | Sequence[int] | None = None,
        columns: Sequence[str] | None = None,
        where: list[Any] | None = None,
    ) -> pd.DataFrame:
        """Rows of the given seasons (all by default); a season that is not stored has none."""
        if seasons is None:
            paths = self.paths(table)
        else:
            wanted = seasons if isinstance(seasons, Iterable) else [seasons]
            paths = [self.path(table, season) for season in wanted if self.has(table, season)]
        parts = [self._read_file(table, path, columns, where) for path in paths]
        if not parts:
            parts = [table.schema.empty_table().select(columns or table.names)]
        rows = pa.concat_tables(parts)
        del parts
        return rows.to_pandas(date_as_object=False, split_blocks=True, self_destruct=True)

    def _read_file(self, table: Table, path: Path, columns: Sequence[str] | None, where: list[Any] | None) -> pa.Table:
        self.consulted.add(path.relative_to(self.root).as_posix())
        rows = read_parquet(path, list(columns) if columns else None, where)
        if table.from_champion and champion_of(rows.schema) != self.champion_id():
            raise StockyardError(
                f"{path.relative_to(self.root)} was built by model {champion_of(rows.schema)}, but the champion is "
                f"{self.champion_id()}. A run is in progress or did not finish. `stockyard run` finishes it."
            )
        return rows

    def write(self, table: Table, rows: pd.DataFrame, season: int | None = None) -> None:
        arrow = to_arrow(table, rows)
        if table.from_champion:
            arrow = arrow.replace_schema_metadata({CHAMPION_KEY: self.champion_id() or ""})
        write_parquet(self.path(table, season), arrow)


def champion_of(schema: pa.Schema) -> str | None:
    return (schema.metadata or {}).get(CHAMPION_KEY, b"").decode() or None


def to_arrow(table: Table, rows: pd.DataFrame) -> pa.Table:
    columns = {c.name: pa.array(rows[c.name], from_pandas=True).cast(c.type) for c in table.columns}
    if table.open_ended:
        columns = {name: columns[name] if name in columns else pa.array(rows[name]) for name in rows.columns}
    return pa.table(columns)


def read_schema(path: Path) -> pa.Schema:
    with reading(path):
        return pq.read_schema(path)


def read_parquet(path: Path, columns: list[str] | None = None, where: list[Any] | None = None) -> pa.Table:
    if not where:
        with reading(path), pq.ParquetFile(path) as file:
            return file.read(columns)
    import pyarrow.dataset

    # By default the scan would hold the whole file in memory before it filtered any.
    options = {
        "batch_size": 2**16,
        "batch_readahead": 1,
        "fragment_scan_options": pyarrow.dataset.ParquetFragmentScanOptions(pre_buffer=False),
    }
    wanted = pq.filters_to_expression(where)
    with reading(path):
        return pyarrow.dataset.dataset(path).to_table(columns, wanted, **options)


def write_parquet(path: Path, rows: pa.Table) -> None:
    # Computed floats hardly repeat, so trying a dictionary on them only costs time.
    repeating = [field.name for field in rows.schema if field.type != FLOAT32]
    # Pitches are in the order of their games, so the statistics let a reader of one game skip the rest.
    with swapped_in(path) as partial:
        pq.write_table(rows, partial, use_dictionary=repeating, write_statistics=["game_pk"], row_group_size=2**16)
