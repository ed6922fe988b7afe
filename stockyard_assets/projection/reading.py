"""Choosing among stored projections. Nothing here fits or imports a model, so a table prints quickly."""

import pandas as pd

from stockyard_assets.baseball.calendar import OVER_BY
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.projections import (
    IN_SEASON_PROJECTIONS,
    PRESEASON_PROJECTIONS,
    PROJECTIONS,
    REST_OF_SEASON,
    WAR_PROJECTIONS,
    WHOLE_SEASON,
)


def preseason_projections(store: Store, season: int | None = None) -> pd.DataFrame:
    """A folder of the first release has WAR alone until its next run."""
    rows = store.read(PRESEASON_PROJECTIONS)
    if rows.empty and len(war := store.read(WAR_PROJECTIONS)):
        year_end = war["season"].map(lambda season: pd.Timestamp(season - 1, *OVER_BY))
        rows = war.assign(horizon=WHOLE_SEASON, as_of=year_end, own_fit=True).reindex(columns=PROJECTIONS.names)
    return rows if season is None else rows[rows["season"] == season]


def every_projection(store: Store, known_by: pd.Timestamp | None = None) -> pd.DataFrame:
    """The latest row of each pitcher, season and horizon, in the order in which they were made."""
    rows = pd.concat([store.read(IN_SEASON_PROJECTIONS), preseason_projections(store)], ignore_index=True)
    rows = rows if known_by is None else rows[rows["as_of"] <= known_by]
    rows = rows[rows["as_of"] == rows.groupby(["season", "horizon"])["as_of"].transform("max")]
    return rows.drop_duplicates(list(PROJECTIONS.key), keep="last").sort_values(["season", "as_of", "pitcher"])


def still_ahead(rows: pd.DataFrame) -> pd.DataFrame:
    """Those of the season that is running, if one is, and of the next."""
    latest, running = rows["season"].max(), rows.loc[rows["horizon"] == REST_OF_SEASON, "season"].max()
    return rows[rows["season"] >= (running if running >= latest - 1 else latest)]


def made_after(store: Store, season: int) -> pd.DataFrame:
    """As they stood after the season's last stored game, which knew nothing of how they turned out."""
    rows = store.read(IN_SEASON_PROJECTIONS, season)
    for projected in (season + 1, season):
        rows = rows if len(rows) else preseason_projections(store, projected)
    return rows.assign(actual_war=float("nan"))
