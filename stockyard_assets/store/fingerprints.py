"""Evidence that data or code has changed."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

SOURCE_SUFFIXES = (".py", ".html", ".css", ".js")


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
