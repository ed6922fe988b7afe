"""What `run` says of its files before it changes anything."""

from collections import Counter
from pathlib import Path

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.cli.output import say
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.local_files import DEVICES, LINES, PITCHES, SourceFile, raise_any_error, survey
from stockyard_assets.sources.seasons import stored_seasons
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import REPORTED_LINES

FILES_LISTED = 30


def announce_files(store: Store, settings: Settings, seasons: list[int] | None) -> None:
    """Says which season each file was given, and what is skipped. Raises if the run could load nothing asked for."""
    raise_any_error(files := survey(store, settings))
    held = sorted({season for file in files for kind in (PITCHES, DEVICES) for season in file.holds.get(kind, [])})
    if lacking := sorted(set(seasons or []) - {*held, *stored_seasons(store)}):
        message = f"There are no pitches of {_listed(lacking)}. The files hold {_listed(held) or 'none'}."
        if lacking == seasons:
            raise StockyardError(message)
        say(message)
    loaded = [file for file in files if file.holds]
    if len(loaded) <= FILES_LISTED:
        lines = [f"{file.location.name}: {_contents(file)}" for file in loaded]
    else:
        lines = [f"{count:,} files: {contents}" for contents, count in Counter(map(_contents, loaded)).items()]
    for line in [*lines, *(f"Skipped: {reason}" for file in files for reason in file.skipped)]:
        say(f"  {line}")
    if settings.league != MLB and any(LINES in file.holds for file in files):
        say(f"  Skipped: the season lines, which are MLB's. This folder's league is {settings.league}.")
    for warning in (warning for file in files if PITCHES not in file.holds for warning in file.warnings):
        say(f"  {warning}")


def sources_are_gone(store: Store, settings: Settings) -> bool:
    """Whether every saved source has been deleted since it was loaded. What it gave is still stored."""
    paths = settings.source_paths(store)
    return bool(paths) and not any(map(Path.exists, paths)) and bool(stored_seasons(store) or store.has(REPORTED_LINES))


def _contents(file: SourceFile) -> str:
    return "; ".join(f"{kind} of {_listed(seasons)}" for kind, seasons in file.holds.items())


def _listed(seasons: list[int]) -> str:
    return ", ".join(map(str, seasons))
