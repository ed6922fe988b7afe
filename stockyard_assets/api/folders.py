"""What the API's functions share: opening the folder, and choosing a season or a pitcher in it."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import is_in_sample
from stockyard_assets.pitches.completeness import describe_holes
from stockyard_assets.pitches.search import directory, find_pitcher
from stockyard_assets.reports.wording import provenance
from stockyard_assets.store.catalogue import follow_move
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.settings import default_data_dir
from stockyard_assets.store.tables.grades import GAME_GRADES, PITCHER_GRADES
from stockyard_assets.store.tables.pitches import SEASON_COMPLETENESS
from stockyard_assets.upgrade import upgraded

DataDir = str | os.PathLike[str] | None
Day = str | date | None


def data_folder(data_dir: DataDir) -> Path:
    return Path(data_dir or default_data_dir())


def open_folder(data_dir: DataDir) -> Store:
    """The folder's real data or, until it has any, its demo."""
    return upgraded(Store.for_reading(data_folder(data_dir)))


def open_store(data_dir: DataDir) -> Store:
    """The same, for callers that need grades."""
    store = open_folder(data_dir)
    if not store.has(GAME_GRADES):
        raise StockyardError(f"{store.root} has no grades. Run `stockyard run`, or `stockyard demo` to try it out.")
    follow_move(store)
    return store


def choose_season(store: Store, table: Table, season: int | None) -> int:
    if not (seasons := store.seasons(table)):
        raise StockyardError(
            f"{store.root} has no {table.name} yet: they need regular-season games, and a finished run."
        )
    if season is not None and season not in seasons:
        raise StockyardError(
            f"There are no {table.name.replace('_', ' ')} for {season}. Stored: {', '.join(map(str, seasons))}."
        )
    return season or seasons[-1]


def choose_pitcher(name: str | int, rows: pd.DataFrame, season: int | None, store: Store | None = None) -> pd.Series:
    """His row for the season, by default his latest. A season tells namesakes apart when only one pitched in it.

    With the `store`, a player whom it knows is recognised even if `rows` has nothing on him.
    """
    people = pd.concat([*([directory(store)] if store else []), rows[["pitcher", "name"]].drop_duplicates()])
    in_season = rows if season is None else rows[rows["season"] == season]
    pitcher = find_pitcher(name, people, likely=set(in_season["pitcher"]))
    if (his := in_season[in_season["pitcher"] == pitcher]).empty:
        called = people.loc[people["pitcher"] == pitcher, "name"].iloc[-1]
        asked, others = [season] if season else rows["season"], rows.loc[rows["pitcher"] == pitcher, "season"]
        elsewhere = f" He did in {_listed(others)}." if len(others) else ""
        raise StockyardError(f"{called} threw no graded pitch in {_listed(asked)}.{elsewhere}")
    return his.sort_values("season", kind="stable").iloc[-1]


def choose_graded_pitcher(store: Store, name: str | int, season: int | None) -> pd.Series:
    choose_season(store, PITCHER_GRADES, season)
    return choose_pitcher(name, store.read(PITCHER_GRADES, columns=["season", "pitcher", "name"]), season, store)


def _listed(seasons: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(set(seasons))))


def parse_day(day: Day) -> date | None:
    try:
        return date.fromisoformat(day) if isinstance(day, str) else day
    except ValueError as error:
        raise StockyardError(f"{day!r} is not a date. Write it as 2024-06-15.") from error


def season_note(store: Store, season: int, through: Any = None) -> str:
    through = through or store.read(GAME_GRADES, season, ["last_game"])["last_game"].max()
    holes = describe_holes(store.read(SEASON_COMPLETENESS, season))
    return provenance(through, store.simulated, is_in_sample(store, season), holes)


def noted(rows: pd.DataFrame, note: str, **facts: Any) -> pd.DataFrame:
    # Columns read from the store can be read-only views of Arrow's memory, and users edit what they get.
    rows = rows.reset_index(drop=True).copy()
    rows.attrs = {"note": note, **facts}
    return rows
