"""Who each pitcher is."""

import pandas as pd

from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PLAYERS, REPORTED_LINES
from stockyard_assets.store.tables.pitches import PITCHES

PITCHER_COLUMNS = ["season", "game_date", "pitcher", "name", "hand", "team", "inning"]


def known_names(store: Store) -> pd.Series:
    """Names by id from everything stored, the latest first."""
    players = store.read(PLAYERS, columns=["player", "name"]).rename(columns={"player": "pitcher"})
    rows = pd.concat([*(store.read(t, columns=["pitcher", "name"]) for t in (PITCHERS, REPORTED_LINES)), players])
    return rows[rows["name"] != rows["pitcher"].astype(str)].groupby("pitcher")["name"].last()


def name_pitchers(pitches: pd.DataFrame, elsewhere: pd.Series) -> pd.Series:
    """Names by id: from these rows, else from `elsewhere`, else the id itself."""
    names = _names_in(pitches)
    return names.fillna(elsewhere).fillna(names.index.to_series().astype(str)).rename("name")


def _names_in(pitches: pd.DataFrame) -> pd.Series:
    return pitches.groupby("pitcher")["name"].last().astype("str")


def describe_pitchers(store: Store, season: int, names: pd.Series | None = None) -> pd.DataFrame:
    pitches, game_lines = store.read(PITCHES, season, PITCHER_COLUMNS), store.read(GAME_LINES, season)
    elsewhere = known_names(store) if names is None else names
    if unnamed := _names_in(pitches).fillna(elsewhere).loc[lambda names: names.isna()].index.tolist():
        # A later season's file may name him, and that season's `pitchers` is not built yet.
        his = store.read(PITCHES, None, ["pitcher", "name"], [("pitcher", "in", unnamed)])
        elsewhere = _names_in(his).combine_first(elsewhere)
    latest = pitches.loc[pitches.groupby("pitcher")["game_date"].idxmax()].set_index("pitcher")
    starts = game_lines.groupby("pitcher")["started"].mean().reindex(latest.index)
    if starts.isna().any():
        # Only regular-season games have lines, so spring's starters are told by the inning in which they came in.
        first_innings = pitches.groupby(["pitcher", "game_date"])["inning"].min()
        starts = starts.fillna((first_innings == 1).groupby("pitcher").mean())
    return pd.DataFrame(
        {
            "season": latest["season"],
            "name": name_pitchers(pitches, elsewhere),
            "hand": latest["hand"],
            "team": latest["team"],
            "role": (starts >= 0.5).map({True: "starter", False: "reliever"}),
        }
    ).reset_index()
