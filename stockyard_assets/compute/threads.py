"""Work on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


def in_parallel(function: Callable[[Any], Result], items: Iterable[Any]) -> list[Result]:
    """A thread an item and none inside BLAS: faster on small matrices, and the same on any number of cores."""
    with _blas().limit(limits=1), ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def take_rows(rows: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    """`rows.take(positions)` with a fresh index."""
    if np.array_equal(positions, np.arange(len(rows))):
        return rows.reset_index(drop=True)
    columns = {name: column.array for name, column in rows.items()}
    return by_column(lambda name: columns[name].take(positions), list(columns))


def by_column(build: Callable[[str], Any], names: list[str]) -> pd.DataFrame:
    """A frame built a column to a thread."""
    return pd.DataFrame(dict(zip(names, in_parallel(build, names), strict=True)), copy=False)
