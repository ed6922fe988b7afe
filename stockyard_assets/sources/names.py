"""Savant's `player_name` is the batter or the pitcher, depending on the search. We keep only pitchers' names."""

import unicodedata

import pandas as pd

# Two batters can share a name; three do not.
NAMESAKES = 2
SUFFIXES = ("jr", "sr", "ii", "iii", "iv")


def first_last(name: str) -> str:
    last, comma, first = name.partition(",")
    return " ".join((f"{first} {last}" if comma else name).split())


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
    told = list(zip(names[plays["code"]], plays["des"].map(folded), strict=True))
    # Where the other names plainly follow pitchers, a cameo's stands unless the play opens with it.
    by_pitcher = not follows_batter.any() and 2 * len(doubted) < len(rows)
    named = [play.startswith(folded(first_last(n))) if by_pitcher else _surname(n) in play.split() for n, play in told]
    is_named = plays.assign(named=named).groupby(["code", "pitcher"])["named"].any().astype(bool)
    in_play = doubted.join(is_named, on=["code", "pitcher"])["named"]
    is_batters = (in_play.eq(True) if by_pitcher else in_play.ne(False)) | doubted["code"].map(follows_batter).eq(True)
    return rows["player_name"].mask(rows.index.isin(doubted.loc[is_batters, "index"]))
