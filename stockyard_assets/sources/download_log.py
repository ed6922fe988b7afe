"""When each day was last fetched from Savant."""

from datetime import date
from pathlib import Path

from stockyard_assets.store.files import read_json, write_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.ledger import entry_path
from stockyard_assets.store.settings import today
from stockyard_assets.store.tables.pitches import RAW_PITCHES

SEASONS_IN_A_FIRST_LOAD = 3


def default_seasons(store: Store) -> list[int]:
    """What is stored or under way, and the present season. A new folder takes the last three too."""
    year = today().year
    begun = {int(path.name) for path in (store.root / "downloads").glob("[0-9][0-9][0-9][0-9]")}
    return sorted({*({*store.seasons(RAW_PITCHES), *begun} or range(year - SEASONS_IN_A_FIRST_LOAD, year)), year})


def read_fetch_log(store: Store, season: int) -> dict[date, date]:
    log = read_json(path) if (path := _fetch_log(store, season)).exists() else {}
    return {date.fromisoformat(day): date.fromisoformat(fetched) for day, fetched in log.items()}


def write_fetch_log(store: Store, season: int, log: dict[date, date]) -> None:
    write_json(_fetch_log(store, season), {str(day): str(fetched) for day, fetched in sorted(log.items())})


def mark_for_refresh(store: Store, season: int) -> None:
    """Make every stored day due again."""
    days = store.read(RAW_PITCHES, season, ["game_date"])["game_date"].drop_duplicates().dt.date
    write_fetch_log(store, season, dict.fromkeys(days, date.min))
    for asset in ("schedule", "raw_pitches", "reported_lines"):
        entry_path(store, asset, season).unlink(missing_ok=True)


def _fetch_log(store: Store, season: int) -> Path:
    return store.root / "downloads" / f"{season}.json"
