"""Evidence that data or code has changed."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# Parsing every module would take a tenth of a run with nothing to do.
IMPORT = re.compile(r"^ *from stockyard_assets\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:12]


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def signature(path: Path) -> str | None:
    """Cheap evidence of change. It is sound here because `swapped_in` rewrites only what differs."""
    try:
        stat = path.stat()
    except FileNotFoundError:
        return None
    return f"{stat.st_size}:{stat.st_mtime_ns}"


@cache
def code_version(module: str) -> str:
    """A digest of a module, such as `models.training`, and of all the code that it can run."""
    return digest(*map(_source_digest, sorted(source_files(module))))


def source_files(module: str) -> set[Path]:
    """The module, what it imports at any depth, and the templates and weights beside those.

    An asset imports other assets only to name them as dependencies, so imports of `defs` are not followed.
    """
    found: set[Path] = set()
    waiting = {PACKAGE / f"{module.removeprefix('stockyard_assets.').replace('.', '/')}.py"}
    while waiting:
        found.add(path := waiting.pop())
        waiting |= _used_by(path) - found
    return found


@cache
def _source_digest(path: Path) -> str:
    return content_digest(path)


@cache
def _used_by(path: Path) -> frozenset[Path]:
    used = {*path.parent.glob("templates/*"), *path.parent.glob(f"{path.stem}.json")}
    for module, names in IMPORT.findall(path.read_text(encoding="utf-8")):
        if not module.startswith("defs"):
            place = PACKAGE / module.replace(".", "/")
            inside = [place / f"{name}.py" for name in re.findall(r"\w+", names)] if place.is_dir() else []
            used.update(filter(Path.exists, inside or [place.with_suffix(".py")]))
    return frozenset(used)
