"""A season of `device_pitches` from users' files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from stockyard_assets.sources.devices.rows import read_device_rows
from stockyard_assets.sources.devices.versions import latest_versions
from stockyard_assets.sources.reader import open_input
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.sources import DEVICE_PITCHES

FILES_AT_ONCE = 240


def load_season(store: Store, files: Sequence[Path], season: int) -> tuple[pd.DataFrame, list[str]]:
    """The stored season with the files' games merged in, and notes on what was inferred."""
    parts, notes = [store.read(DEVICE_PITCHES, season)], []
    for first in range(0, len(files), FILES_AT_ONCE):
        read, said = read_device_rows(
            [s for path in files[first : first + FILES_AT_ONCE] for s in open_input(path).devices]
        )
        parts += [rows if rows["season"].eq(season).all() else rows[rows["season"] == season] for rows in read]
        notes += said
    return latest_versions([rows for rows in parts if len(rows)] or parts[:1]), notes
