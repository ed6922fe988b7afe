"""One pitcher's season, and two of them side by side."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from stockyard_assets.api.folders import (
    DataDir,
    choose_graded_pitcher,
    choose_pitcher,
    noted,
    open_folder,
    open_store,
    season_note,
)
from stockyard_assets.api.projections import what_is_lacking, with_drivers
from stockyard_assets.errors import StockyardError
from stockyard_assets.projection.reading import made_after
from stockyard_assets.reports.arsenals import arsenals, ranked_pitchers
from stockyard_assets.reports.projection_tables import PROJECTED
from stockyard_assets.reports.results import RESULTS, box_scores, with_results
from stockyard_assets.reports.wording import marked
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import MONTH_GRADES, PITCHER_GRADES, PITCHER_SPLIT_GRADES
from stockyard_assets.store.tables.lines import REPORTED_LINES
from stockyard_assets.store.tables.projections import FORECASTS
from stockyard_assets.store.tables.shap import PITCHER_ERA

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ENDS_IN_A_SEASON = re.compile(r"(?:(.*?)[\s,:@]+)?((?:19|20)\d\d)")


@dataclass(frozen=True)
class Profile:
    """A pitcher's season. Percentiles are within his role, and for a pitch within its type too."""

    overall: pd.DataFrame
    """His grades, with his results beside them."""
    arsenal: pd.DataFrame
    splits: pd.DataFrame
    months: pd.DataFrame
    forecast: pd.DataFrame
    projection: pd.DataFrame
    """As it stood after the season's last stored game: the rest of that season, if any, and the next."""
    note: str


def pitcher(name: str | int, season: int | None = None, data_dir: DataDir = None) -> Profile:
    """Grades, results, arsenal, platoon splits, trend by month and projection. By default his latest season."""
    store = open_store(data_dir)
    chosen = choose_graded_pitcher(store, name, season)
    season = int(chosen["season"])

    def his(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[rows["pitcher"] == chosen["pitcher"]].reset_index(drop=True)

    league, projections = ranked_pitchers(store, season), made_after(store, season)
    return Profile(
        overall=with_results(his(league), store, season).merge(store.read(PITCHER_ERA, season), "left"),
        arsenal=his(arsenals(store, season)),
        splits=his(store.read(PITCHER_SPLIT_GRADES, season)),
        months=his(store.read(MONTH_GRADES, season)),
        forecast=his(store.read(FORECASTS, season)),
        projection=with_drivers(his(projections)),
        note=season_note(store, season, league["last_game"].max()) + what_is_lacking(store, projections),
    )


def compare(first: str | int, second: str | int, data_dir: DataDir = None) -> pd.DataFrame:
    """Grades, results and the nearest projection (`projected_*`), a row a side.

    A name may end in a season, as in "Tarik Skubal 2023", and is otherwise his latest. A second side that is only a
    season is the first pitcher's. A season with lines and no pitches has no grades.
    """
    store = open_folder(data_dir)
    known = pd.concat(
        [store.read(table, columns=["season", "pitcher", "name"]) for table in (REPORTED_LINES, PITCHER_GRADES)]
    )
    if known.empty:
        raise StockyardError(f"{store.root} has no grades or lines. Run `stockyard run`, or `stockyard demo`.")
    chosen: list[pd.Series] = []
    for side in (first, second):
        match = ENDS_IN_A_SEASON.fullmatch(str(side).strip())
        name, season = (match[1], int(match[2])) if match else (side, None)
        if not name and not chosen:
            raise StockyardError(f'{side} is only a season. Put a name before it, as in "Tarik Skubal {side}".')
        chosen.append(choose_pitcher(name or int(chosen[0]["pitcher"]), known, season, store))
    if chosen[0][["season", "pitcher"]].equals(chosen[1][["season", "pitcher"]]):
        raise StockyardError(
            f"Both sides are {chosen[0]['name']} in {chosen[0]['season']}. Name another pitcher or season."
        )
    sides = [_side(store, him) for him in chosen]
    notes = dict.fromkeys(note for _, note in sides)
    return noted(pd.concat([row for row, _ in sides]).astype({"pitches": "Int64"}), " ".join(notes))


def comparison_figure(comparison: pd.DataFrame) -> Figure:
    """What `compare` returned, drawn."""
    from stockyard_assets.reports.projection_plots import draw_comparison

    return draw_comparison(comparison, comparison.attrs["note"])


def _side(store: Store, him: pd.Series) -> tuple[pd.DataFrame, str]:
    season, who = int(him["season"]), pd.DataFrame([him.to_dict()])
    league, projections = ranked_pitchers(store, season), made_after(store, season)
    if (league["pitcher"] == him["pitcher"]).any():
        row = with_results(league[league["pitcher"] == him["pitcher"]], store, season)
        note = f"{season}: {season_note(store, season, league['last_game'].max())}"
    else:
        row = who.join(box_scores(store, season), on="pitcher").reindex(columns=[*league.columns, *RESULTS])
        note = marked(f"{season}: {him['name']} has a line and no graded pitches.", store.simulated)
    nearest = with_drivers(projections[projections["pitcher"] == him["pitcher"]][:1])
    nearest = nearest.drop(columns="name").astype({"season": "Int64"}).set_index("pitcher").add_prefix(PROJECTED)
    return row.join(nearest, on="pitcher"), note + what_is_lacking(store, projections)
