"""Tables that are already in memory: pandas, polars, Arrow and DuckDB."""

from typing import Any

import pandas as pd
import pyarrow as pa

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.sheet import Sheet

LABEL = "The table"


def frame_sheet(frame: Any) -> Sheet:
    if isinstance(frame, pd.DataFrame):
        return _pandas_sheet(frame)
    # A lazy polars frame has yet to be computed.
    frame = frame.collect() if hasattr(frame, "collect_schema") and hasattr(frame, "collect") else frame
    if not hasattr(frame, "__arrow_c_stream__") or isinstance(frame, pd.Series):
        raise StockyardError(
            f"Pitches cannot be read from a {type(frame).__name__}. "
            "Pass a path, or a pandas, polars, Arrow or DuckDB table."
        )
    rows = pa.table(frame)
    return Sheet(LABEL, rows.column_names, lambda positions: [rows.column(at) for at in positions])


def _pandas_sheet(frame: pd.DataFrame) -> Sheet:
    """The named levels of its index count as columns."""
    levels = [frame.index.get_level_values(at) for at, name in enumerate(frame.index.names) if name is not None]
    columns = [*(column for _, column in frame.items()), *levels]

    def read(positions: list[int]) -> list[pa.ChunkedArray]:
        # A column of Python objects may mix numbers, dates and text.
        plain = (columns[at].astype("str") if columns[at].dtype == object else columns[at] for at in positions)
        return [pa.table({"column": pa.array(column, from_pandas=True)})["column"] for column in plain]

    return Sheet(LABEL, [str(column.name) for column in columns], read)
