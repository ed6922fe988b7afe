"""Stored tables, and the leaderboard."""

import pandas as pd

from stockyard_assets.api.as_of import as_of
from stockyard_assets.api.folders import DataDir, Day, choose_season, noted, open_store, parse_day, season_note
from stockyard_assets.baseball.teams import spellings_of
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.models.bundle import is_in_sample
from stockyard_assets.pitches.search import find_pitch_type
from stockyard_assets.reports.results import CHANGES, RESULTS, with_results
from stockyard_assets.store.tables.grades import OUTING_RUN_VALUES, PITCHER_GRADES, PLUS_NAMES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.lines import PITCHERS
from stockyard_assets.store.tables.projections import FORECASTS
from stockyard_assets.store.tables.registry import TABLES
from stockyard_assets.store.tables.shap import PITCHER_ERA

ERA_COLUMNS = ["stuff_era", "pitching_era", "forecast_era"]
SORT_COLUMNS = [*PLUS_NAMES, "pitches", *ERA_COLUMNS, *RESULTS]
LOWEST_FIRST = [*ERA_COLUMNS, "era", "fip", "walk_rate", "actual_runs_per_100"]
SORT_NAMES = {
    **{grade.removesuffix("_plus"): grade for grade in PLUS_NAMES},
    **{"gap": "gap_per_100", "change": "pitching_plus_change", "stuff_change": "stuff_plus_change"},
    **{"ip": "innings", "k%": "strikeout_rate", "bb%": "walk_rate", "actual": "actual_runs_per_100"},
}
# The largest differences in small samples are all luck, and would fill the top of the list.
MIN_PITCHES_FOR_A_DIFFERENCE = 500
NEEDS_EVERY_PITCH = "it needs all of a pitcher's pitches, and this list has only some"
WHY_EMPTY = {
    "era": "it comes from a reported line of the same games. Sort by fip",
    "forecast_era": "these pitchers have no projection",
    **dict.fromkeys(CHANGES, "last season's grades are not stored"),
}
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
    reverse: bool = False,
    data_dir: DataDir = None,
) -> pd.DataFrame:
    """Regular-season grades and results by pitcher, best first. `team` counts only the pitches that he threw for it.

    With `until`, every figure is what a folder with nothing later would give. `gap` puts first those whose results
    trail their grades most, and `change` those whose Pitching+ rose most since last season.
    `min_pitches` defaults to 100 (500 for a gap or a change), or to a quarter of the leader's while samples are small.
    """
    store, first, last = open_store(data_dir), parse_day(since), parse_day(until)
    years = {day.year for day in (first, last) if day} | ({season} if season else set())
    if len(years) > 1 or (first and last and first > last):
        raise StockyardError("The dates must be in order, and within one season.")
    season = choose_season(store, PITCHER_GRADES, min(years, default=None))
    by, pitch_type = sort_column(sort), pitch_type and find_pitch_type(pitch_type)
    dated = as_of(store, last)
    outings, pitchers = dated.read(OUTING_RUN_VALUES, season, where=ONLY_REGULAR), dated.read(PITCHERS, season)
    through, opening_day = outings["game_date"].max(), outings["game_date"].min()
    since_day, until_day = pd.Timestamp(first or opening_day), min(pd.Timestamp(last or through), through)
    if team:
        teams = set(store.read(OUTING_RUN_VALUES, season, ["team"])["team"].unique())
        team = _one_of(next((code for code in spellings_of(team) if code in teams), team), teams, "team")

    def keep(rows: pd.DataFrame) -> pd.Series:
        return rows["game_date"].between(since_day, until_day) & (rows["team"] == team if team else True)

    outings = outings[keep(outings) & (outings["pitch_type"] == pitch_type if pitch_type else True)]
    if role:
        pitchers = pitchers[pitchers["role"] == _one_of(role, {"starter", "reliever"}, "role")]
    if hand:
        pitchers = pitchers[pitchers["hand"] == _one_of(hand, {"L", "R"}, "hand")]
    stints = outings.groupby(["pitcher", "team"], as_index=False)["game_date"].min().sort_values("game_date")
    pitchers["team"] = pitchers["pitcher"].map((stints["team"] + "/").groupby(stints["pitcher"]).sum().str[:-1])
    keys = ["pitcher", "pitch_type"] if pitch_type else ["pitcher"]
    rows = pitchers.merge(roll_up(outings, keys, dated.read(PLUS_SCALE_CONSTANTS, season)))
    rows = with_results(rows, dated, season, keep if team or since_day > opening_day else None, pitch_type)
    if not (pitch_type or team or first or last):
        rows = rows.merge(store.read(PITCHER_ERA, season, ["pitcher", *ERA_COLUMNS[:2]]), "left")
    forecasts = dated.read(FORECASTS, season, ["pitcher", "forecast_era", "forecast_era_low", "forecast_era_high"])
    usual = MIN_PITCHES_FOR_A_DIFFERENCE if by in ("gap_per_100", *CHANGES) else MIN_UNIT_PITCHES
    least = min(usual, rows["pitches"].max() / 4) if min_pitches is None else min_pitches
    rows = rows[rows["pitches"] >= least].merge(forecasts, "left")
    if len(rows) and (by not in rows or rows[by].isna().all()):
        raise StockyardError(f"Nobody here has a value of {by} to sort by: {WHY_EMPTY.get(by, NEEDS_EVERY_PITCH)}.")
    rows = rows.sort_values([by, "pitcher"], ascending=[(by in LOWEST_FIRST) != reverse, True]) if len(rows) else rows
    rows = rows.assign(in_sample=is_in_sample(store, season), through=until_day)
    return noted(rows, season_note(dated, season, until_day))


def sort_column(typed: str) -> str:
    name = typed.lower().replace("+", "").replace("-", "_")
    if (column := SORT_NAMES.get(name, name)) not in SORT_COLUMNS:
        choices = [*SORT_NAMES, *(column for column in SORT_COLUMNS if column not in SORT_NAMES.values())]
        raise StockyardError(f"{typed!r} is not a column to sort by. Use one of {', '.join(choices)}.")
    return column


def _one_of(typed: str, choices: set[str], what: str) -> str:
    for choice in choices:
        if choice.lower() in (typed.lower(), SPELLINGS.get(typed.lower())):
            return choice
    raise StockyardError(f"{typed!r} is not a {what} here. Use one of {', '.join(sorted(choices))}.")
