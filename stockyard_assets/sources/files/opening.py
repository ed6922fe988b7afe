"""A file of any supported format as its sheets."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files import sheet as limits
from stockyard_assets.sources.files.folders import is_hidden, why_skipped
from stockyard_assets.sources.files.sheet import Sheet, TooLargeError, Unusable
from stockyard_assets.sources.files.text import text_sheets
from stockyard_assets.sources.files.workbooks import workbook_sheets

# What each format's library raises for a damaged file. zipfile raises the last for a compression that it lacks.
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowInvalid, CalamineError, NotImplementedError)


def file_sheets(path: Path, vocabulary: Set[str]) -> list[Sheet | Unusable]:
    """`vocabulary` holds the squashed column names by which a header row is found."""
    if not path.is_file():
        raise StockyardError(f"{path} is not there. Check the path.")
    if path.suffix.lower() != ".parquet" and path.stat().st_size > limits.MAX_BYTES:
        raise TooLargeError(path.name)
    with _reading(path.name):
        if path.suffix.lower() == ".parquet":
            return [_parquet_sheet(path, path.name)]
        with path.open("rb") as file:
            return _sheets(file, path.suffix.lower(), path.name, vocabulary)


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        reason = str(error).partition("\n")[0][:200]
        raise StockyardError(f"{label} cannot be read ({reason}). Download or export it again.") from error


def _sheets(file: IO[bytes], suffix: str, label: str, vocabulary: Set[str]) -> list[Sheet | Unusable]:
    match suffix:
        case ".xlsx" | ".xlsm":
            return workbook_sheets(file, label, vocabulary)
        case ".parquet":
            return [_parquet_sheet(file, label)]
        case ".zip":
            return list(_archive_sheets(file, label, vocabulary)) or [Unusable(label, "is empty")]
        case ".gz":
            if len(content := gzip.GzipFile(fileobj=file).read(limits.MAX_BYTES + 1)) > limits.MAX_BYTES:
                raise TooLargeError(label)
            return text_sheets(content, label, vocabulary)
    return text_sheets(file.read(), label, vocabulary)


def _archive_sheets(file: IO[bytes], label: str, vocabulary: Set[str]) -> Iterator[Sheet | Unusable]:
    with zipfile.ZipFile(file) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not is_hidden(PurePath(m.filename))]
        if sum(member.file_size for member in members) > limits.MAX_BYTES:
            raise TooLargeError(label)
        for member in sorted(members, key=lambda member: member.filename):
            path, name = PurePath(member.filename), f"{label}, {member.filename}"
            if member.flag_bits & 1:
                raise StockyardError(f"{label} has a password. Unzip it first.")
            if reason := "is a zip within a zip" if path.suffix.lower() == ".zip" else why_skipped(path):
                yield Unusable(name, reason)
            else:
                yield from _sheets(io.BytesIO(archive.read(member)), path.suffix.lower(), name, vocabulary)


def _parquet_sheet(source: Path | IO[bytes], label: str) -> Sheet:
    with pq.ParquetFile(source) as file:
        headers = file.schema_arrow.names
        if file.metadata.num_rows > limits.MAX_ROWS:
            raise TooLargeError(label)

    def read(positions: list[int]) -> list[pa.ChunkedArray]:
        names = [headers[at] for at in positions]
        with _reading(label), pq.ParquetFile(source) as file:
            rows = file.read(list(dict.fromkeys(names)))
        return [rows.column(rows.column_names.index(name)) for name in names]

    return Sheet(label, headers, read)
