"""A data folder as it stood on an earlier day.

Filtering the stored grades by date is not enough. A pitch is graded against its pitcher's whole season, and a season
against its whole league, so May's stored grades know of September. The pitches up to the day are graded again.
"""

from __future__ import annotations

import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stockyard_assets.store.damage import DamagedFileError
from stockyard_assets.store.fingerprints import code_version, digest, signature
from stockyard_assets.store.folder import Store, read_parquet, to_arrow, write_parquet
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.daily import MOVERS, OUTINGS
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import GAME_GRADES, OUTING_RUN_VALUES, PITCH_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCHES, SEASON_COMPLETENESS
from stockyard_assets.store.tables.projections import (
    FORECASTS,
    HELD_OUT_GRADES,
    IN_SEASON_PROJECTIONS,
    PRESEASON_PROJECTIONS,
)
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES

BY_PITCH = (RAW_PITCHES, DEVICE_PITCHES, PITCHES, PITCH_FEATURES, RUN_VALUE_TARGETS, PITCH_GRADES)
SAVED = (
    *(SEASON_COMPLETENESS, GAME_LINES, PITCHERS, REPORTED_LINES, OUTING_RUN_VALUES, PLUS_SCALE_CONSTANTS, GAME_GRADES),
    *(OUTINGS, MOVERS, HELD_OUT_GRADES, IN_SEASON_PROJECTIONS, FORECASTS),
)
DAYS_KEPT = 10


def as_of(store: Store, day: date | None) -> Store:
    """The folder itself, unless the day lies inside a stored regular season."""
    if day is None:
        return store
    games = store.read(GAME_LINES, day.year, ["game_date"])["game_date"]
    if not (len(games) and games.min() <= pd.Timestamp(day) < games.max()):
        return store
    return StoreAsOf(store.root, day=games[games <= pd.Timestamp(day)].max())


@dataclass(frozen=True, kw_only=True)
class StoreAsOf(Store):
    """That day's season is rebuilt from its pitches so far, each table when first read. Others are as stored."""

    day: pd.Timestamp
    rebuilt: dict[str, pa.Table] = field(default_factory=dict, compare=False)

    def read(
        self, table: Table, seasons: Any = None, columns: Any = None, where: list[Any] | None = None
    ) -> pd.DataFrame:
        wanted = [*self.seasons(table), self.day.year] if seasons is None and table.by_season else seasons
        wanted = [wanted] if isinstance(wanted, Integral) else wanted
        if table not in (*BY_PITCH, *SAVED) or self.day.year not in wanted:
            return super().read(table, seasons, columns, where)
        if table.name not in self.rebuilt:
            self.rebuilt[table.name] = self._saved(table) if table in SAVED else self._rebuild(table)
        rows = self.rebuilt[table.name]
        rows = rows.filter(pq.filters_to_expression(where)) if where else rows
        frame = rows.select(list(columns or table.names)).to_pandas(date_as_object=False, split_blocks=True)
        earlier = [season for season in wanted if season < self.day.year]
        return pd.concat([super().read(table, earlier, columns, where), frame], ignore_index=True) if earlier else frame

    def _rebuild(self, table: Table) -> pa.Table:
        from stockyard_assets.api.rebuilding import rebuild

        rows = rebuild(table, self, Store(self.root), self.day)
        return to_arrow(table, rows) if len(rows) else table.schema.empty_table()

    def _saved(self, table: Table) -> pa.Table:
        """Grading takes seconds, so the small tables of the last few days asked for are kept."""
        path = self._cache() / f"{table.name}.parquet"
        with suppress(DamagedFileError):
            return read_parquet(path)
        rows = self._rebuild(table)
        # A folder that cannot be written to is only slower.
        with suppress(OSError):
            write_parquet(path, rows)
            for old in sorted(path.parents[1].iterdir(), key=lambda folder: folder.stat().st_mtime)[:-DAYS_KEPT]:
                shutil.rmtree(old)
        return rows

    def _cache(self) -> Path:
        inputs = (PITCHES, PITCHERS, PLUS_SCALE_CONSTANTS, HELD_OUT_GRADES, PRESEASON_PROJECTIONS)
        files = [path for table in inputs for path in self.paths(table)]
        version = digest(code_version("api.rebuilding"), self.champion_id(), [signature(path) for path in files])
        return self.root / "cache" / "as_of" / f"{self.day:%Y-%m-%d}-{version}"
