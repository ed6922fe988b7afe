"""One table of a file or a data frame: its headers, and its columns, which are read only when asked for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.errors import StockyardError

TITLE_ROWS_AT_MOST = 30
NAMES_THAT_MARK_A_HEADER = 2
MAX_BYTES, MAX_ROWS = 10**9, 3_000_000
BLANKS = pa.array(["", "null", "NULL", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "<NA>", "NaT", "-", "--"])
NO_HEADER = "has no header row with column names that Stockyard knows, such as pitch_type, RelSpeed or WAR"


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
    titles: Sequence[Sequence[str]] = ()
    """The cells of any rows above the header."""

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        # Of the very same header, the first counts: old Savant files repeat `pitcher` and `fielder_2`.
        positions: dict[str, list[int]] = {}
        for at, header in enumerate(self.headers):
            if self.headers.index(header) == at:
                positions.setdefault(squashed(header), []).append(at)
        return positions

    def has(self, *names: str) -> int:
        """How many of these columns it has."""
        return sum(squashed(name) in self._positions for name in names)

    def select(self, names: Iterable[str], aliases: Mapping[str, Sequence[str]] | None = None) -> pa.Table:
        """Those of the columns that it has, under these names, without any rows that repeat the header.

        Where two headers mean the same, as after two tables were stacked, the second fills the gaps of the first.
        """
        found: dict[str, list[int]] = {}
        for name in names:
            spellings = dict.fromkeys(map(squashed, (name, *(aliases or {}).get(name, ()))))
            if positions := [at for spelling in spellings for at in self._positions.get(spelling, [])]:
                found[name] = positions
        wanted = sorted({at for positions in found.values() for at in positions})
        columns = dict(zip(wanted, self.read(wanted) if wanted else [], strict=True))
        rows = pa.table({name: _first_filled([columns[at] for at in positions]) for name, positions in found.items()})
        for name, column in zip(found, rows.columns, strict=True):
            if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
                is_header = pc.equal(column, self.headers[found[name][0]]).fill_null(False)
                return rows.filter(pc.invert(is_header)) if pc.any(is_header).as_py() else rows
        return rows


def _first_filled(columns: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    if len(columns) == 1:
        return columns[0]
    texts = [column.cast(pa.string()) for column in columns]
    return pc.coalesce(*(pc.if_else(pc.is_in(text, BLANKS), None, text) for text in texts))


@lru_cache(maxsize=4096)
def squashed(header: str) -> str:
    """Without the case, spaces and punctuation that Excel, R and people change."""
    return re.sub(r"[^\w%+]|_", "", header.lower())


def known_headers(cells: Iterable[object], vocabulary: Set[str]) -> list[str]:
    """The cells that are column names, or none if they are too few to make this a header row."""
    found = {squashed(cell): cell for cell in cells if isinstance(cell, str) and squashed(cell) in vocabulary}
    return list(found.values()) if len(found) >= NAMES_THAT_MARK_A_HEADER else []
