"""Newer rows laid over older ones."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from stockyard_assets.baseball.pitch_id import LARGEST, pitch_ids
from stockyard_assets.compute.threads import by_column


def merge_pitches(
    older_first: Sequence[pd.DataFrame],
    kept_if_blank: Collection[str] = (),
    stored: Callable[[str], pd.Series] | None = None,
) -> pd.DataFrame:
    """In the order thrown. The later row wins, but keeps what only an earlier one had in the columns `kept_if_blank`.

    `stored` reads a column of still older rows. Merging goes a column at a time, so they are never all in memory.
    """
    parts = [part for part in older_first if len(part)] or older_first[:1]

    def joined(name: str) -> pd.Series:
        columns = [*([stored(name)] if stored else []), *(part[name] for part in parts)]
        return pd.concat(columns, ignore_index=True) if len(columns) > 1 else columns[0]

    ids = pitch_ids({name: joined(name) for name in LARGEST})
    order = np.argsort(ids, kind="stable")
    is_last = np.diff(ids[order], append=-1) != 0
    winners = order[is_last]

    def merged(name: str) -> ExtensionArray:
        column = joined(name)
        if name not in kept_if_blank or is_last.all():
            return column.array.take(winners)
        usable = column.notna().to_numpy()[order] | np.roll(is_last, 1)
        return column.array.take(order[np.maximum.accumulate(np.arange(len(order)) * usable)[is_last]])

    return by_column(merged, list(parts[0].columns))


def merge_lines(stored: pd.DataFrame, newer: pd.DataFrame) -> pd.DataFrame:
    """A later line wins in each column that it fills."""
    return pd.concat([stored, newer]).groupby(["season", "pitcher"], as_index=False).last()
