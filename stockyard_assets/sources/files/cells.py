"""Untyped cells to numbers, dates and text. What is ambiguous is refused, never guessed."""

import re
from collections.abc import Mapping
from datetime import date
from functools import reduce
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser as dates

from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.schema import DATE, FLOAT, INT, TEXT

BLANKS = pa.array(["", "null", "NULL", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "<NA>", "-"])
NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# A comma that cannot be a thousands mark.
DECIMAL_COMMA = r"^-?(0?,\d+|[\d.]+,(\d{1,2}|\d{4,}))\s?%?$"
CELLS_SAMPLED = 500
EXCEL_DAY_ZERO = pd.Timestamp("1899-12-30")


class AmbiguousDatesError(StockyardError):
    """Every date in a column reads both day first and month first."""


def typed(sheet: pa.Table, types: Mapping[str, pa.DataType], label: str, month_first: bool = False) -> pd.DataFrame:
    """The sheet's columns in the given types, without blank rows and repeats of the header. An absent one is empty."""

    def tidied(name: str) -> pa.ChunkedArray:
        return (
            _tidy(sheet[name]) if name in sheet.column_names else pa.chunked_array([pa.nulls(len(sheet), types[name])])
        )

    cells = dict(zip(types, in_parallel(tidied, types), strict=True))
    rows = pa.table(cells)
    if texts := [name for name, column in cells.items() if column.type == TEXT and types[name] in (INT, FLOAT)]:
        header = pc.equal(pc.utf8_lower(cells[texts[0]]), texts[0]).fill_null(False)
        rows = rows.filter(pc.invert(header)) if pc.any(header).as_py() else rows
    comma = any(pc.any(pc.match_substring_regex(rows[name][:CELLS_SAMPLED], DECIMAL_COMMA)).as_py() for name in texts)
    # Where a comma is the decimal mark, the day comes first.
    locale = _Locale(comma, [True] if comma else [False] if month_first else [False, True])
    columns = in_parallel(lambda name: _convert(rows[name], types[name], locale, f"{label}: column {name}"), types)
    rows = pa.table(columns, list(types))
    if all(column.null_count for column in columns):
        rows = rows.filter(reduce(pc.or_, map(pc.is_valid, columns)))
    return rows.to_pandas(date_as_object=False, split_blocks=True)


class _Locale(NamedTuple):
    decimal_comma: bool
    day_first: list[bool]
    """The readings of a date to try."""


def _tidy(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not any(test(column.type) for test in (pa.types.is_string, pa.types.is_large_string, pa.types.is_dictionary)):
        return column
    trimmed = pc.utf8_trim_whitespace(column.cast(TEXT))
    blank = pc.is_in(trimmed, BLANKS)
    return pc.if_else(blank, None, trimmed) if pc.any(blank).as_py() else trimmed


def _convert(column: pa.ChunkedArray, kind: pa.DataType, locale: _Locale, where: str) -> pa.ChunkedArray:
    if column.type == kind:
        return column
    if kind == DATE:
        return _dates(column.cast(TEXT), locale.day_first, where)
    if kind == TEXT:
        return column.cast(TEXT)
    numbers = _numbers(column, locale.decimal_comma, where) if column.type == TEXT else column.cast(FLOAT)
    try:
        return pc.if_else(pc.is_finite(numbers), numbers, None).cast(kind)
    except pa.ArrowInvalid as error:
        raise StockyardError(f"{where} must hold whole numbers ({error}). Correct the value.") from error


def _numbers(column: pa.ChunkedArray, decimal_comma: bool, where: str) -> pa.ChunkedArray:
    if not decimal_comma:
        try:
            return column.cast(FLOAT)
        except pa.ArrowInvalid:
            pass  # Formatted numbers take the slower way below.
    text = column.to_pandas().str.replace("\u2212", "-").str.replace("[\\s\u00a0\u202f']", "", regex=True)
    percent = text.str.endswith("%")
    text = text.str.removesuffix("%").str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    thousands, point = (".", ",") if decimal_comma else (",", ".")
    grouped = text.str.fullmatch(rf"-?[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{point}]\d*)?")
    text = text.mask(grouped, text.str.replace(thousands, "")).str.replace(point, ".")
    if (wrong := text.notna() & ~text.str.match(NUMBER)).any():
        row = int(wrong.to_numpy().argmax())
        raise StockyardError(
            f"{where} has {column[row].as_py()!r} in data row {row + 1}, which is no number. Correct or empty the cell."
        )
    numbers = pa.array(text).cast(FLOAT)
    return pa.chunked_array([pc.if_else(pa.array(percent), pc.divide(numbers, 100.0), numbers)])


def _dates(column: pa.ChunkedArray, preferred: list[bool], where: str) -> pa.ChunkedArray:
    """One reading, day first or month first, must fit every date in the column."""
    spellings = pc.unique(column).drop_null()
    texts = spellings.to_pylist()
    readings = [tuple(_read_date(text, day_first) for text in texts) for day_first in (False, True)]
    whole = list({reading for reading in readings if None not in reading})
    if len(whole) > 1 and len(preferred) == 1:
        whole = [readings[preferred[0]]]
    if len(whole) > 1:
        raise AmbiguousDatesError(
            f"{where} has {texts[0]!r}, where day or month could be first. Write dates as 2024-06-15."
        )
    if not whole:
        unread = texts[min(readings, key=lambda reading: reading.count(None)).index(None)]
        raise StockyardError(f"{where} has {unread!r}, which is no date like the others. Write dates as 2024-06-15.")
    return pa.array(whole[0], DATE).take(pc.index_in(column, spellings))


def _read_date(text: str, day_first: bool) -> date | None:
    if re.fullmatch(r"[345]\d{4}([.,]\d+)?", text):
        return (EXCEL_DAY_ZERO + pd.Timedelta(days=int(text[:5]))).date()
    numeric = re.match(r"(\d\d?)([-/.]) ?(\d\d?)\2", text)
    # Nobody writes the month first with dots.
    day_first = bool(numeric and (day_first or numeric[2] == "."))
    try:
        # Two different defaults expose a date that lacks its day, month or year.
        first, second = (
            dates.parse(text, dayfirst=day_first, ignoretz=True, default=pd.Timestamp(default)).date()
            for default in ("2000-01-01", "2004-03-03")
        )
    except (ValueError, OverflowError):
        return None
    misread = first != second or (numeric and int(numeric[1]) != (first.day if day_first else first.month))
    return None if misread else first
