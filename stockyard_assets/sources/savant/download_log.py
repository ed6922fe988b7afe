"""When each day was last fetched from Savant."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from stockyard_assets.store.files import read_derived_json, write_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import read_entry, write_entry
from stockyard_assets.store.tables.lines import REPORTED_LINES, SCHEDULE
from stockyard_assets.store.tables.sources import RAW_PITCHES


def read_fetch_log(store: Store, season: int) -> dict[date, date]:
    log = read_derived_json(_fetch_log(store, season)) or {}
    return {date.fromisoformat(day): date.fromisoformat(fetched) for day, fetched in log.items()}


def write_fetch_log(store: Store, season: int, log: dict[date, date]) -> None:
    write_json(_fetch_log(store, season), {str(day): str(fetched) for day, fetched in sorted(log.items())})


def mark_for_refresh(store: Store, season: int) -> None:
    """Make every stored day due again."""
    days = store.read(RAW_PITCHES, season, ["game_date"])["game_date"].drop_duplicates().dt.date
    write_fetch_log(store, season, dict.fromkeys(days, date.min))
    for table in (SCHEDULE, RAW_PITCHES, REPORTED_LINES):
        write_entry(store, table.name, season, replace(read_entry(store, table.name, season), fingerprint=None))


def _fetch_log(store: Store, season: int) -> Path:
    return store.downloads / f"{season}.json"
