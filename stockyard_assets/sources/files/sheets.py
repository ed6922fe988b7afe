"""Any tabular file, however it was saved, as named columns that are still untyped."""

import csv
import io
import re
from collections.abc import Collection
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from stockyard_assets.errors import StockyardError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MAX_BYTES, MAX_ROWS = 10**9, 3_000_000
TOO_LARGE = "over 1 GB or 3 million rows, which would not fit in memory. Split it by season."
TITLE_ROWS_AT_MOST = 30
NAMES_THAT_MARK_A_HEADER = 2


def _squashed(header: object) -> str:
    return re.sub(r"[\s_\ufeff-]+", "", str(header).lower())


def read_sheet(path: Path, wanted: Collection[str]) -> pa.Table:
    """Those of the `wanted` columns that the file has, under those names."""
    if not path.is_file():
        raise StockyardError(f"{path} is {'a folder, not a file' if path.is_dir() else 'not there'}. Check the path.")
    try:
        if _is_too_large(path):
            raise StockyardError(f"{path.name} is {TOO_LARGE}")
        if path.suffix.lower() == ".parquet":
            found = _first_of_each(pq.read_schema(path).names, wanted)
            return pq.read_table(path, columns=list(found.values()), partitioning=None).rename_columns(list(found))
        if path.suffix.lower() == ".xlsx":
            cells = pd.read_excel(path, header=None, dtype=str, engine="calamine")
            return parse_csv(cells.to_csv(header=False, index=False).encode(), path.name, wanted)
        return parse_csv(_unpacked(path), path.name, wanted)
    except StockyardError:
        raise
    except Exception as error:  # Each format's library has its own errors for a damaged file.
        reason = str(error).partition("\n")[0][:200]
        raise StockyardError(f"{path.name} cannot be read ({reason}). Download or export it again.") from error


def _unpacked(path: Path) -> bytes:
    with pa.input_stream(path) as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise StockyardError(f"{path.name} unpacks to {TOO_LARGE}")
    return content


def _is_too_large(path: Path) -> bool:
    if path.suffix.lower() == ".parquet":
        return pq.read_metadata(path).num_rows > MAX_ROWS
    return path.stat().st_size > MAX_BYTES


def sheet_of(frame: pd.DataFrame, wanted: Collection[str]) -> pa.Table:
    frame = frame.loc[:, ~frame.columns.duplicated()]
    columns = {name: frame[header] for name, header in _first_of_each(list(frame.columns), wanted).items()}
    return pa.table({name: c.astype("str") if c.dtype == object else c for name, c in columns.items()})


def parse_csv(content: bytes, label: str, wanted: Collection[str]) -> pa.Table:
    decoded = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None:
        raise StockyardError(f"{label} is not text. Save it as CSV, Parquet or xlsx.")
    text = decoded.output()
    del content, decoded  # Each is as large as the file.
    start, delimiter, headers = _find_header(text, label, wanted)
    found = _first_of_each(headers, wanted)
    names = [str(position) for position in range(len(headers))]
    chosen = [str(headers.index(header)) for header in found.values()]
    if not text[start:].strip():
        return pa.table(dict.fromkeys(found, pa.array([], pa.string())))
    try:
        rows = pyarrow.csv.read_csv(
            pa.py_buffer(text)[start:],
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip(f'{delimiter}" \t') else "skip",
            ),
            pyarrow.csv.ConvertOptions(include_columns=chosen, column_types=dict.fromkeys(chosen, pa.string())),
        )
    except pa.ArrowInvalid as error:
        reason = " ".join(str(error).split())[:140]
        raise StockyardError(
            f"{label} has a row that does not fit its header ({reason}). Remove that row, or download the file again."
        ) from error
    return rows.rename_columns(list(found))


def _find_header(text: bytes, label: str, wanted: Collection[str]) -> tuple[int, str, list[str]]:
    """Where the rows start, the delimiter, and the headers, below any title rows."""
    for line in islice(re.finditer(rb"[^\r\n]+", text), TITLE_ROWS_AT_MOST):
        for delimiter in ",;\t|":
            headers = next(csv.reader(io.StringIO(line.group()[:10_000].decode(errors="ignore")), delimiter=delimiter))
            if len(_first_of_each(headers, wanted)) >= NAMES_THAT_MARK_A_HEADER:
                return line.end(), delimiter, headers
    raise StockyardError(
        f"{label} has no header row with Savant's or FanGraphs' column names, such as pitch_type or WAR. "
        "Use the file as the site exports it."
    )


def _first_of_each(headers: list[str], wanted: Collection[str]) -> dict[str, str]:
    """Wanted name to header, whatever its case and spacing. Old Savant files repeat `pitcher` and `fielder_2`."""
    found: dict[str, str] = {}
    names = {_squashed(name): name for name in wanted}
    for header in headers:
        if name := names.get(_squashed(header)):
            found.setdefault(name, header)
    return found
