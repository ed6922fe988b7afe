"""What a check found, and the three checks that every table's declaration implies."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from stockyard_assets.store.schema import Column, Table

if TYPE_CHECKING:
    import pandas as pd

# Tracking glitches are routine. A share this large is a fault in the file.
MAX_IMPLAUSIBLE_SHARE = 0.01
STRAY_VALUES_ALLOWED = 5


@dataclass(frozen=True)
class Finding:
    passed: bool
    detail: str
    rows: list[dict[str, Any]] | None = None
    """A table to show beside the detail."""

    @classmethod
    def of(cls, problems: list[str], otherwise: str) -> Finding:
        return cls(not problems, "; ".join(problems) or otherwise)


def check_schema(table: Table, rows: pd.DataFrame) -> Finding:
    problems = [f"{name} is missing" for name in table.names if name not in rows]
    problems += [
        f"{column.name} is not numeric"
        for column in table.columns
        if column.bounds and column.name in rows and rows[column.name].dtype.kind not in "iufb"
    ]
    return Finding.of(problems, f"{len(table.columns)} declared columns are present")


def check_unique_key(table: Table, rows: pd.DataFrame) -> Finding:
    key = ", ".join(table.key)
    repeats = int(rows.duplicated(list(table.key)).sum())
    return Finding(not repeats, f"{repeats:,} rows repeat ({key})" if repeats else f"({key}) is unique")


def check_plausible_values(table: Table, rows: pd.DataFrame) -> Finding:
    problems = [problem for column in table.columns if (problem := implausible(column, rows[column.name]))]
    return Finding.of(problems, "ranges and null rates are as declared")


def implausible(column: Column, values: pd.Series) -> str | None:
    if values.empty:
        return None
    if column.max_null_share < 1 and (null_share := values.isna().mean()) > column.max_null_share:
        return f"{column.name} is empty in {null_share:.1%} of rows"
    if column.bounds:
        low, high = column.bounds
        array = values.to_numpy()
        outside = int(((array < low) | (array > high)).sum())
        if outside and outside > min(len(array) / 2, STRAY_VALUES_ALLOWED) + MAX_IMPLAUSIBLE_SHARE * len(array):
            return f"{column.name} is outside {low:g} to {high:g} in {outside:,} of {len(array):,} rows"
    return None
