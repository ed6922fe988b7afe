"""Projections from a data folder."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from stockyard_assets.baseball.calendar import last_season_that_may_be_over, today
from stockyard_assets.baseball.rates import PITCHES_AN_INNING, season_age
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.pitches.coverage import is_cross_section
from stockyard_assets.projection.history import build_pitcher_seasons
from stockyard_assets.projection.intervals import expected_innings
from stockyard_assets.projection.projector import Projector, shipped_projector
from stockyard_assets.projection.reading import preseason_projections
from stockyard_assets.projection.record import Record
from stockyard_assets.projection.rolling import planned_innings, project_every_season, project_in_season
from stockyard_assets.store.damage import reading
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PITCHING_LINES, PLAYERS
from stockyard_assets.store.tables.projections import (
    HELD_OUT_GRADES,
    PITCHER_SEASONS,
    PRESEASON_PROJECTIONS,
)

PROJECTORS = TypeAdapter(dict[int, Projector])


def projectors_file(store: Store) -> Path:
    return store.root / "constants" / "projectors.json"


def seasons_with_lines(store: Store) -> list[int]:
    return sorted({*store.seasons(PITCHING_LINES), *store.seasons(GAME_LINES)})


def past_seasons(store: Store) -> list[int]:
    """Those that may be over. Fitting reads no other, so a day of the present season changes no fit."""
    return [season for season in seasons_with_lines(store) if season <= last_season_that_may_be_over(today())]


def read_record(store: Store, seasons: Sequence[int]) -> Record:
    return Record.of(store.read(PITCHING_LINES, seasons), read_games(store, seasons), _people(store, seasons))


def read_games(store: Store, seasons: Sequence[int]) -> pd.DataFrame:
    """A pitcher is measured against the season's others, so a season with only a selection of them is left out.

    So is any league but MLB. With college pitchers, intervals learned from MLB's covered far too little.
    """
    games = store.read(GAME_LINES, seasons if Settings.load(store).league == MLB else [])
    usable = [year for year, rows in games.groupby("season") if is_cross_section(rows, rows["pitches"].sum())]
    return games[games["season"].isin(usable)].merge(store.read(HELD_OUT_GRADES, seasons), "left")


def _people(store: Store, seasons: Sequence[int]) -> pd.DataFrame:
    people = store.read(PITCHERS, seasons, ["season", "pitcher", "name"]).assign(born=float("nan"))
    for year in seasons:
        born = year - season_age(store.read(PLAYERS, year).set_index("player")["birth_date"], year)
        people["born"] = people["born"].mask(people["season"] == year, people["pitcher"].map(born))
    return people


def stored_pitcher_seasons(store: Store, trained_through: int) -> pd.DataFrame:
    seasons, plus = past_seasons(store), ["stuff_plus", "pitching_plus"]
    if (rows := build_pitcher_seasons(read_record(store, seasons))).empty:
        return rows
    grades = store.read(PITCHER_GRADES, [year for year in seasons if year >= trained_through])
    grades = grades[["pitcher", *plus]].assign(season=grades["season"] + 1)
    return rows.drop(columns=plus).merge(grades, "left")[PITCHER_SEASONS.names]


def fit_stored_seasons(store: Store) -> tuple[pd.DataFrame, bytes]:
    """The pre-season projections, and the contents of `projectors_file`."""
    preseason, projectors = project_every_season(read_record(store, past_seasons(store)), store.read(PITCHER_SEASONS))
    return preseason, PROJECTORS.dump_json(projectors)


def next_season_is_projected(store: Store, season: int) -> bool:
    """Whether the season is over, with its games stored to the end and the next one projected from it."""
    last_game = store.read(GAME_LINES, season, ["game_date"])["game_date"].max()
    projected = store.read(PRESEASON_PROJECTIONS, columns=["season", "as_of"])
    is_next = (projected["season"] == season + 1) & (projected["as_of"] == last_game)
    return bool(is_next.any())


def project_stored_games(store: Store, season: int) -> pd.DataFrame:
    """For a season that is not over: the rest of it and the next, from its stored games and everything before."""
    if next_season_is_projected(store, season) or (games := read_games(store, [season])).empty:
        return pd.DataFrame()
    record = read_record(store, [year for year in seasons_with_lines(store) if year < season])
    preseason = store.read(PRESEASON_PROJECTIONS, columns=["season", "pitcher", "innings", "chance_to_pitch"])
    planned = planned_innings(preseason[preseason["season"] == season])
    return project_in_season(_projector(store, season), record.with_games(games, _people(store, [season])), planned)


def _projector(store: Store, season: int) -> Projector:
    with reading(path := projectors_file(store)):
        projectors = PROJECTORS.validate_json(path.read_bytes())
    return (
        projectors[max(earlier)]
        if (earlier := [year for year in projectors if year <= season])
        else shipped_projector()
    )


def build_forecasts(store: Store, season: int, in_season: pd.DataFrame) -> pd.DataFrame:
    """The ERA of the nearest projection of each of the season's pitchers, under the names of `forecasts`."""
    if (
        rows := preseason_projections(store, season + 1) if next_season_is_projected(store, season) else in_season
    ).empty:
        return pd.DataFrame()
    rows = rows[rows["season"] == rows["season"].min()]
    pitches = PITCHES_AN_INNING * expected_innings(rows, rows["horizon"].iloc[0])
    eras = (
        rows[["era", "era_low", "era_high"]]
        .add_prefix("forecast_")
        .assign(horizon_pitches=pitches.round(-1).astype(int))
    )
    rows = rows[["pitcher", "name", "as_of"]].join(eras).assign(season=season)
    return rows[rows["pitcher"].isin(store.read(GAME_LINES, season, ["pitcher"])["pitcher"])]
