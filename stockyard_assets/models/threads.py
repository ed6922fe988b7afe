"""Work on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


def in_parallel(function: Callable[[Any], Result], items: Iterable[Any]) -> list[Result]:
    """A thread an item and none inside BLAS: faster on small matrices, and the same on any number of cores."""
    with _blas().limit(limits=1), ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
