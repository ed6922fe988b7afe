"""One table of a file or a data frame: its headers, and its columns, which are read only when asked for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.errors import StockyardError

TITLE_ROWS_AT_MOST = 30
NAMES_THAT_MARK_A_HEADER = 2
MAX_BYTES, MAX_ROWS = 10**9, 3_000_000
NO_HEADER = "has no header row with column names that Stockyard knows, such as pitch_type or WAR"


class TooLargeError(StockyardError):
    def __init__(self, label: str) -> None:
        super().__init__(
            f"{label} is too large to read into memory. Split it by season, and save each part as CSV or Parquet."
        )


@dataclass(frozen=True)
class Unusable:
    """A file or sheet that holds nothing to load, and why."""

    label: str
    reason: str

    def __str__(self) -> str:
        return f"{self.label} {self.reason}."


@dataclass(frozen=True)
class Sheet:
    label: str
    headers: Sequence[str]
    read: Callable[[list[int]], list[pa.ChunkedArray]]
    """The columns at these positions."""

    @cached_property
    def _positions(self) -> dict[str, int]:
        # The first of a repeated header counts: old Savant files repeat `pitcher` and `fielder_2`.
        return {squashed(header): at for at, header in reversed(list(enumerate(self.headers)))}

    def has(self, *names: str) -> int:
        """How many of these columns it has."""
        return sum(squashed(name) in self._positions for name in names)

    def select(self, names: Iterable[str], aliases: Mapping[str, Sequence[str]] | None = None) -> pa.Table:
        """Those of the columns that it has, under these names, without any rows that repeat the header."""
        found = {}
        for name in names:
            spellings = map(squashed, (name, *(aliases or {}).get(name, ())))
            if positions := [self._positions[spelling] for spelling in spellings if spelling in self._positions]:
                found[name] = positions[0]
        rows = pa.table(self.read(list(found.values())), list(found)) if found else pa.table({})
        for name, column in zip(found, rows.columns, strict=True):
            if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
                is_header = pc.equal(column, self.headers[found[name]]).fill_null(False)
                return rows.filter(pc.invert(is_header)) if pc.any(is_header).as_py() else rows
        return rows


def squashed(header: object) -> str:
    """Without the case, spaces and punctuation that Excel, R and people change."""
    return re.sub(r"[^\w%+]|_", "", str(header).lower())


def known_headers(cells: Iterable[object], vocabulary: Set[str]) -> list[str]:
    """The cells that are column names, or none if they are too few to make this a header row."""
    found = {squashed(cell): cell for cell in cells if isinstance(cell, str) and squashed(cell) in vocabulary}
    return list(found.values()) if len(found) >= NAMES_THAT_MARK_A_HEADER else []
