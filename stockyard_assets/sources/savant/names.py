"""Savant's `player_name` is the pitcher, the batter or the park, depending on the search. Only pitchers are kept."""

from collections.abc import Callable

import pandas as pd

from stockyard_assets.baseball.names import SUFFIXES, first_last, folded

# Two players can share a name; three do not.
NAMESAKES = 2
# Savant writes a player as "Park, Chan Ho", and a park without a comma.
BALLPARK = r"^[^,]*\b(?:(?:ball)?park|field|stadium|coliseum|centre|dome|yards)\b[^,]*$"


def _surname(name: str) -> str:
    """Plays sometimes shorten the first name to a letter."""
    words = [word for word in folded(first_last(name)).split() if word not in SUFFIXES]
    return words[-1] if words else ""


def pitchers_names(rows: pd.DataFrame) -> pd.Series:
    """`player_name`, emptied wherever it is not the pitcher's."""
    names = _without_batter_names(rows)
    pairs = rows[["pitcher"]].assign(name=names).dropna().drop_duplicates()
    pitchers_of_name = pairs.groupby("name")["pitcher"].transform("size")
    # One man's names differ only in their spelling, while a park or a team changes from game to game.
    surnames_of_pitcher = pairs["name"].map(_surname).groupby(pairs["pitcher"]).transform("nunique")
    wrong = (
        (pitchers_of_name > NAMESAKES) | (surnames_of_pitcher > 1) | pairs["name"].str.contains(BALLPARK, case=False)
    )
    return names.mask(names.isin(pairs.loc[wrong, "name"])) if wrong.any() else names


def _without_batter_names(rows: pd.DataFrame) -> pd.Series:
    """A pitcher's name follows him from batter to batter. Where too few batters tell, the play's text does."""
    code, names = pd.factorize(rows["player_name"])
    if rows["batter"].isna().all():
        return rows["player_name"]
    seen = rows[["pitcher", "batter"]].assign(code=code)
    faced = seen[seen.diff().ne(0).any(axis=1) & (code >= 0)].drop_duplicates()
    batters = faced.groupby(["code", "pitcher"]).size()
    unsure = batters.index[batters <= NAMESAKES].to_frame(index=False)
    doubted = seen[seen["code"].isin(unsure["code"])].reset_index().merge(unsure)
    if doubted.empty:
        return rows["player_name"]
    follows_batter = faced.groupby("code")["pitcher"].nunique() > NAMESAKES
    doubted = doubted.assign(name=names[doubted["code"]], play=rows["des"][doubted["index"]].array)
    # Where the other names plainly follow pitchers, a cameo's stands unless the play opens with it.
    if not follows_batter.any() and 2 * len(doubted) < len(rows):
        is_batters = _in_any_play(doubted, lambda name, play: play.startswith(folded(first_last(name)))).eq(True)
    else:
        is_batters = _in_any_play(doubted, lambda name, play: _surname(name) in play.split()).ne(False)
    is_batters |= doubted["code"].map(follows_batter)
    return rows["player_name"].mask(rows.index.isin(doubted.loc[is_batters, "index"]))


def _in_any_play(rows: pd.DataFrame, is_named: Callable[[str, str], bool]) -> pd.Series:
    """For each row: whether a play against its pitcher has its name. Empty where there are no plays to read."""
    plays = rows.dropna(subset="play").drop_duplicates(["name", "pitcher", "play"])
    plays["named"] = list(map(is_named, plays["name"], plays["play"].map(folded)))
    return rows.join(plays.groupby(["name", "pitcher"])["named"].any().astype(bool), on=["name", "pitcher"])["named"]
