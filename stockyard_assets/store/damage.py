"""Files of the data folder that cannot be read: which one, and what to do about it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

from stockyard_assets.errors import StockyardError

Loaded = TypeVar("Loaded")

REBUILD = "`stockyard run` rebuilds it."
LOAD_AGAIN = "Delete it, and `stockyard run` loads that season again from its source."
IN_A_BUNDLE = "Restore it from a backup, or change models with `stockyard rollback` or `stockyard adopt`."
# By the end of the file's path. Any other file is derived from these.
REMEDIES = {
    **{
        f"tables/{name}/*": LOAD_AGAIN
        for name in ("raw_pitches", "device_pitches", "reported_lines", "players", "schedule")
    },
    "surrogates/*": REBUILD,
    **{f"bundles/{depth}": IN_A_BUNDLE for depth in ("*/*", "*/*/*")},
    "evaluations/*/*": "Delete it, which loses only the champion's held-out figures from one season to the next.",
    "verdicts/*": "Restore it from a backup, or delete it, which loses only the record of that verdict.",
    "champion.json": "Delete it, and name the champion with `stockyard adopt ID`. The ids are in models/bundles.",
    "settings.json": "Delete it, and give `stockyard run` its options again.",
    "stockyard.json": "Delete it, and `stockyard run` writes it again.",
}


class DamagedFileError(StockyardError):
    def __init__(self, path: Path) -> None:
        remedy = next((text for end, text in REMEDIES.items() if path.match(end)), REBUILD)
        super().__init__(f"{path} is {'damaged' if path.exists() else 'missing'}. {remedy}")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Names the file when a parser refuses it. An OSError with a number is the system's, and is left as it is."""
    try:
        yield
    except (ValueError, OSError, EOFError, BadZipFile) as error:
        if isinstance(error, OSError) and error.errno and not isinstance(error, FileNotFoundError):
            raise
        raise DamagedFileError(path) from error


def cached(load: Callable[[], Loaded], save: Callable[[], object]) -> Loaded:
    """What `load` reads, once `save` has made it if it is missing or damaged."""
    with suppress(DamagedFileError):
        return load()
    save()
    return load()
