"""Who each pitcher is."""

import pandas as pd

from stockyard_assets.pitches.features import pitching_team
from stockyard_assets.sources.names import first_last
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.lines import GAME_LINES, PITCHERS, PLAYERS, REPORTED_LINES
from stockyard_assets.store.tables.pitches import RAW_PITCHES

PITCHER_COLUMNS = [
    "season",
    "game_date",
    "pitcher",
    "player_name",
    "p_throws",
    "home_team",
    "away_team",
    "inning_topbot",
]


def known_names(store: Store) -> pd.Series:
    """Names by id from everything stored, the latest first."""
    players = store.read(PLAYERS, columns=["player", "name"]).rename(columns={"player": "pitcher"})
    rows = pd.concat([*(store.read(t, columns=["pitcher", "name"]) for t in (PITCHERS, REPORTED_LINES)), players])
    return rows[rows["name"] != rows["pitcher"].astype(str)].groupby("pitcher")["name"].last()


def name_pitchers(raw: pd.DataFrame, elsewhere: pd.Series) -> pd.Series:
    """Names by id: from these rows, else from `elsewhere`, else the id itself."""
    names = _names_in(raw)
    return names.fillna(elsewhere).fillna(names.index.to_series().astype(str)).rename("name")


def _names_in(raw: pd.DataFrame) -> pd.Series:
    return raw.groupby("pitcher")["player_name"].last().map(first_last, na_action="ignore").astype("str")


def describe_pitchers(store: Store, season: int) -> pd.DataFrame:
    raw, game_lines = store.read(RAW_PITCHES, season, PITCHER_COLUMNS), store.read(GAME_LINES, season)
    elsewhere = known_names(store)
    if unnamed := _names_in(raw).fillna(elsewhere).loc[lambda names: names.isna()].index.tolist():
        # A later season's file may name him, and that season's `pitchers` is not built yet.
        his = store.read(RAW_PITCHES, None, ["pitcher", "player_name"], [("pitcher", "in", unnamed)])
        elsewhere = _names_in(his).combine_first(elsewhere)
    latest = raw.loc[raw.groupby("pitcher")["game_date"].idxmax()].set_index("pitcher")
    starts = game_lines.groupby("pitcher")["started"].mean().reindex(latest.index)
    return pd.DataFrame(
        {
            "season": latest["season"],
            "name": name_pitchers(raw, elsewhere),
            "hand": latest["p_throws"],
            "team": pitching_team(latest),
            "role": (starts >= 0.5).map({True: "starter", False: "reliever"}),
        }
    ).reset_index()
