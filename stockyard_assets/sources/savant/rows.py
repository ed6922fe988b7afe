"""Savant's rows, from a file, a reply or a DataFrame, in the shape of `raw_pitches`."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.extensions import ExtensionArray

from stockyard_assets.compute.threads import by_column
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.savant.names import without_batter_names
from stockyard_assets.store.table_checks import implausible
from stockyard_assets.store.tables.columns import PITCH_KEY
from stockyard_assets.store.tables.sources import RAW_PITCHES

TYPES = {column.name: column.type for column in RAW_PITCHES.columns if column.name != "season"}
# Older downloads lack some of these, and a merge keeps what an earlier file had.
NOT_IN_EVERY_FILE = [
    "player_name",
    "spin_axis",
    "arm_angle",
    "fielder_2",
    "hc_x",
    "hc_y",
    "bat_speed",
    "swing_length",
    "attack_angle",
    "attack_direction",
    "swing_path_tilt",
]
NEEDED_TO_STORE = [name for name in TYPES if name not in NOT_IN_EVERY_FILE]
NEVER_EMPTY = [column.name for column in RAW_PITCHES.columns if not column.max_null_share]
CHOICES = {"p_throws": ("L", "R"), "stand": ("L", "R"), "inning_topbot": ("Top", "Bot")}
CASES = {
    "upper": ("pitch_type", "p_throws", "stand", "game_type"),
    "lower": ("description", "events", "bb_type"),
    "title": ("inning_topbot",),
}
KEY = list(PITCH_KEY)


def read_savant_rows(
    sheet: pa.Table,
    label: str,
    needed: Collection[str],
    filled: Collection[str] = NEVER_EMPTY,
    month_first: bool = False,
) -> pd.DataFrame:
    """Typed and checked rows with every column of `raw_pitches`, in the file's order.

    The `needed` columns must be there, and the `filled` ones must have no gaps.
    """
    if missing := [name for name in needed if name not in sheet.column_names]:
        raise StockyardError(f"{label} has no column {', '.join(missing)}. Export it from Savant with every column.")
    rows = typed(sheet, TYPES, label, month_first)
    for case, names in CASES.items():
        for name in names:
            if any(value != getattr(value, case)() for value in rows[name].dropna().unique()):
                rows[name] = getattr(rows[name].str, case)()
    for name, choices in CHOICES.items():
        if strays := set(rows[name].dropna().unique()) - set(choices):
            raise StockyardError(f"{label}: column {name} has {min(strays)!r}. It must be {' or '.join(choices)}.")
    rows["season"] = rows["game_date"].dt.year
    for column in RAW_PITCHES.columns:
        values = rows[column.name]
        if column.name in filled and (gaps := int(values.isna().sum())):
            raise StockyardError(f"{label}: column {column.name} is empty in {gaps:,} rows. Fill or remove them.")
        if column.bounds and (problem := implausible(column, values.dropna())):
            raise StockyardError(f"{label}: {problem}. Savant's unit is: {column.doc}. Convert it, or export again.")
    rows["player_name"] = without_batter_names(rows)
    return rows[RAW_PITCHES.names]


def merge_pitches(
    older_first: Sequence[pd.DataFrame], stored: Callable[[str], pd.Series] | None = None
) -> pd.DataFrame:
    """One row a pitch, in the order thrown. The later row wins, but keeps what only an earlier one had.

    `stored` reads a column of still older rows. Merging goes a column at a time, so they are never all in memory.
    """
    parts = [part for part in older_first if len(part)] or older_first[:1]

    def joined(name: str) -> pd.Series:
        columns = [*([stored(name)] if stored else []), *(part[name] for part in parts)]
        return pd.concat(columns, ignore_index=True) if len(columns) > 1 else columns[0]

    game, at_bat, pitch = (joined(name).to_numpy(np.int64) for name in KEY)
    position = (game * 10**7 + at_bat) * 1000 + pitch
    order = np.argsort(position, kind="stable")
    winners = order[np.diff(position[order], append=-1) != 0]

    def merged(name: str) -> ExtensionArray:
        if name in NOT_IN_EVERY_FILE and len(winners) < len(order):
            return joined(name).groupby(position).last().array
        return joined(name).array.take(winners)

    return by_column(merged, list(parts[0].columns))
