"""Writes that a reader, a crash or a full disk never sees half done."""

import filecmp
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pydantic_core

from stockyard_assets.errors import StockyardError
from stockyard_assets.store.damage import DamagedFileError, reading

PAUSES_S = (0.1, 0.4, 1.5, 0)


@contextmanager
def swapped_in(path: Path) -> Iterator[Path]:
    """Yield a temporary name that replaces `path` on success. An identical file is left untouched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        if not (path.exists() and filecmp.cmp(partial, path, shallow=False)):
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either open, which is usually for a moment."""
    for pause in PAUSES_S:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    raise StockyardError(f"{target} cannot be replaced. If another program has it open, close that and run again.")


def write_bytes(path: Path, content: bytes) -> None:
    with swapped_in(path) as partial:
        partial.write_bytes(content)


def json_bytes(value: Any, indent: int | None = 1) -> bytes:
    return pydantic_core.to_json(value, indent=indent, inf_nan_mode="null", fallback=str)


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    write_bytes(path, json_bytes(value, indent))


def read_json(path: Path) -> Any:
    with reading(path):
        return pydantic_core.from_json(path.read_bytes())


def read_derived_json(path: Path) -> Any:
    """None if the file is missing or damaged, for a caller that can make it again."""
    try:
        return read_json(path)
    except DamagedFileError:
        return None
