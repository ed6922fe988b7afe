"""A season of `raw_pitches` from users' files."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from stockyard_assets.compute.memory import release_memory
from stockyard_assets.sources.reader import open_input
from stockyard_assets.sources.savant.rows import merge_pitches, read_rows_to_store
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.sources import RAW_PITCHES


def load_season(store: Store, files: Sequence[Path], season: int) -> tuple[pd.DataFrame, int]:
    """The stored season with the files' pitches merged in, later files winning; and how many rows the files had."""
    loaded = [_of_season(read_rows_to_store(sheet), season) for path in files for sheet in open_input(path).savant]
    if not store.has(RAW_PITCHES, season):
        return merge_pitches(loaded), sum(map(len, loaded))
    release_memory()
    return merge_pitches(loaded, lambda name: store.read(RAW_PITCHES, season, [name])[name]), sum(map(len, loaded))


def _of_season(rows: pd.DataFrame, season: int) -> pd.DataFrame:
    wanted = rows["season"] == season
    return rows if wanted.all() else rows[wanted]
