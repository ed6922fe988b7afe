"""MLB's ids for lines that came without one."""

import zlib

import pandas as pd

from stockyard_assets.baseball.names import name_key


def with_mlb_ids(lines: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """By FanGraphs' id, else by a name that only one man has. Whoever is left gets a negative stand-in.

    `known` has `pitcher`, `name` and, where there is one, `fangraphs_id`.
    """
    known, ids = known[known["pitcher"] > 0], lines["pitcher"].where(lines["pitcher"] > 0)
    if ids.notna().all():
        return lines.astype({"pitcher": int})
    by_id = known.dropna(subset="fangraphs_id").groupby("fangraphs_id")["pitcher"].last()
    ids, names = ids.fillna(lines["fangraphs_id"].map(by_id)), lines["name"].map(name_key)
    men = known.drop_duplicates(["pitcher", "name"]).assign(name=lambda rows: rows["name"].map(name_key))
    men = men.drop_duplicates(["pitcher", "name"]).drop_duplicates("name", keep=False)
    by_name = names.map(men.set_index("name")["pitcher"])
    # A namesake is another man if FanGraphs knows the two under different ids.
    is_another = lines["fangraphs_id"].notna() & (
        by_name.isin(by_id) | (lines["fangraphs_id"].groupby(names).transform("nunique") > 1)
    )
    is_another |= lines["pitcher"].where(lines["pitcher"] < 0).groupby(names).transform("nunique") > 1
    stand_ins = lines["pitcher"].fillna(lines["fangraphs_id"].fillna(names).map(_stand_in))
    return lines.assign(pitcher=ids.fillna(by_name.mask(is_another)).fillna(stand_ins).astype(int))


def namesakes_apart(tab: pd.DataFrame) -> pd.Series:
    """Stand-ins for the rows of one tab that have no id, and share a name in a season. The rest are empty."""
    rows = tab[tab["pitcher"].isna() & tab["fangraphs_id"].isna()].assign(name=lambda rows: rows["name"].map(name_key))
    if (rows := rows[rows.duplicated(["season", "name"], keep=False)]).empty:
        return pd.Series(dtype=float)
    who = rows["name"] + " of " + rows["team"].fillna("")
    return (who + who.groupby([rows["season"], who]).cumcount().astype("str")).map(_stand_in)


def _stand_in(text: str) -> int:
    return -1 - zlib.crc32(text.encode())
