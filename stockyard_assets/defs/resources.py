"""The data folder, locked for the length of a run, and the two MLB services."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from stockyard_assets.defs.results import result_of_run
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.league import with_league
from stockyard_assets.sources.seasons import stored_seasons
from stockyard_assets.sources.urls import savant_url, stats_api_url
from stockyard_assets.store.catalogue import refresh_catalogue
from stockyard_assets.store.folder import Store
from stockyard_assets.store.lock import locked
from stockyard_assets.store.settings import Settings
from stockyard_assets.upgrade import upgrade

# If one of these fails, new settings are taken to be at fault, and the old ones are restored.
STEPS_THAT_TEST_SETTINGS = {"raw_pitches", "device_pitches", "reported_lines", "training_plan"}


class Savant(dg.ConfigurableResource):
    """Baseball Savant, the source of downloaded pitches."""

    url: str


class StatsApi(dg.ConfigurableResource):
    """The MLB Stats API, the source of downloaded schedules, players and season lines."""

    url: str


class DataFolder(dg.ConfigurableResource):
    """The data folder. An empty list leaves a saved choice as it is."""

    path: str
    sources: list[str] = Field(
        default=[], description='Files or folders of pitches or lines, such as ["/home/me/statcast"]. Saved.'
    )
    download: bool = Field(default=False, description="Go back from files to Savant and the Stats API. Saved.")
    league: str | None = Field(default=None, description='A new folder\'s league: "mlb", "aaa" or any name. Saved.')
    load_seasons: list[int] | None = Field(default=None, description="Seasons to load, such as [2023, 2024].")
    train_seasons: list[int] = Field(default=[], description="Seasons to train on, such as [2023]. Saved.")
    locked_by_launcher: bool = Field(default=False, description="Set by the CLI, which holds the lock around its runs.")

    @property
    def store(self) -> Store:
        return Store(Path(self.path))

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["DataFolder"]:
        if self.locked_by_launcher:
            yield self
            return

        def failed_steps() -> set[str]:
            assert context.instance and context.run
            return result_of_run(context.instance, context.run.run_id).failed_steps

        try:
            with locked_with_catalogue(self.store), provisional_settings(self.store, self._settings(), failed_steps):
                yield self
        except StockyardError as error:
            raise dg.Failure(str(error)) from None

    def _settings(self) -> Settings:
        settings = Settings.load(self.store)
        if self.sources or self.download:
            settings = with_sources(self.store, settings, [Path(source).expanduser() for source in self.sources])
        settings = with_league(self.store, settings, self.league)
        return replace(settings, train_seasons=self.train_seasons or settings.train_seasons)


def build_resources(data_dir: Path) -> dict[str, Any]:
    class ThisFolder(DataFolder):
        # A default, because a run's config replaces a resource's whole, and need not name the path.
        path: str = str(data_dir)

    return {
        "folder": ThisFolder(),
        "savant": Savant(url=savant_url()),
        "stats_api": StatsApi(url=stats_api_url()),
    }


def with_sources(store: Store, settings: Settings, sources: list[Path]) -> Settings:
    if store.simulated:
        raise StockyardError(f"{store.root} holds the simulated league. Give real data a folder of its own.")
    return replace(settings, sources=[str(path.resolve()) for path in sources])


@contextmanager
def provisional_settings(store: Store, settings: Settings, failed_steps: Callable[[], set[str]]) -> Iterator[None]:
    """Save the settings for a run. Any that turn out not to work are not kept, or every later run would fail."""
    previous = Settings.load(store)
    # A new folder keeps them in any case, or its next run would start to download MLB.
    had_a_source = previous.sources or stored_seasons(store)
    settings.save(store)
    try:
        yield
    finally:
        if settings != previous and failed_steps() & STEPS_THAT_TEST_SETTINGS and had_a_source:
            previous.save(store)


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
