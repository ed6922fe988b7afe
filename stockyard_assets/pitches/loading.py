"""Pitches from users' files, checked against physics so that wrong units are refused and never graded."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from stockyard_assets.baseball import physics
from stockyard_assets.compute.memory import release_memory
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.sheets import read_sheet
from stockyard_assets.sources.savant.rows import NEEDED_TO_STORE, TYPES, merge_pitches, read_savant_rows
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.sources import RAW_PITCHES

ROWS_SAMPLED = 2000
MAX_HEIGHT_ERROR_FT = 1.25


def load_season(store: Store, files: Sequence[Path], season: int) -> pd.DataFrame:
    """The stored season with the files' pitches merged in, later files winning."""
    loaded = [_of_season(read_pitches(read_sheet(path, TYPES), path.name, NEEDED_TO_STORE), season) for path in files]
    if not store.has(RAW_PITCHES, season):
        return merge_pitches(loaded)
    release_memory()
    return merge_pitches(loaded, lambda name: store.read(RAW_PITCHES, season, [name])[name])


def _of_season(rows: pd.DataFrame, season: int) -> pd.DataFrame:
    wanted = rows["season"] == season
    return rows if wanted.all() else rows[wanted]


def read_pitches(sheet: pa.Table, label: str, needed: Collection[str], **options: Any) -> pd.DataFrame:
    """`read_savant_rows`, and then the physics."""
    rows = read_savant_rows(sheet, label, needed, **options)
    if problem := _contradiction(rows.iloc[:: len(rows) // ROWS_SAMPLED + 1]):
        raise StockyardError(f"{label}: {problem}. Convert it, or export the file again.")
    return rows


def _contradiction(rows: pd.DataFrame) -> str | None:
    """Metres fit inside the plausible range of feet, but not the flight that the other columns describe."""
    with np.errstate(invalid="ignore", divide="ignore"):
        release = physics.seconds_to(physics.RUBBER_Y - 6.5, rows["vy0"], rows["ay"])
        plate = physics.seconds_to(physics.PLATE_FRONT_Y, rows["vy0"], rows["ay"])
        speed = rows["release_speed"] * physics.FEET_PER_SECOND_PER_MPH / -rows["vy0"]
        half_square = (plate - release) ** 2 / 2
        movement = np.hypot(rows["pfx_x"], rows["pfx_z"]) / np.hypot(rows["ax"], rows["az"] + physics.GRAVITY)
        descent = rows["plate_z"] - rows["release_pos_z"] - physics.travel(rows["vz0"], rows["az"], release, plate)
    if abs(speed.median() - 1) > 0.2:
        return "column release_speed does not match vy0, so it is not in mph"
    if abs(np.log((movement / half_square).median())) > np.log(2):
        return "columns pfx_x and pfx_z do not match ax and az, so they are not in feet"
    if abs(descent.median()) > MAX_HEIGHT_ERROR_FT:
        return "column plate_z or release_pos_z does not match the flight, so it is not in feet"
    return None
