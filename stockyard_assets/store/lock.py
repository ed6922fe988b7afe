"""One writer at a time. The operating system releases the lock when its holder dies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from stockyard_assets.store.folder import Store


@contextmanager
def locked(store: Store) -> Iterator[None]:
    store.root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(store.lock_file)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        logging.getLogger("stockyard").info("Waiting for another run on %s to finish", store.root)
        lock.acquire()
    try:
        store.create()
        yield
    finally:
        lock.release()
