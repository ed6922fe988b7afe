"""A season of `reported_lines` from users' exports. Several tabs of one season combine."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd

from stockyard_assets.errors import StockyardError
from stockyard_assets.sources.fangraphs.export import MIXES, SPEEDS, read_export
from stockyard_assets.sources.fangraphs.ids import with_mlb_ids
from stockyard_assets.sources.local_files import LINES, SourceFile
from stockyard_assets.sources.merging import merge_lines
from stockyard_assets.sources.reader import open_input
from stockyard_assets.store.tables.lines import REPORTED_LINES

# Double plays and runners thrown out make some outs without a batter.
DOUBLE_PLAY_ALLOWANCE = 0.96


def load_lines(stored: pd.DataFrame, files: Sequence[SourceFile], season: int) -> tuple[pd.DataFrame, list[str]]:
    """One season with the files' lines merged in, and who was left out. `stored` holds every season, for its ids."""
    tabs = pd.concat([tab for file in files for tab in _read_file(file.location, file.signature)], ignore_index=True)
    known = pd.concat([stored, tabs[["pitcher", "name", "fangraphs_id"]]])
    older, newer = (with_mlb_ids(rows[rows["season"] == season], known) for rows in (stored, tabs))
    lines = merge_lines(older, as_lines(newer))
    if lines["war"].isna().all() or lines["innings"].isna().all():
        names = ", ".join(file.location.name for file in files if season in file.holds[LINES])
        raise StockyardError(
            f"{names} is a FanGraphs tab without G, GS, IP and WAR. Export the Dashboard tab of {season} too, "
            "and give --from both."
        )
    # A two-way player's row can come with no pitching in it, and one tab can list more pitchers than another.
    pitched = lines[["games", "starts", "innings"]].notna().all(axis=1)
    return lines[pitched], lines.loc[~pitched, "name"].tolist()


def as_lines(tabs: pd.DataFrame) -> pd.DataFrame:
    """Rows of `read_export`, with ids, as rows of `reported_lines`. A later tab wins in each column that it fills."""
    rows = tabs.groupby(["season", "pitcher"], as_index=False).last()
    # The Dashboard tab has rates per nine innings, and no K% or BB%.
    in_play = DOUBLE_PLAY_ALLOWANCE * (27 - rows["k/9"]).clip(0) / (1 - rows["babip"].clip(0, 0.8))
    batters_per_nine, batters = in_play + rows["k/9"] + rows["bb/9"] + rows["hr/9"], rows["tbf"].where(rows["tbf"] > 0)
    return rows.assign(
        strikeout_rate=rows["strikeout_rate"].fillna(rows["so"] / batters).fillna(rows["k/9"] / batters_per_nine),
        walk_rate=rows["walk_rate"].fillna(rows["bb"] / batters).fillna(rows["bb/9"] / batters_per_nine),
        fastball_mph=rows[SPEEDS].bfill(axis=1).iloc[:, 0],
        mix_entropy=rows[list(MIXES)].bfill(axis=1).iloc[:, 0],
        source="fangraphs",
    )[REPORTED_LINES.names]


@lru_cache(maxsize=64)
def _read_file(path: Path, signature: str | None) -> list[pd.DataFrame]:
    """Cached by `signature`, since every season reads all the files for their ids."""
    return [read_export(sheet) for sheet in open_input(path).lines]
