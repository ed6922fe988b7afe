"""A stored season's forecast, by weights fitted on the seasons before it."""

import pandas as pd

from stockyard_assets.baseball.calendar import FIRST_SEASON
from stockyard_assets.pitches.coverage import is_cross_section
from stockyard_assets.projection.forecast import Forecaster, fit_forecaster, forecast, game_signals
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import OUTINGS
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PITCHING_LINES

SEASONS_TO_FIT_ON = 3


def can_forecast(store: Store, season: int) -> bool:
    """Each signal is measured against the season's other pitchers, so they must stand for the league."""
    games = store.read(GAME_LINES, season, ["game_pk", "pitcher", "pitches"])
    return is_cross_section(games, games["pitches"].sum())


def forecast_season(store: Store, season: int) -> tuple[pd.DataFrame, Forecaster]:
    earlier = [
        year
        for year in store.seasons(OUTINGS)
        if season - SEASONS_TO_FIT_ON <= year < season and can_forecast(store, year)
    ]
    game_lines = store.read(GAME_LINES, [*earlier, season])
    games = game_signals(store.read(OUTINGS, [*earlier, season]), game_lines)
    lines = store.read(PITCHING_LINES, range(FIRST_SEASON, season + 1), ["season", "pitcher", "age"])
    born = (lines["season"] - lines["age"]).groupby(lines["pitcher"]).first()
    forecaster = fit_forecaster(games[games["season"] < season], {year: year - born for year in earlier})
    rows = forecast(forecaster, games, game_lines, season, season - born)
    return rows.merge(store.read(PITCHERS, season, ["pitcher", "name"])), forecaster
