"""Untyped cells to numbers, dates and text. What is ambiguous is refused, never guessed."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from functools import reduce
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser as dates

from stockyard_assets.compute.threads import in_parallel
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.sheet import BLANKS
from stockyard_assets.store.schema import DATE, FLOAT, INT, TEXT

NUMERIC = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# A comma that cannot be a thousands mark.
DECIMAL_COMMA = r"^-?(0?,\d+|[\d.]+,(\d{1,2}|\d{4,}))\s?%?$"
DECIMAL_POINT = r"^-?[\d,]*\.\d+\s?%?$"
CELLS_SAMPLED = 500
# Excel counts days from 1900, and R and Arrow from 1970. No season with tracking is a like number under both.
EXCEL_DAY_ZERO, UNIX_DAY_ZERO, FIRST_EXCEL_DAY = date(1899, 12, 30), date(1970, 1, 1), 30_000


class AmbiguousDatesError(StockyardError):
    """Every date in a column reads both day first and month first."""


def typed(sheet: pa.Table, types: Mapping[str, pa.DataType], label: str, month_first: bool = False) -> pd.DataFrame:
    """The sheet's columns in the given types, without blank rows. An absent one is empty."""

    def tidied(name: str) -> pa.ChunkedArray:
        return (
            _tidy(sheet[name]) if name in sheet.column_names else pa.chunked_array([pa.nulls(len(sheet), types[name])])
        )

    cells = dict(zip(types, in_parallel(tidied, types), strict=True))
    rows = pa.table(cells)
    comma = _has_decimal_commas(
        [rows[name] for name in types if rows[name].type == TEXT and types[name] in (INT, FLOAT)]
    )
    # Where a comma is the decimal mark, the day comes first.
    locale = _Locale(comma, [True] if comma else [False] if month_first else [False, True])
    columns = in_parallel(lambda name: _convert(rows[name], types[name], locale, f"{label}: column {name}"), types)
    rows = pa.table(columns, list(types))
    if all(column.null_count for column in columns):
        rows = rows.filter(reduce(pc.or_, map(pc.is_valid, columns)))
    return rows.to_pandas(date_as_object=False, split_blocks=True)


def _has_decimal_commas(numbers: list[pa.ChunkedArray]) -> bool:
    """By a vote of the cells, so that one slip cannot change how the rest are read."""
    samples = [
        column.drop_null()[:CELLS_SAMPLED] if len(column) < 10**5 else column[:CELLS_SAMPLED] for column in numbers
    ]
    commas, points = (
        sum(pc.sum(pc.match_substring_regex(sample, pattern)).as_py() or 0 for sample in samples)
        for pattern in (DECIMAL_COMMA, DECIMAL_POINT)
    )
    return commas > points


class _Locale(NamedTuple):
    decimal_comma: bool
    day_first: list[bool]
    """The readings of a date to try."""


def _tidy(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        values = column.type.value_type
        column = pa.chunked_array(
            [chunk.dictionary.cast(_plain(values)).take(chunk.indices) for chunk in column.chunks], _plain(values)
        )
    if _plain(column.type) != TEXT:
        return column
    trimmed = pc.utf8_trim_whitespace(column.cast(TEXT))
    blank = pc.is_in(trimmed, BLANKS)
    return pc.if_else(blank, None, trimmed) if pc.any(blank).as_py() else trimmed


def _plain(kind: pa.DataType) -> pa.DataType:
    return TEXT if kind in (pa.large_string(), pa.string_view()) else kind


def _convert(column: pa.ChunkedArray, kind: pa.DataType, locale: _Locale, where: str) -> pa.ChunkedArray:
    if column.type == kind and kind != FLOAT:
        return column
    is_date = kind == DATE and pa.types.is_temporal(column.type)
    if not (is_date or column.type in (TEXT, pa.null(), pa.bool_()) or any(test(column.type) for test in NUMERIC)):
        raise StockyardError(f"{where} holds values of the type {column.type}. Convert it to plain numbers or text.")
    if pa.types.is_floating(column.type) and kind in (DATE, TEXT):
        column = pc.if_else(pc.is_nan(column), None, column)
    if kind == DATE:
        return _dates(column.cast(TEXT), locale.day_first, where)
    if kind == TEXT:
        return column.cast(TEXT)
    numbers = _numbers(column, locale.decimal_comma, where) if column.type == TEXT else column.cast(FLOAT, safe=False)
    if not pc.all(finite := pc.is_finite(numbers), min_count=0).as_py():
        numbers = pc.if_else(finite, numbers, None)
    try:
        return numbers.cast(kind)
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
    if re.fullmatch(r"[1-5]\d{4}([.,]\d+)?", text):
        days = int(text[:5])
        return (EXCEL_DAY_ZERO if days >= FIRST_EXCEL_DAY else UNIX_DAY_ZERO) + timedelta(days=days)
    if text.isdecimal() and len(text) != len("20240615"):
        return None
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
    return None if misread or not 1900 < first.year < 2200 else first
