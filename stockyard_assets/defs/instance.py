"""Dagster's own history, kept inside the data folder."""

from pathlib import Path

import dagster as dg

from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store

SETTINGS = b"""\
telemetry:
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


def open_instance(store: Store) -> dg.DagsterInstance:
    return dg.DagsterInstance.from_config(str(dagster_home(store)))


def workspace_file(store: Store) -> Path:
    path = dagster_home(store) / "workspace.yaml"
    write_bytes(path, WORKSPACE)
    return path
