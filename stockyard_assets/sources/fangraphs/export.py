"""One tab of a FanGraphs leaderboard, with whatever columns it has."""

import re

import pandas as pd

from stockyard_assets.baseball.rates import entropy_bits, true_innings
from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.fangraphs.ids import namesakes_apart
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.files.sheet import Sheet
from stockyard_assets.store.schema import FLOAT, INT, TEXT

# pybaseball and the site's API each have their own names.
NAMES = {
    "season": ["Season", "Year"],
    "pitcher": ["MLBAMID", "xMLBAMID", "key_mlbam"],
    "fangraphs_id": ["PlayerId", "IDfg"],
    "player": ["PlayerName", "Name"],
    "team": ["Team"],
    **{"games": ["G"], "starts": ["GS"], "innings": ["IP"], "saves": ["SV"], "leverage": ["gmLI"]},
    **{"strikeout_rate": ["K%"], "walk_rate": ["BB%"], "whiff_rate": ["SwStr%"]},
    **{name.lower(): [name] for name in ("Age", "WAR", "ERA", "FIP", "xFIP", "K/9", "BB/9", "HR/9", "BABIP")},
    **{name.lower(): [name] for name in ("TBF", "SO", "BB")},
}
RATES = ["strikeout_rate", "walk_rate", "whiff_rate"]
STATCAST_TYPES = ("FA", "FT", "FC", "FS", "FO", "SI", "SL", "ST", "SV", "CU", "KC", "CS", "EP", "CH", "SC", "KN")
# Each family classifies the same pitches in its own way, so two must never be mixed. The best comes first.
MIXES = {
    **{f"mix{tag}": [f"{code}%{tag}" for code in STATCAST_TYPES] for tag in (" (sc)", " (pfx)", "", " (pi)")},
    "mix (bis)": ["FB%", "SL%", "CT%", "CB%", "CH%", "SF%", "KN%"],
}
SPEEDS = [*(f"v{code}{tag}" for code in ("FA", "SI", "FC") for tag in (" (sc)", "", " (pfx)", " (pi)")), "FBv"]
SHARES = list(dict.fromkeys(name for names in MIXES.values() for name in names))
TYPES = dict.fromkeys([*NAMES, *SHARES, *SPEEDS], FLOAT) | {
    "season": INT,
    "pitcher": INT,
    "player": TEXT,
    "team": TEXT,
    "fangraphs_id": TEXT,
}
HEADERS = [*(header for headers in NAMES.values() for header in headers), *SHARES, *SPEEDS]
PROJECTION_MARKS, BATTING_MARKS = ("InterSD", "IntraSD", "ADP", "FPTS", "SPTS"), ("PA", "AB", "wRC+", "OBP", "RBI")
MIN_SHARE_OF_PITCHES = 0.9
LEAST_RATE, ROWS_TO_SHOW_A_UNIT = 0.01, 10
WHOLE_DATE = r"20\d\d[-_.]\d\d?[-_.]\d\d?(?!\d)|(?<!\d)\d\d?[-_.]\d\d?[-_.]20\d\d"


def is_export(sheet: Sheet) -> bool:
    """A name, and some column that only FanGraphs has under that header."""
    return bool((sheet.has("Name") and sheet.has("MLBAMID", "IDfg", "PlayerId", "WAR", "IP")) or sheet.has("xMLBAMID"))


def why_unusable(sheet: Sheet) -> str | None:
    """Other FanGraphs pages export the same headers."""
    parts = typed(sheet.select(["G", "GS", "IP"]), dict.fromkeys(["G", "GS", "IP"], FLOAT), sheet.label) % 1
    # Real innings come in thirds, whether written .1 and .2 or .3 and .7.
    odd_innings = (10 * parts["IP"]).round().isin([4, 5, 6, 8, 9])
    if sheet.has(*PROJECTION_MARKS) or (parts[["G", "GS"]] > 0).any(axis=None) or odd_innings.mean() > 0.1:
        return "holds projections, and not results. Export the season from FanGraphs' pitching leaders"
    if sheet.has(*BATTING_MARKS) and not sheet.has("IP"):
        return "holds batters' lines. Export the season from FanGraphs' pitching leaders"
    return None


def read_export(sheet: Sheet) -> pd.DataFrame:
    """A column for each of `NAMES`, `SPEEDS` and `MIXES`, the last holding that family's entropy."""
    rows = typed(sheet.select(TYPES, NAMES), TYPES, sheet.label).rename(columns={"player": "name"})
    if (nameless := rows["name"].isna()).any():
        raise StockyardError(f"{sheet.label}: data row {nameless.argmax() + 1} has no Name. Fill it in, or remove it.")
    counted = [name for name in ("games", "starts", "innings") if sheet.has(*NAMES[name])]
    if (partial := rows[counted].isna().any(axis=1) & rows[counted].notna().any(axis=1)).any():
        raise StockyardError(f"{sheet.label}: data row {partial.argmax() + 1} lacks G, GS or IP. Fill it in.")
    rows["season"] = _seasons(rows["season"], sheet.label)
    for key in ("pitcher", "fangraphs_id"):
        if (twice := rows.duplicated(["season", key]) & rows[key].notna() & ~rows.duplicated()).any():
            raise StockyardError(
                f"{sheet.label} lists {rows['name'][twice].iloc[0]} twice in a season. "
                "Export it without splitting by team."
            )
    # A percentage that has lost its sign is far above 1.
    rates = {name: rows[name] / (100 if rows[name].median() > 1 else 1) for name in RATES}
    for name, rate in rates.items():
        if rate.count() >= ROWS_TO_SHOW_A_UNIT and rate.median() < LEAST_RATE:
            raise StockyardError(
                f"{sheet.label}: column {NAMES[name][0]} is a hundred times too small. Export it again."
            )
    rows["fangraphs_id"], rows["name"] = (
        rows["fangraphs_id"].str.removesuffix(".0"),
        rows["name"].str.split().str.join(" ").astype("str"),
    )
    rows = rows.drop_duplicates()
    rows["pitcher"] = rows["pitcher"].fillna(namesakes_apart(rows))
    mixes = {family: _entropy(sheet, rows, family) for family in MIXES}
    return rows.drop(columns=SHARES).assign(innings=true_innings(rows["innings"]), **rates, **mixes)


def _entropy(sheet: Sheet, rows: pd.DataFrame, family: str) -> pd.Series | float:
    """Bare SL%, CH% and KN% belong with CT% and CB% wherever those are there. Part of a mix says nothing."""
    shares, is_bis = rows[MIXES[family]], bool(sheet.has("CT%", "CB%", "SF%"))
    total = shares.sum(axis=1, min_count=1).median()
    is_whole = (total / 100 if total > 2 else total) >= MIN_SHARE_OF_PITCHES
    return entropy_bits(shares) if is_whole and family != ("mix" if is_bis else "mix (bis)") else float("nan")


def _seasons(listed: pd.Series, label: str) -> pd.Series:
    if listed.isna().all():
        return listed.fillna(_season_in_name(label) if len(listed) else 0).astype(int)
    if listed.isna().any() and listed.nunique() > 1:
        raise StockyardError(
            f"{label} has several seasons, and data row {listed.isna().argmax() + 1} has none. Fill it in."
        )
    return listed.fillna(listed.max()).astype(int)


def _season_in_name(label: str) -> int:
    """A sheet's name speaks before its workbook's. A whole date is the day of the download, and no season."""
    for name in reversed(re.sub(WHOLE_DATE, " ", label).split(", ")):
        if len(years := set(re.findall(r"(?<!\d)20\d\d(?!\d)", name))) == 1:
            return int(years.pop())
        if years:
            break
    raise StockyardError(f"{label} has no Season column. Put the one year in its name, as in lines_2024.csv.")
