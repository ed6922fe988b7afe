"""Which files a stored season already holds, so that a night reads only the new ones."""

from pathlib import Path
from typing import Any

from stockyard_assets.sources.local_files import SourceFile
from stockyard_assets.store.files import read_derived_json, write_json
from stockyard_assets.store.fingerprints import code_version, digest, signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table

READERS = ("sources.savant.loading", "sources.devices.loading")


def files_to_read(store: Store, table: Table, season: int, files: list[SourceFile]) -> list[Path]:
    """A later file wins over an earlier one, so files are skipped only when all the new ones come after them."""
    saved = read_derived_json(_record(store, table, season)) or {"count": 0}
    loaded = saved["count"] if saved == _state(store, table, season, files[: saved["count"]]) else 0
    return [file.location for file in files[loaded:] or files]


def record_files(store: Store, table: Table, season: int, files: list[SourceFile]) -> None:
    write_json(_record(store, table, season), _state(store, table, season, files))


def _state(store: Store, table: Table, season: int, files: list[SourceFile]) -> dict[str, Any]:
    read = [(file.path, file.signature) for file in files]
    return {
        "count": len(files),
        "digest": digest(read, signature(store.path(table, season)), *map(code_version, READERS)),
    }


def _record(store: Store, table: Table, season: int) -> Path:
    return store.ledger / f"{table.name}_{season}_files.json"
