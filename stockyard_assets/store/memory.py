"""Handing freed memory back to the operating system."""

import gc

import pyarrow as pa


def release_memory() -> None:
    """Arrow's allocator and the C library's each keep what they free, so one step's peak would add to the next's."""
    gc.collect(0)
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()
