"""One pitcher: his season, and his projection."""

from dataclasses import dataclass

import pandas as pd

from stockyard_assets.api.folders import (
    DataDir,
    choose_graded_pitcher,
    noted,
    open_folder,
    open_store,
    season_note,
)
from stockyard_assets.errors import StockyardError
from stockyard_assets.pitches.search import directory, find_pitcher
from stockyard_assets.reports.arsenals import arsenals, ranked_pitchers
from stockyard_assets.reports.wording import marked
from stockyard_assets.store.tables.grades import MONTH_GRADES, PITCHER_SPLIT_GRADES
from stockyard_assets.store.tables.lines import PITCHERS
from stockyard_assets.store.tables.projections import FORECASTS, TOO_LITTLE_HISTORY, WAR_PROJECTIONS
from stockyard_assets.store.tables.shap import PITCHER_ERA


@dataclass(frozen=True)
class Profile:
    """A pitcher's season. Percentiles are within his role, and for a pitch within its type too."""

    overall: pd.DataFrame
    arsenal: pd.DataFrame
    splits: pd.DataFrame
    months: pd.DataFrame
    forecast: pd.DataFrame
    projection: pd.DataFrame
    note: str


def pitcher(name: str | int, season: int | None = None, data_dir: DataDir = None) -> Profile:
    """Grades, arsenal, platoon splits, trend by month, forecast and projection. By default his latest season."""
    store = open_store(data_dir)
    chosen = choose_graded_pitcher(store, name, season)
    season = int(chosen["season"])

    def his(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["pitcher"] == chosen["pitcher"]].reset_index(drop=True)

    league = ranked_pitchers(store, season)
    return Profile(
        overall=his(league).merge(store.read(PITCHER_ERA, season), "left"),
        arsenal=his(arsenals(store, season)),
        splits=his(store.read(PITCHER_SPLIT_GRADES, season)),
        months=his(store.read(MONTH_GRADES, season)),
        forecast=his(store.read(FORECASTS, season)),
        projection=his(
            store.read(WAR_PROJECTIONS, where=[("season", ">=", season), ("season", "<=", season + 1)])
        ).tail(1),
        note=season_note(store, season, league["last_game"].max()),
    )


def project(*names: str | int, season: int | None = None, data_dir: DataDir = None) -> pd.DataFrame:
    """Projected WAR with its 90% interval and quantiles, one row a name. By default the latest season projected."""
    store = open_folder(data_dir)
    if (projections := store.read(WAR_PROJECTIONS)).empty:
        raise StockyardError(f"{store.root} has no projections. {TOO_LITTLE_HISTORY} Add lines with `stockyard run`.")
    seasons = sorted(set(projections["season"]))
    if (season := season or seasons[-1]) not in seasons:
        raise StockyardError(f"{season} is not projected. Projected: {', '.join(map(str, seasons))}.")
    projected = projections[projections["season"] == season].set_index("pitcher", drop=False)
    people = pd.concat([projected[["pitcher", "name"]], directory(store)], ignore_index=True)
    likely = {*projected.index, *store.read(PITCHERS, [season - 1, season], ["pitcher"])["pitcher"]}
    pitchers = [find_pitcher(name, people, likely) for name in names]
    if absent := [name for name, pitcher in zip(names, pitchers, strict=True) if pitcher not in projected.index]:
        raise StockyardError(f"{absent[0]} has no projection for {season}: he has no line in the two seasons before.")
    rows = projected.loc[pitchers]
    return noted(rows, marked(f"Data through the end of the {season - 1} season.", store.simulated))
