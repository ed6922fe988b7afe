"""Dagster's own history, kept inside the data folder."""

import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from sqlalchemy.exc import DatabaseError

from stockyard_assets.errors import DISK_IS_FULL, StockyardError
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store

SETTINGS = b"""\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 1
run_monitoring:
  enabled: true
python_logs:
  managed_python_loggers: [stockyard]
  python_log_level: INFO
"""
WORKSPACE = b"""\
load_from:
  - python_module:
      module_name: stockyard_assets.defs.location
      location_name: stockyard
"""


def dagster_home(store: Store) -> Path:
    """Its `dagster.yaml` is written once, and is the user's to edit after that."""
    home = store.root / "dagster"
    if not (home / "dagster.yaml").exists():
        write_bytes(home / "dagster.yaml", SETTINGS)
    return home


@contextmanager
def usable_home(store: Store) -> Iterator[Path]:
    """Dagster puts its home's path in a URL unescaped. One with `?` or `%` is given to it as a link with neither."""
    home = dagster_home(store)
    if not re.search("[?%]", str(home)):
        yield home
        return
    if os.name == "nt":  # There, making a link needs an administrator's rights.
        raise StockyardError(f"Dagster cannot use {store.root}. Move it to a path with no % in it.")
    with tempfile.TemporaryDirectory(prefix="stockyard-") as folder:
        (link := Path(folder) / "dagster").symlink_to(home, target_is_directory=True)
        yield link


@contextmanager
def open_instance(store: Store) -> Iterator[dg.DagsterInstance]:
    try:
        with usable_home(store) as home, dg.DagsterInstance.local_temp(str(home)) as instance:
            yield instance
    except DatabaseError as error:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise StockyardError(
                f"Dagster's history in {store.root / 'dagster'} is damaged. Delete that folder, which holds no data."
            ) from error
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise StockyardError(DISK_IS_FULL) from error
        raise


def workspace_file(store: Store) -> Path:
    path = dagster_home(store) / "workspace.yaml"
    write_bytes(path, WORKSPACE)
    return path
