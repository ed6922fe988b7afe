"""The one resource: the data folder, locked for the length of a run."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from stockyard_assets.store.catalogue import refresh_catalogue
from stockyard_assets.store.folder import Store
from stockyard_assets.store.lock import locked
from stockyard_assets.upgrade import upgrade


class DataFolder(dg.ConfigurableResource):
    path: str
    load_seasons: list[int] | None = Field(default=None, description="Seasons to load; by default the run's.")
    locked_by_launcher: bool = Field(default=False, description="Set by the CLI, which holds the lock around its runs.")

    @property
    def store(self) -> Store:
        return Store(Path(self.path))

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["DataFolder"]:
        with nullcontext() if self.locked_by_launcher else locked_with_catalogue(self.store):
            yield self


@contextmanager
def locked_with_catalogue(store: Store) -> Iterator[None]:
    """Hold the folder's lock, and leave the catalogue matching whatever was written, even after a failure."""
    with locked(store):
        upgrade(store)
        try:
            yield
        finally:
            refresh_catalogue(store, _connect)


def _connect(path: Path) -> AbstractContextManager[Any]:
    from dagster_duckdb import DuckDBResource

    return DuckDBResource(database=str(path)).get_connection()
