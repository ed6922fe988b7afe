"""Where each pitcher, and each of his pitches, stands among its kind."""

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES, ONLY_REGULAR
from stockyard_assets.compute.groups import mean_over_pitches
from stockyard_assets.grades.rollups import MODERATE_PITCHES
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import OUTINGS
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES, PITCHER_GRADES
from stockyard_assets.store.tables.lines import PITCHERS

SHAPE = ["speed_mph", "ride_in", "run_in", "spin_rpm"]
MIN_PEERS = 10


def arsenals(store: Store, season: int) -> pd.DataFrame:
    """One row a pitcher and pitch type, most used first."""
    keys = ["pitcher", "pitch_type"]
    outings = store.read(OUTINGS, season, [*keys, "pitches", *SHAPE], ONLY_REGULAR)
    rows = store.read(PITCH_TYPE_GRADES, season).join(mean_over_pitches(outings, keys, SHAPE), on=keys)
    rows = rows.merge(store.read(PITCHERS, season, ["pitcher", "role"]))
    rows["usage"] = rows["pitches"] / rows.groupby("pitcher")["pitches"].transform("sum")
    return _with_percentiles(rows, ["pitch_type", "role"]).sort_values(["pitcher", "pitches"], ascending=[True, False])


def ranked_pitchers(store: Store, season: int) -> pd.DataFrame:
    return _with_percentiles(store.read(PITCHERS, season).merge(store.read(PITCHER_GRADES, season)), ["role"])


def _with_percentiles(rows: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """Among those with 50 or more pitches; empty for the rest, and where there are under ten to compare."""
    peers = rows[rows["pitches"] >= MODERATE_PITCHES].groupby(within)
    size = peers["pitches"].transform("size")
    size = size.where(size >= MIN_PEERS)
    return rows.assign(
        **{f"{g}_percentile": (100 * (peers[f"{g}_plus"].rank() - 0.5) / size).clip(1, 99) for g in GRADES}
    )
