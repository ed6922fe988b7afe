"""Handing freed memory back to the operating system."""

import ctypes
import gc
import sys

import pyarrow as pa


def release_memory() -> None:
    """Arrow's allocator and the C library's each keep what they free, so one step's peak would add to the next's."""
    gc.collect(0)
    pa.default_memory_pool().release_unused()
    # Only glibc has it, or needs it.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
