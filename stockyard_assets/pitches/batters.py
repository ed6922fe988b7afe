"""Who each batter is, and who has lately been in each team's lineup."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.names import first_last
from stockyard_assets.baseball.vocabulary import SPRING
from stockyard_assets.compute.groups import starts_of_runs
from stockyard_assets.sources.savant.batters import batters_names
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.lines import PLAYERS
from stockyard_assets.store.tables.pitches import PITCHES
from stockyard_assets.store.tables.sources import DEVICE_PITCHES, RAW_PITCHES

COLUMNS = ["game_pk", "at_bat_number", "game_date", "game_type", "batter", "stand", "opponent", "source_pitch_id"]
RECENT_GAMES, LINEUP = 10, 9
# A slip of the scorer's now and then puts a batter on the wrong side.
SWITCH_HITTER_SHARE = 0.08


def describe_batters(store: Store, season: int) -> pd.DataFrame:
    """Rows of `batters`."""
    pitches = store.read(PITCHES, season, COLUMNS)
    turns = pitches[starts_of_runs(pitches["game_pk"].to_numpy(), pitches["at_bat_number"].to_numpy())]
    # A device's file can leave the batter out, and he then has the id 0.
    turns = turns[turns["batter"] > 0].sort_values("game_date", kind="stable").rename(columns={"opponent": "team"})
    rows = turns.groupby("batter").agg(
        team=("team", "last"), plate_appearances=("team", "size"), last_game=("game_date", "max")
    )
    left = (turns["stand"] == "L").groupby(turns["batter"]).mean()
    names = _names(store, season, turns).reindex(rows.index).fillna(rows.index.to_series().astype(str))
    return rows.assign(
        season=season,
        name=names,
        bats=np.select([left < SWITCH_HITTER_SHARE, left > 1 - SWITCH_HITTER_SHARE], ["R", "L"], "S"),
        lineup_spot=_lineup_spots(turns, rows["team"]),
    ).reset_index()


def _names(store: Store, season: int, turns: pd.DataFrame) -> pd.Series:
    listed = store.read(PLAYERS, season, ["player", "name"]).set_index("player")["name"]
    plays = store.read(RAW_PITCHES, season, ["batter", "events", "des"])
    typed = store.read(DEVICE_PITCHES, season, ["source_pitch_id", "batter_name"]).dropna().merge(turns)
    from_devices = typed.groupby("batter")["batter_name"].last().map(first_last)
    return pd.concat([from_devices, batters_names(plays), listed]).astype("str").groupby(level=0).last()


def _lineup_spots(turns: pd.DataFrame, latest_team: pd.Series) -> pd.Series:
    """Of the nine who batted most in their team's last games and have not left it, in their usual order."""
    in_earnest = turns["game_type"] != SPRING
    turns = turns[in_earnest | ~in_earnest.groupby(turns["team"]).transform("any")]
    recent = turns.merge(turns[["team", "game_pk"]].drop_duplicates().groupby("team").tail(RECENT_GAMES))
    recent["spot"] = recent.groupby(["team", "game_pk"]).cumcount()
    recent = recent[recent["team"] == recent["batter"].map(latest_team)]
    games = recent.groupby(["team", "batter", "game_pk"])["spot"].agg(first="min", turns="size")
    batters = games.groupby(["team", "batter"]).agg(spot=("first", "median"), turns=("turns", "sum"))
    regulars = batters.sort_values("turns", ascending=False, kind="stable").groupby("team").head(LINEUP)
    return regulars.groupby("team")["spot"].rank(method="first").droplevel("team")
