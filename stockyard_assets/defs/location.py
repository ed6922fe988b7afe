"""The code location that Dagster's UI and daemon load."""

import os
from pathlib import Path

from stockyard_assets.defs.definitions import build_definitions
from stockyard_assets.store.folder import Store

defs = build_definitions(Store(Path(os.environ.get("STOCKYARD_DATA_DIR", "data")).resolve()).root)
