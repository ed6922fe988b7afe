"""Batters' names. Savant has no column for them, but the text of a play opens with one."""

import pandas as pd

VERBS = (
    *("singles", "doubles", "triples", "homers", "walks", "strikes out", "called out", "hit by pitch"),
    *("grounds", "flies", "lines", "pops", "reaches", "hits a", "out on a"),
)
# A replay review comes first, and ends in a colon.
OPENING = rf"^(?:.*?: )?(.+?) (?:{'|'.join(VERBS)})\b"
# The first opens with the pitcher, and the second with a runner.
NOT_ABOUT_THE_BATTER = ["intent_walk", "truncated_pa"]
PLAYS_READ = 25


def batters_names(raw: pd.DataFrame) -> pd.Series:
    """By id, from rows of `raw_pitches`: the name that most of his latest plays open with."""
    plays = raw[raw["events"].notna() & raw["des"].notna() & ~raw["events"].isin(NOT_ABOUT_THE_BATTER)]
    plays = plays.groupby("batter").tail(PLAYS_READ)
    named = plays[["batter"]].assign(name=plays["des"].str.extract(OPENING)[0].str.split().str.join(" "))
    commonest = named.value_counts().reset_index().drop_duplicates("batter")
    return commonest.set_index("batter")["name"].astype("str")
