"""How a table is declared. One declaration yields its Arrow schema, its checks and its documentation."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

INT = pa.int64()
SMALL_INT = pa.int16()
FLOAT = pa.float64()
FLOAT32 = pa.float32()
TEXT = pa.string()
BOOL = pa.bool_()
DATE = pa.date32()
SQL_TYPES = {
    INT: "bigint",
    SMALL_INT: "smallint",
    FLOAT: "double",
    FLOAT32: "float",
    TEXT: "varchar",
    BOOL: "boolean",
    DATE: "date",
}


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    doc: str
    bounds: tuple[float, float] | None = None
    max_null_share: float = 0.0


def optional(name: str, type: pa.DataType, doc: str, bounds: tuple[float, float] | None = None) -> Column:
    return Column(name, type, doc, bounds, max_null_share=1.0)


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    by_season: bool = True
    from_champion: bool = False
    """Whether the rows depend on the champion, whose id the file then records."""
    file: str | None = None
    """Where the table lives, if not under `tables/`."""
    open_ended: bool = False
    """Whether further columns follow, one for each of the recipe's inputs."""

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

    def relative_path(self, season: int | str | None = None) -> str:
        default = f"tables/{self.name}/{{season}}.parquet" if self.by_season else f"tables/{self.name}.parquet"
        return (self.file or default).format(season=season)
