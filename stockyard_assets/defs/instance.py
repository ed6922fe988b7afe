"""Dagster's own history, kept inside the data folder."""

from pathlib import Path

import dagster as dg
import yaml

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


def open_instance(store: Store) -> dg.DagsterInstance:
    home = dagster_home(store)
    has_own_storage = any(key.endswith("storage") for key in yaml.safe_load((home / "dagster.yaml").read_bytes()) or {})
    event_log = {
        "module": "stockyard_assets.defs.event_log",
        "class": "KeptOpenEventLog",
        "config": {"base_dir": str(home / "history" / "runs")},
    }
    return dg.DagsterInstance.local_temp(str(home), {} if has_own_storage else {"event_log_storage": event_log})


def workspace_file(store: Store) -> Path:
    path = dagster_home(store) / "workspace.yaml"
    write_bytes(path, WORKSPACE)
    return path
