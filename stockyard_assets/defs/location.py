"""The code location that Dagster's UI and daemon load."""

from stockyard_assets.defs.definitions import build_definitions
from stockyard_assets.store.settings import default_data_dir

defs = build_definitions(default_data_dir().resolve())
