"""What an adapter declares of its device."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.files.sheet import Sheet
from stockyard_assets.store.schema import DATE, FLOAT, INT, TEXT, Table

TIME_OF_DAY = r"\s+\d\d?:\d\d.*$"


@dataclass(frozen=True)
class Device:
    name: str
    recognises: Callable[[Sheet], bool]
    headers: Mapping[str, str]
    """Its header for each column of `device_pitches` that it has."""
    types: Mapping[str, pa.DataType]
    """By header."""
    aliases: Mapping[str, Sequence[str]]
    dates: Callable[[Sheet], pd.Series]
    """Each row's date, read quickly and apart from the rest."""
    translate: Callable[[pd.DataFrame], pd.DataFrame]
    """Typed rows under those names, put in Savant's signs and the common vocabulary. Their units stay the file's."""
    in_titles: Sequence[str]
    """The columns that it may give once, above the header."""
    measures_spin_axis: bool
    """Otherwise its axis is inferred from the movement, or too rough to compare with it, and is not used."""
    measures_drag: bool
    """Otherwise its flight comes from its own model of the air, and says nothing of the day's."""


def device_dates(cells: pa.Table, speed: str | None, label: str) -> pd.Series:
    """The `Date` column, row for row. The month comes first, unless a `speed` column has decimal commas."""
    if "Date" not in cells.column_names:
        return pd.Series(pd.NaT, range(len(cells)), "M8[ms]")
    if pa.types.is_string(cells["Date"].type):
        cells = cells.set_column(
            cells.column_names.index("Date"), "Date", pc.replace_substring_regex(cells["Date"], TIME_OF_DAY, "")
        )
    # The row's number keeps a blank row in its place.
    types = {"Date": DATE, "row": INT} | ({speed: FLOAT} if speed else {})
    return typed(cells.append_column("row", pa.array(range(len(cells)), INT)), types, label, month_first=True)["Date"]


def with_every_column(rows: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Those of the table's columns that the rows lack are added, empty."""
    absent = {
        column.name: pd.Series(index=rows.index, dtype="str" if column.type == TEXT else float)
        for column in table.columns
        if column.name not in rows
    }
    return pd.concat([rows, pd.DataFrame(absent)], axis=1)
