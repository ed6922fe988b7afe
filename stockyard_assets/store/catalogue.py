"""`stockyard.duckdb`: views over the Parquet files, built aside and swapped in so that no reader blocks it."""

import glob
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from stockyard_assets.store.damage import DamagedFileError
from stockyard_assets.store.files import read_derived_json, write_bytes, write_json
from stockyard_assets.store.fingerprints import digest
from stockyard_assets.store.folder import ANY_SEASON, Store, read_schema
from stockyard_assets.store.schema import SQL_TYPES, Table
from stockyard_assets.store.tables.registry import TABLES

Connect = Callable[[Path], AbstractContextManager[Any]]


def catalogue_path(store: Store) -> Path:
    return store.root / "stockyard.duckdb"


def refresh_catalogue(store: Store, connect: Connect) -> None:
    """Views hold paths and globs, so they change only when a table first appears or the folder moves."""
    statements = [statement for table in TABLES for statement in _view(store, table)]
    stamp, state = _stamp(store), {"root": str(store.root), "views": digest(statements)}
    if read_derived_json(stamp) == state | _size(store):
        return
    # DuckDB opens the files to make their views. A damaged one is named by whatever reads it, and the old views stay.
    try:
        for path in (path for table in TABLES for path in store.paths(table)):
            read_schema(path)
    except DamagedFileError as error:
        logging.getLogger("stockyard").warning("stockyard.duckdb was not brought up to date. %s", error)
        return
    # Not in the folder itself, since DuckDB cannot write to a path with a `?` in it.
    with TemporaryDirectory() as scratch:
        with connect(built := Path(scratch) / "stockyard.duckdb") as database:
            database.execute(";".join(["begin", *statements, "commit"]))
        write_bytes(catalogue_path(store), built.read_bytes())
    write_json(stamp, state | _size(store))


def _size(store: Store) -> dict[str, int]:
    """Recorded so that a catalogue that is missing or cut short gets rebuilt."""
    path = catalogue_path(store)
    return {"bytes": path.stat().st_size if path.exists() else 0}


def _view(store: Store, table: Table) -> list[str]:
    if store.has(table):
        files = _literal(f"{glob.escape(str(store.root))}/{table.relative_path(ANY_SEASON)}")
        query = f"from read_parquet({files}, hive_partitioning = false, union_by_name = {table.open_ended})"
    else:
        columns = ", ".join(f'null::{SQL_TYPES[column.type]} as "{column.name}"' for column in table.columns)
        query = f"select {columns} where false"
    comment = ("SIMULATED. " if store.simulated else "") + table.grain
    return [f"create view {table.name} as {query}", f"comment on view {table.name} is {_literal(comment)}"]


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def follow_move(store: Store) -> None:
    """Point the views at the folder's new place, if it was moved or copied and can be written to."""
    if (stamp := read_derived_json(_stamp(store))) and stamp["root"] != str(store.root):
        import duckdb
        from filelock import FileLock

        with suppress(OSError, duckdb.IOException), FileLock(store.lock_file, timeout=0):
            refresh_catalogue(store, duckdb.connect)


def _stamp(store: Store) -> Path:
    return store.ledger / "catalogue.json"
