"""What each asset last built, and from what. It lets an unchanged season do no work, and it is what the UI is told."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from stockyard_assets.check_result import CheckResult
from stockyard_assets.store.files import read_derived_json, write_json
from stockyard_assets.store.fingerprints import digest, signature
from stockyard_assets.store.folder import ANY_SEASON, Store

Signatures = dict[str, str | None]
"""By path within the folder. None is a file that is not there."""
CheckResults = dict[str, dict[str, CheckResult]]
"""By asset and check."""


@dataclass(frozen=True)
class Entry:
    fingerprint: str | None = None
    inputs: Signatures = field(default_factory=dict)
    """The tables that the build consulted."""
    outputs: Signatures = field(default_factory=dict)
    check_results: CheckResults = field(default_factory=dict)
    metadata: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By asset, since one build can write several tables."""
    error: str | None = None
    """Why the latest attempt wrote nothing. The fields above then describe the last one that did."""
    failed_checks: CheckResults = field(default_factory=dict)
    """The checks that stopped that attempt."""

    def is_current(self, store: Store, fingerprint: str) -> bool:
        recorded = self.inputs | self.outputs
        return self.fingerprint == fingerprint and recorded == signatures(store, recorded)

    def without_failure(self) -> "Entry":
        return replace(self, error=None, failed_checks={})

    def latest_results(self, asset: str) -> dict[str, CheckResult]:
        return self.check_results.get(asset, {}) | self.failed_checks.get(asset, {})


def signatures(store: Store, paths: Iterable[str]) -> Signatures:
    """A pattern's signature changes only when a season comes or goes."""
    return {
        path: digest(sorted(file.name for file in store.root.glob(path)))
        if ANY_SEASON in path
        else signature(store.root / path)
        for path in paths
    }


def entry_path(store: Store, name: str, season: int | None) -> Path:
    return store.ledger / name / f"{season or 'all'}.json"


def recorded_seasons(store: Store, name: str) -> list[int]:
    return sorted(int(path.stem) for path in (store.ledger / name).glob(f"{ANY_SEASON}.json"))


def read_entry(store: Store, name: str, season: int | None) -> Entry:
    saved = read_derived_json(entry_path(store, name, season)) or {}
    if "metadata" not in saved:
        return Entry()
    results = {
        part: {asset: {check: CheckResult(**r) for check, r in found.items()} for asset, found in saved[part].items()}
        for part in ("check_results", "failed_checks")
    }
    return Entry(**saved | results)


def write_entry(store: Store, name: str, season: int | None, entry: Entry) -> None:
    if entry == Entry():
        entry_path(store, name, season).unlink(missing_ok=True)
    else:
        write_json(entry_path(store, name, season), asdict(entry))


def outputs_of(store: Store, name: str, seasons: Iterable[int | None]) -> Signatures:
    """The present signatures of the files that an asset wrote for these seasons."""
    return signatures(store, [path for season in seasons for path in read_entry(store, name, season).outputs])
