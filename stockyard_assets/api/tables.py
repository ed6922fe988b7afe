"""Stored tables, and the leaderboard."""

from typing import Any

import pandas as pd

from stockyard_assets.api.folders import DataDir, Day, choose_season, noted, open_store, parse_day, season_note
from stockyard_assets.baseball.teams import spellings_of
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.pitches.search import find_pitch_type
from stockyard_assets.store.tables.grades import OUTING_RUN_VALUES, PITCHER_GRADES, PLUS_NAMES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.lines import PITCHERS
from stockyard_assets.store.tables.projections import FORECASTS
from stockyard_assets.store.tables.registry import TABLES
from stockyard_assets.store.tables.shap import PITCHER_ERA

ERA_COLUMNS = ["stuff_era", "pitching_era", "forecast_era"]
SORT_COLUMNS = [*PLUS_NAMES, "pitches", *ERA_COLUMNS]
SPELLINGS = {"sp": "starter", "rp": "reliever", "left": "l", "right": "r", "lhp": "l", "rhp": "r"}


def table(name: str, season: int | None = None, data_dir: DataDir = None) -> pd.DataFrame:
    """Any table in docs/columns.md, for one season or all."""
    store, tables = open_store(data_dir), {table.name: table for table in TABLES}
    if name not in tables:
        raise StockyardError(f"There is no table {name!r}. The tables: {', '.join(tables)}.")
    rows = store.read(tables[name], season if tables[name].by_season else None)
    rows = rows[rows["season"] == season] if season and "season" in rows else rows
    latest = store.seasons(OUTING_RUN_VALUES)
    return noted(rows, season_note(store, season if season in latest else latest[-1]))


def leaderboard(
    season: int | None = None,
    *,
    since: Day = None,
    until: Day = None,
    pitch_type: str | None = None,
    role: str | None = None,
    team: str | None = None,
    hand: str | None = None,
    min_pitches: int | None = None,
    sort: str = "pitching_plus",
    data_dir: DataDir = None,
) -> pd.DataFrame:
    """Regular-season grades by pitcher, best first. `team` counts only the pitches that he threw for it.

    `min_pitches` defaults to 100, or to a quarter of the leader's while samples are small.
    """
    store, first, last = open_store(data_dir), parse_day(since), parse_day(until)
    years = {day.year for day in (first, last) if day} | ({season} if season else set())
    if len(years) > 1 or (first and last and first > last):
        raise StockyardError("The dates must be in order, and within one season.")
    season = choose_season(store, PITCHER_GRADES, min(years, default=None))
    conditions = [
        ("game_date", ">=", first),
        ("game_date", "<=", last),
        ("pitch_type", "==", pitch_type and find_pitch_type(pitch_type)),
    ]
    where: list[Any] = [*ONLY_REGULAR, *(condition for condition in conditions if condition[2])]
    outings, pitchers = store.read(OUTING_RUN_VALUES, season, where=where), store.read(PITCHERS, season)
    if team:
        teams = set(store.read(OUTING_RUN_VALUES, season, ["team"])["team"].unique())
        code = next((code for code in spellings_of(team) if code in teams), team)
        outings = outings[outings["team"] == _one_of(code, teams, "team")]
    if role:
        pitchers = pitchers[pitchers["role"] == _one_of(role, {"starter", "reliever"}, "role")]
    if hand:
        pitchers = pitchers[pitchers["hand"] == _one_of(hand, {"L", "R"}, "hand")]
    stints = outings.groupby(["pitcher", "team"], as_index=False)["game_date"].min().sort_values("game_date")
    pitchers["team"] = pitchers["pitcher"].map((stints["team"] + "/").groupby(stints["pitcher"]).sum().str[:-1])
    keys = ["pitcher", "pitch_type"] if pitch_type else ["pitcher"]
    rows = pitchers.merge(roll_up(outings, keys, store.read(PLUS_SCALE_CONSTANTS, season)))
    if not (pitch_type or team or first or last):
        rows = rows.merge(store.read(PITCHER_ERA, season, ["pitcher", *ERA_COLUMNS[:2]]), "left")
    rows = rows.merge(
        store.read(FORECASTS, season, ["pitcher", "forecast_era", "forecast_era_low", "forecast_era_high"]), "left"
    )
    least = min(MIN_UNIT_PITCHES, rows["pitches"].max() / 4) if min_pitches is None else min_pitches
    by = sort.lower().replace("+", "").replace("-", "_")
    by = _one_of(
        f"{by}_plus" if f"{by}_plus" in PLUS_NAMES else by, set(SORT_COLUMNS) & set(rows.columns), "column to sort by"
    )
    rows = rows[rows["pitches"] >= least].sort_values([by, "pitcher"], ascending=[by in ERA_COLUMNS, True])
    through = store.read(PITCHER_GRADES, season, ["last_game"])["last_game"].max()
    through = min(through, pd.Timestamp(last)) if last else through
    rows = rows.assign(in_sample=season in champion_or_shipped(store).seasons, through=through)
    return noted(rows, season_note(store, season, through))


def _one_of(typed: str, choices: set[str], what: str) -> str:
    for choice in choices:
        if choice.lower() in (typed.lower(), SPELLINGS.get(typed.lower())):
            return choice
    raise StockyardError(f"{typed!r} is not a {what} here. Use one of {', '.join(sorted(choices))}.")
