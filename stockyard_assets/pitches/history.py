"""A file's pitches among the stored ones that bear on them."""

import numpy as np
import pandas as pd

from stockyard_assets.pitches.eligibility import GRADED, lacks_fastball
from stockyard_assets.pitches.table import in_league
from stockyard_assets.sources.merging import merge_pitches
from stockyard_assets.sources.savant.adapter import SAVANT
from stockyard_assets.sources.to_grade import KEPT_IF_BLANK
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.pitches import PITCHES

COLUMNS = [name for name in PITCHES.names if name != "status"]


def with_history(pitches: pd.DataFrame, store: Store) -> pd.DataFrame:
    """One season's pitches, with the stored ones of the same pitchers and batters in the same league.

    A pitcher who still has no fastball gets those of his latest earlier season.
    """
    season, known = (
        int(pitches["season"].iloc[0]),
        pitches[in_league(pitches, Settings.load(store).league) | _is_teamless(pitches)],
    )
    if known.empty:
        return pitches
    related = [
        [(name, "in", known[name].dropna().astype(int).unique().tolist() or [0])] for name in ("pitcher", "batter")
    ]
    together = merge_pitches([store.read(PITCHES, season, COLUMNS, related), pitches[COLUMNS]], KEPT_IF_BLANK)
    lacking = together["pitcher"][
        lacks_fastball(together, np.ones(len(together), bool)) & together["pitcher"].isin(known["pitcher"])
    ]
    if lacking.empty:
        return together
    fastballs = [
        ("pitcher", "in", lacking.unique().tolist()),
        ("pitch_type", "in", ["FF", "SI"]),
        ("status", "==", GRADED),
    ]
    earlier = store.read(PITCHES, [year for year in store.seasons(PITCHES) if year < season], COLUMNS, fastballs)
    latest = earlier[earlier["season"] == earlier.groupby("pitcher")["season"].transform("max")]
    # They tell only of his fastball, and not of where he throws now or of any batter's zone.
    return merge_pitches(
        [
            latest.assign(season=season, balls=np.nan, plate_x_ft=np.nan, zone_top_ft=np.nan, zone_bottom_ft=np.nan),
            together,
        ]
    )


def _is_teamless(pitches: pd.DataFrame) -> np.ndarray:
    """Savant's rows that were saved without their teams still have MLB's ids."""
    return ((pitches["source"] == SAVANT) & pitches["team"].isna()).to_numpy()
