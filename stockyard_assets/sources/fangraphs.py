"""Season lines from a file that the user exported from FanGraphs."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.files.cells import typed
from stockyard_assets.sources.files.sheets import read_sheet
from stockyard_assets.sources.local_files import SourceFile
from stockyard_assets.store.schema import FLOAT, INT, TEXT
from stockyard_assets.store.tables.lines import REPORTED_LINES

RENAMED = {
    **{"mlbamid": "pitcher", "g": "games", "gs": "starts", "sv": "saves", "gmli": "leverage"},
    **{"k%": "strikeout_rate", "bb%": "walk_rate", "swstr%": "whiff_rate"},
}
MIX = [f"{code}%" for code in ("fa", "ft", "fc", "fs", "fo", "si", "sl", "cu", "kc", "ep", "ch", "sc", "kn")]
SPEEDS = ["vfa", "vfa_(pi)", "vsi", "vfc"]
NUMBERS = [*RENAMED, *MIX, *SPEEDS, "age", "ip", "war", "era", "fip", "xfip", "k/9", "bb/9", "hr/9", "babip"]
TYPES = dict.fromkeys(NUMBERS, FLOAT) | {"season": INT, "mlbamid": INT, "name": TEXT, "playerid": TEXT}
NEEDED = ("MLBAMID", "Name", "G", "GS", "IP", "WAR")


def read_export(sheet: pa.Table, file_name: str) -> pd.DataFrame:
    """Lines with FanGraphs' `playerid` beside them, since some rows have no MLB id."""
    if missing := [name for name in NEEDED if name.lower() not in sheet.column_names]:
        raise StockyardError(f"{file_name} has no column {', '.join(missing)}. Add it to the FanGraphs export.")
    rows = typed(sheet, TYPES, file_name).rename(columns=RENAMED)
    # A line dropped for one empty cell would later pass for a pitcher who earned nothing.
    gaps = rows[["games", "starts", "ip", "war"]].isna()
    if (partial := gaps.any(axis=1) & ~gaps.all(axis=1)).any():
        raise StockyardError(f"{file_name}: data row {partial.argmax() + 1} lacks G, GS, IP or WAR. Fill it in.")
    if rows["season"].isna().any():
        rows["season"] = season_in_name(file_name)
    if rows.dropna(subset="pitcher").duplicated(["season", "pitcher"]).any():
        raise StockyardError(f"{file_name} lists a pitcher twice in a season. Export it without splitting by team.")
    # Batters per nine innings, for the dashboard export, which has no K% or BB%.
    batters = 0.96 * (27 - rows["k/9"]).clip(0) / (1 - rows["babip"].clip(0, 0.8)) + rows["k/9"] + rows["bb/9"]
    batters += rows["hr/9"]
    mix = rows[MIX].div(rows[MIX].sum(axis=1), axis=0)
    rows = rows.assign(
        innings=true_innings(rows["ip"]),
        strikeout_rate=rows["strikeout_rate"].fillna(rows["k/9"] / batters),
        walk_rate=rows["walk_rate"].fillna(rows["bb/9"] / batters),
        fastball_mph=rows[SPEEDS].bfill(axis=1).iloc[:, 0],
        mix_entropy=entropy_bits(mix),
        source="fangraphs",
        fangraphs_id=rows["playerid"],
    )
    return rows[[*REPORTED_LINES.names, "playerid"]]


def load_lines(stored: pd.DataFrame, files: Sequence[SourceFile], season: int) -> pd.DataFrame:
    """The stored season with the files' lines merged in."""
    lines = _with_mlb_ids(pd.concat([_read_file(file.location, file.signature) for file in files], ignore_index=True))
    return merge_lines(stored, lines[lines["season"] == season])


def merge_lines(stored: pd.DataFrame, newer: pd.DataFrame) -> pd.DataFrame:
    """A later line wins in each column that it fills."""
    merged = pd.concat([stored, newer]).groupby(["season", "pitcher"], as_index=False).last()
    # Two-way players' rows can come with no pitching in them.
    return merged.dropna(subset=["games", "innings", "war"])


@lru_cache(maxsize=32)
def _read_file(path: Path, signature: str | None) -> pd.DataFrame:
    """Cached by `signature`, since every season reads all the files for their ids."""
    return read_export(read_sheet(path, TYPES), path.name)


def _with_mlb_ids(lines: pd.DataFrame) -> pd.DataFrame:
    """Borrow a missing MLB id from the same player's other seasons. A row with none cannot be keyed."""
    known = lines.groupby("playerid")["pitcher"].transform("first")
    lines = lines.assign(pitcher=lines["pitcher"].fillna(known)).dropna(subset="pitcher")
    return lines.astype({"pitcher": int, "season": int})[REPORTED_LINES.names]


def true_innings(listed: pd.Series) -> pd.Series:
    """77.1 is 77⅓, unless the column is already in decimals."""
    tenths = (listed % 1 * 10).round(3)
    return listed // 1 + tenths / 3 if tenths.dropna().isin([0, 1, 2]).all() else listed


def entropy_bits(shares: pd.DataFrame) -> pd.Series:
    return (-shares * np.log2(shares.where(shares > 0))).sum(axis=1, min_count=1).abs()


def season_in_name(file_name: str) -> int:
    years = set(re.findall(r"(?<!\d)20\d\d(?!\d)", file_name))
    if len(years) != 1:
        raise StockyardError(f"{file_name} has no Season column. Put the one year in its name, as in lines_2024.csv.")
    return int(years.pop())
