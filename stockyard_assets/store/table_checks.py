"""The three checks that every table's declaration implies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from stockyard_assets.check_result import CheckResult
from stockyard_assets.store.schema import Column, Table

if TYPE_CHECKING:
    import pandas as pd

# Tracking glitches are routine. A share this large is a fault in the file.
MAX_IMPLAUSIBLE_SHARE = 0.01
STRAY_VALUES_ALLOWED = 5


def check_schema(table: Table, rows: pd.DataFrame) -> CheckResult:
    problems = [f"{name} is missing" for name in table.names if name not in rows]
    problems += [
        f"{column.name} is not numeric"
        for column in table.columns
        if column.bounds and column.name in rows and rows[column.name].dtype.kind not in "iufb"
    ]
    return CheckResult.of(problems, f"{len(table.columns)} declared columns are present")


def check_unique_key(table: Table, rows: pd.DataFrame) -> CheckResult:
    key = ", ".join(table.key)
    repeats = int(rows.duplicated(list(table.key)).sum())
    return CheckResult(not repeats, f"{repeats:,} rows repeat ({key})" if repeats else f"({key}) is unique")


def check_plausible_values(table: Table, rows: pd.DataFrame) -> CheckResult:
    problems = [problem for column in table.columns if (problem := implausible(column, rows[column.name]))]
    return CheckResult.of(problems, "ranges and null rates are as declared")


def implausible(column: Column, values: pd.Series, most: float = MAX_IMPLAUSIBLE_SHARE) -> str | None:
    if values.empty:
        return None
    if column.max_null_share < 1 and (null_share := values.isna().mean()) > column.max_null_share:
        return f"{column.name} is empty in {null_share:.1%} of rows"
    if column.bounds:
        low, high = column.bounds
        array = values.to_numpy()
        outside = int(((array < low) | (array > high)).sum())
        if outside and outside > min(len(array) / 2, STRAY_VALUES_ALLOWED) + most * len(array):
            return f"{column.name} is outside {low:g} to {high:g} in {outside:,} of {len(array):,} rows"
    return None
