"""Projections by name, as they stand or as they stood on a day."""

from datetime import date

import pandas as pd

from stockyard_assets.api.as_of import as_of as folder_as_of
from stockyard_assets.api.folders import DataDir, Day, noted, open_folder, parse_day
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.errors import StockyardError
from stockyard_assets.pitches.completeness import describe_holes
from stockyard_assets.pitches.search import directory, find_pitcher
from stockyard_assets.projection.career import share_of_days_stored
from stockyard_assets.projection.reading import every_projection, still_ahead
from stockyard_assets.reports.projection_tables import describe_drivers
from stockyard_assets.reports.wording import marked
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS
from stockyard_assets.store.tables.pitches import SEASON_COMPLETENESS
from stockyard_assets.store.tables.projections import ONLY_MLB, REST_OF_SEASON

NEEDS = "They need a finished season of lines, or the games of a whole league."


def project(*names: str | int, season: int | None = None, as_of: Day = None, data_dir: DataDir = None) -> pd.DataFrame:
    """Rates, innings and WAR with their 90% intervals: a row for each name, season and horizon.

    Between seasons that is the next season. Within one it is that season as projected before it, the rest of it, and
    the next. `as_of` gives what a folder with nothing after that day's games would have.
    """
    day = parse_day(as_of)
    store = folder_as_of(open_folder(data_dir), day)
    if (league := Settings.load(store).league) != MLB:
        raise StockyardError(f"This folder's league is {league}. {ONLY_MLB}")
    projections = _known_on(store, day)
    seasons = sorted(set(projections["season"]))
    if season is not None and season not in seasons:
        when = f" as of {day}" if day else ""
        raise StockyardError(f"{season} is not projected{when}. Projected: {', '.join(map(str, seasons))}.")
    projections = still_ahead(projections) if season is None else projections[projections["season"] == season]
    first = int(projections["season"].min())
    people = pd.concat([projections[["pitcher", "name"]], directory(Store(store.root))], ignore_index=True)
    likely = {*projections["pitcher"], *store.read(PITCHERS, [first - 1, first], ["pitcher"])["pitcher"]}
    parts = [projections[:0]]
    for name in names:
        parts.append(projections[projections["pitcher"] == find_pitcher(name, people, likely)])
        if parts[-1].empty:
            running = f", and no game in it{f' by {day}' if day else ''}" if _is_running(projections) else ""
            raise StockyardError(
                f"{name} has no projection for {first}: he has no line in the two seasons before{running}."
            )
    return noted(with_drivers(pd.concat(parts)), _note(store, projections, day))


def with_drivers(projections: pd.DataFrame) -> pd.DataFrame:
    return projections.assign(
        drivers=pd.array([describe_drivers(row) for row in projections.to_dict("records")], "str")
    )


def what_is_lacking(store: Store, projections: pd.DataFrame) -> str:
    """Sentences for a note, each with a space before it. `projections` are the whole league's."""
    if Settings.load(store).league != MLB:
        return f" {ONLY_MLB}"
    if projections.empty:
        return f" There are no projections. {NEEDS}"
    if projections["era"].isna().all():
        return " Only WAR is projected until `stockyard run` has brought this folder up to date."
    latest, lacking = projections[projections["as_of"] == projections["as_of"].max()], ""
    if not latest["own_fit"].any():
        lacking += " With under three finished seasons of lines, the projection uses shipped weights."
    if not latest["uses_grades"].any() and store.has(GAME_LINES, latest["as_of"].max().year):
        lacking += " The projection uses no grades, since the model trained on the season projected or a later one."
    return lacking


def _known_on(store: Store, day: date | None) -> pd.DataFrame:
    rows = every_projection(store, pd.Timestamp(day) if day else None)
    if day:
        is_past = (rows["horizon"] == REST_OF_SEASON) & (rows["season"] < day.year)
        rows = rows[~is_past].assign(actual_war=float("nan"))
    if rows.empty and len(ever := every_projection(Store(store.root))):
        raise StockyardError(
            f"Nothing was projected by {day}. The first projection is as of {ever['as_of'].min():%Y-%m-%d}."
        )
    if rows.empty:
        raise StockyardError(f"{store.root} has no projections. {NEEDS} Add them with `stockyard run`.")
    return rows


def _is_running(projections: pd.DataFrame) -> bool:
    return bool((projections["horizon"] == REST_OF_SEASON).any())


def _note(store: Store, projections: pd.DataFrame, day: date | None) -> str:
    through = projections["as_of"].max()
    games = store.read(GAME_LINES, through.year, ["game_date"])
    has_games = games["game_date"].max() == through
    note = f"Data through {through:%Y-%m-%d}." if has_games else f"Data through the end of the {through.year} season."
    if day and day.year > through.year and day.month > 3:
        note += f" No league's games of {day.year} up to {day} are stored, so the rest of it is not projected."
    if _is_running(projections) and (holes := describe_holes(store.read(SEASON_COMPLETENESS, through.year))):
        note += f" In this season, {holes}."
    if _is_running(projections) and share_of_days_stored(games) < 1:
        note += f" Only {games['game_date'].nunique()} of its days are stored, and workloads rest on those."
    return marked(note + what_is_lacking(store, projections), store.simulated)
