"""Ids for the games, pitches and pitchers that a file gives none."""

import pandas as pd

from stockyard_assets.store.tables.pitches import DELIVERY

UNNAMED = "Unnamed pitcher"


def with_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """Stand-ins come from the rows themselves, so that the same pitch in another file is known as the same."""
    ids = {name: rows[name].str.removesuffix(".0") for name in ("pitcher_id", "batter_id", "catcher_id")}
    name = rows["pitcher_name"].fillna(ids["pitcher_id"]).fillna(f"{UNNAMED} of " + rows["label"])
    team, opponent = rows["team"].fillna(""), rows["opponent"].fillna("")
    teams = (team + " v " + opponent).where(team < opponent, opponent + " v " + team)
    day = rows["game_date"].dt.strftime("%Y-%m-%d").fillna(rows["label"])
    # A pitch that the operator added by hand has no ids, and belongs to the game around it.
    listed_game = rows["source_game_id"].groupby([rows["sheet"], day]).ffill().groupby([rows["sheet"], day]).bfill()
    measured = pd.util.hash_pandas_object(rows[DELIVERY].round(2).assign(name=name, day=day), index=False).astype("str")
    # Untracked pitches all measure alike, and are told apart by their place in the file.
    measured += "-" + measured.groupby([rows["sheet"], measured]).cumcount().astype("str").where(
        rows["speed_mph"].isna(), "0"
    )
    order = rows["order"].mask(
        rows["order"].isna().groupby(rows["sheet"]).transform("any"), rows.groupby("sheet").cumcount()
    )
    return rows.assign(
        **ids,
        pitcher_name=name,
        team=team,
        opponent=opponent,
        park=rows["park"].fillna(team.where(rows["top_of_inning"], opponent)),
        source_game_id=listed_game.fillna(day + " " + teams.where(teams != " v ", ids["pitcher_id"].fillna(name))),
        source_pitch_id=rows["source_pitch_id"].fillna(measured),
        order=order,
    )
