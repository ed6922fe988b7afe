"""CSV in any encoding and with any usual delimiter. Exports pasted one below another each become a sheet."""

import csv
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import partial
from itertools import islice

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.sheet import NO_HEADER, TITLE_ROWS_AT_MOST, Sheet, Unusable, known_headers

# What Savant, Excel and Notepad write.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = ",;\t|"
LONGEST_HEADER, NAMES_BEYOND_DOUBT = 20_000, 10
LINE = re.compile(rb"[^\r\n]+")


@dataclass(frozen=True)
class _Header:
    start: int
    end: int
    delimiter: str
    names: list[str]
    known: list[str]


def as_utf8(content: bytes) -> bytes | None:
    """None if the bytes are not text."""
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    return None if decoded is None else decoded.output()


def text_sheets(content: bytes, label: str, vocabulary: Set[str]) -> list[Sheet | Unusable]:
    if (text := as_utf8(content)) is None:
        return [Unusable(label, "is not text. Save it as CSV, Parquet or xlsx")]
    opening = []
    for line in islice(LINE.finditer(text), TITLE_ROWS_AT_MOST):
        opening.append(header := _header(line, vocabulary))
        if header and len(header.known) >= NAMES_BEYOND_DOUBT:
            break
    if not (candidates := [header for header in opening if header]):
        return [Unusable(label, NO_HEADER)]
    # A title can hold a name or two, but never half as many as the header.
    first = next(h for h in candidates if 2 * len(h.known) > max(len(other.known) for other in candidates))
    marker = max(first.known, key=len)
    later = {
        h.start: h
        for case in {marker, marker.upper(), marker.lower()}
        for h in _headers_with(case.encode(), text, first.end, vocabulary)
    }
    headers = [first, *(later[start] for start in sorted(later))]
    ends = [*(header.start for header in headers[1:]), len(text)]
    titles = list(csv.reader(text[: first.start].decode().lstrip("\ufeff").splitlines(), delimiter=first.delimiter))
    sheets: list[Sheet | Unusable] = []
    for number, (header, end) in enumerate(zip(headers, ends, strict=True), 1):
        name = f"{label}, part {number}" if len(headers) > 1 else label
        sheets.append(
            Sheet(
                name,
                header.names,
                partial(_columns, pa.py_buffer(text)[header.end : end], header, name),
                titles if header is first else (),
            )
        )
    return sheets


def _header(line: re.Match[bytes] | None, vocabulary: Set[str]) -> _Header | None:
    if line is None or len(line[0]) > LONGEST_HEADER:
        return None
    for delimiter in DELIMITERS:
        names = next(csv.reader([line[0].decode().lstrip("\ufeff")], delimiter=delimiter, skipinitialspace=True), [])
        if known := known_headers(names, vocabulary):
            return _Header(line.start(), line.end(), delimiter, names, known)
    return None


def _headers_with(marker: bytes, text: bytes, position: int, vocabulary: Set[str]) -> Iterator[_Header]:
    """Later headers, found by one long name of the first, which is far quicker than parsing every line."""
    while (found := text.find(marker, position)) >= 0:
        start = max(text.rfind(newline, position, found) for newline in (b"\n", b"\r")) + 1
        line = LINE.match(text, max(start, position))
        position = line.end() if line else found + len(marker)
        if header := _header(line, vocabulary):
            yield header


def _columns(body: pa.Buffer, header: _Header, label: str, positions: list[int]) -> list[pa.ChunkedArray]:
    if not re.search(rb"\S", memoryview(body)):
        return [pa.chunked_array([], pa.string()) for _ in positions]
    chosen, blank = list(map(str, positions)), f'{header.delimiter}" \t\x1a'
    try:
        return pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=list(map(str, range(len(header.names))))),
            pyarrow.csv.ParseOptions(
                delimiter=header.delimiter,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip(blank) else "skip",
            ),
            pyarrow.csv.ConvertOptions(include_columns=chosen, column_types=dict.fromkeys(chosen, pa.string())),
        ).columns
    except pa.ArrowInvalid as error:
        reason = " ".join(str(error).split())[:140]
        raise StockyardError(
            f"{label} has a row that does not fit its header ({reason}). Remove that row, or download the file again."
        ) from error
