"""Writes that a reader, a crash or a full disk never sees half done."""

import filecmp
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import pydantic_core

SOURCE_SUFFIXES = (".py", ".html", ".css", ".js")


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
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with swapped_in(path) as partial:
        partial.write_bytes(content)


def json_bytes(value: Any, indent: int | None = 1) -> bytes:
    return pydantic_core.to_json(value, indent=indent, inf_nan_mode="null", fallback=str)


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    write_bytes(path, json_bytes(value, indent))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:12]


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


@cache
def code_version(*packages: str) -> str:
    """A digest of the source of the named subpackages, or of all of Stockyard."""
    root = Path(__file__).parents[1]
    sources = (
        path
        for package in packages or ["."]
        for path in sorted((root / package).rglob("*.*"))
        if path.suffix in SOURCE_SUFFIXES
    )
    return digest(*map(content_digest, sources))


def signature(path: Path) -> str | None:
    """Cheap evidence of change. It is sound here because `swapped_in` rewrites only what differs."""
    if not path.exists():
        return None
    stat = path.stat()
    return f"{stat.st_size}:{stat.st_mtime_ns}"
