"""Savant's `player_name` is the batter or the pitcher, depending on the search. We keep only pitchers' names."""

import unicodedata

import pandas as pd

# Two batters can share a name; three do not.
NAMESAKES = 2
SUFFIXES = ("jr", "sr", "ii", "iii", "iv")


def first_last(name: str) -> str:
    last, comma, first = name.partition(", ")
    return f"{first} {last}" if comma else name


def folded(text: str) -> str:
    """Lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.replace("-", " ").replace(",", " ")).casefold()
    return " ".join("".join(c for c in letters if c.isalnum() or c.isspace()).split())


def _surname(name: str) -> str:
    """Plays sometimes shorten the first name to a letter."""
    words = [word for word in folded(first_last(name)).split() if word not in SUFFIXES]
    return words[-1] if words else ""


def without_batter_names(rows: pd.DataFrame) -> pd.Series:
    """A pitcher's name follows him from batter to batter. Where too few batters tell, the play's text does."""
    code, names = pd.factorize(rows["player_name"])
    seen = rows[["pitcher", "batter", "des"]].assign(code=code)
    faced = seen[["code", "pitcher", "batter"]].drop_duplicates().query("code >= 0")
    pairs = faced.groupby(["code", "pitcher"])["batter"].nunique().rename("batters").reset_index()
    follows_batter = faced.groupby("code")["pitcher"].nunique() > NAMESAKES
    unsure = pairs[pairs["batters"].between(1, NAMESAKES)]
    doubted = seen[seen["code"].isin(unsure["code"])].reset_index().merge(unsure, on=["code", "pitcher"])
    if doubted.empty:
        return rows["player_name"]
    plays = doubted.dropna(subset="des").drop_duplicates(["code", "pitcher", "des"])
    spelled = {number: _surname(names[number]) for number in plays["code"].unique()}
    named = [spelled[number] in folded(play).split() for number, play in zip(plays["code"], plays["des"], strict=True)]
    is_pitcher = ~plays.assign(named=named).groupby(["code", "pitcher"])["named"].any().astype(bool)
    confirmed = doubted.join(is_pitcher, on=["code", "pitcher"])["named"].eq(True)
    wrong = doubted.loc[~confirmed | doubted["code"].map(follows_batter).eq(True), "index"]
    return rows["player_name"].mask(rows.index.isin(wrong))
