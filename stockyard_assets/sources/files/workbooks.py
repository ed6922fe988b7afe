"""Every sheet of an Excel workbook, with its numbers and dates as the workbook holds them."""

import re
import zipfile
from collections.abc import Iterator, Sequence, Set
from functools import partial
from itertools import islice
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from stockyard_assets.sources.files.sheet import (
    NO_HEADER,
    TITLE_ROWS_AT_MOST,
    Sheet,
    TooLargeError,
    Unusable,
    known_headers,
)

# About 100,000 of Savant's rows, which take a gigabyte to open. The whole span of a sheet is held, empty or not.
MAX_XML_BYTES, MAX_CELLS = 400_000_000, 30_000_000
DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def workbook_sheets(file: IO[bytes], label: str, vocabulary: Set[str]) -> list[Sheet | Unusable]:
    if _is_too_large(file):
        raise TooLargeError(label)
    file.seek(0)
    workbook = CalamineWorkbook.from_filelike(file)
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    filled = [cells for name in names if (cells := workbook.get_sheet_by_name(name, load_merged_cells=False)).height]
    return [
        sheet
        for cells in filled
        for sheet in _tables(cells, f"{label}, sheet {cells.name}" if len(filled) > 1 else label, vocabulary)
    ] or [Unusable(label, "is empty")]


def _is_too_large(file: IO[bytes]) -> bool:
    """From the sizes that the workbook declares, before any cell is read."""
    with zipfile.ZipFile(file) as parts:
        cells = 0
        for name in (name for name in parts.namelist() if name.startswith("xl/worksheets/")):
            with parts.open(name) as part:
                if span := DIMENSION.search(part.read(4096)):
                    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(span[1])))
                    cells += width * int(span[2])
        return cells > MAX_CELLS or sum(part.file_size for part in parts.infolist()) > MAX_XML_BYTES


def _tables(cells: CalamineSheet, label: str, vocabulary: Set[str]) -> Iterator[Sheet | Unusable]:
    """One, unless exports were pasted below one another."""
    rows = list(cells.iter_rows())
    known = [known_headers(row, vocabulary) for row in islice(rows, TITLE_ROWS_AT_MOST)]
    if not any(known):
        yield Unusable(label, NO_HEADER)
        return
    first = next(at for at, names in enumerate(known) if 2 * len(names) > max(map(len, known)))
    titles = [[str(cell).removesuffix(".0") for cell in row] for row in rows[:first]]
    marker = max(known[first], key=len)
    starts = [at for at in range(first, len(rows)) if marker in rows[at] and known_headers(rows[at], vocabulary)]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(rows)], strict=True), 1):
        name = f"{label}, part {number}" if len(starts) > 1 else label
        yield Sheet(
            name,
            list(map(str, rows[start])),
            partial(_columns, rows[start + 1 : end]),
            titles if start == first else (),
        )


def _columns(rows: Sequence[Sequence[Any]], positions: list[int]) -> list[pa.ChunkedArray]:
    return [_column([None if row[at] == "" else row[at] for row in rows]) for at in positions]


def _column(cells: list[Any]) -> pa.ChunkedArray:
    if set(map(type, cells)) <= {int, float, type(None)}:
        return pa.chunked_array([cells], pa.float64())
    return pa.chunked_array([[None if cell is None else str(cell).removesuffix(".0") for cell in cells]], pa.string())
