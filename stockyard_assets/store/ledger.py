"""What each asset last built, and from what. It lets an unchanged season do no work and still report."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from stockyard_assets.check_result import CheckResult
from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.fingerprints import signature
from stockyard_assets.store.folder import ANY_SEASON, Store


@dataclass(frozen=True)
class Entry:
    fingerprint: str | None = None
    outputs: dict[str, str | None] = field(default_factory=dict)
    """The signature of each file written, by its path within the folder."""
    check_results: dict[str, CheckResult] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)

    def outputs_now(self, store: Store) -> dict[str, str | None]:
        return {path: signature(store.root / path) for path in self.outputs}

    def is_current(self, store: Store, fingerprint: str) -> bool:
        return self.fingerprint == fingerprint and self.outputs == self.outputs_now(store)


def entry_path(store: Store, asset: str, season: int | None) -> Path:
    return store.ledger / asset / f"{season or 'all'}.json"


def read_entry(store: Store, asset: str, season: int | None) -> Entry:
    return _load(entry_path(store, asset, season))


def write_entry(store: Store, asset: str, season: int | None, entry: Entry) -> None:
    write_json(entry_path(store, asset, season), asdict(entry))


def outputs_of(store: Store, asset: str, season: int | None) -> dict[str, str | None]:
    """The present signatures of an asset's files: one season's if it has seasons and one is named, else all."""
    names = [f"{season}.json", "all.json"] if season else ["all.json", f"{ANY_SEASON}.json"]
    paths = (path for name in names for path in (store.ledger / asset).glob(name))
    return {file: now for path in paths for file, now in _load(path).outputs_now(store).items()}


def _load(path: Path) -> Entry:
    if not path.exists():
        return Entry()
    saved = read_json(path)
    return Entry(
        **saved | {"check_results": {name: CheckResult(**found) for name, found in saved["check_results"].items()}}
    )
