"""A file's pitches among the stored ones that bear on them."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.memory import release_memory
from stockyard_assets.pitches.eligibility import GRADED, lacks_fastball
from stockyard_assets.pitches.table import in_league
from stockyard_assets.sources.merging import merge_pitches
from stockyard_assets.sources.savant.adapter import SAVANT
from stockyard_assets.sources.to_grade import KEPT_IF_BLANK
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.pitches import PITCHES


def with_history(pitches: pd.DataFrame, store: Store) -> pd.DataFrame:
    """One season's pitches, with the stored ones of the same pitchers and games in the same league.

    A pitcher who still has no fastball gets those of his latest earlier season.
    """
    season, known, columns = int(pitches["season"].iloc[0]), _of_the_league(pitches, store), list(pitches.columns)
    if known.empty:
        return pitches
    related = [[(name, "in", known[name].unique().tolist())] for name in ("pitcher", "game_pk")]
    stored = store.read(PITCHES, season, columns, related)
    release_memory()
    together = merge_pitches([stored, pitches], KEPT_IF_BLANK)
    del stored
    release_memory()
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
    earlier = store.read(PITCHES, [year for year in store.seasons(PITCHES) if year < season], columns, fastballs)
    latest = earlier[earlier["season"] == earlier.groupby("pitcher")["season"].transform("max")]
    # They tell only of his fastball, and not of where he throws now or of any batter's zone.
    return merge_pitches(
        [
            latest.assign(season=season, balls=np.nan, plate_x_ft=np.nan, zone_top_ft=np.nan, zone_bottom_ft=np.nan),
            together,
        ]
    )


def other_stored_pitches(pitches: pd.DataFrame, store: Store, columns: list[str]) -> pd.DataFrame:
    """These columns of the season's other graded pitches to the same batters."""
    seasons = _of_the_league(pitches, store)["season"][:1].astype(int).tolist()
    batters = pitches["batter"].dropna().astype(int).unique().tolist() or [0]
    rows = store.read(PITCHES, seasons, ["pitch_id", *columns], [("status", "==", GRADED), ("batter", "in", batters)])
    return rows.loc[~rows["pitch_id"].isin(pitches["pitch_id"]), columns]


def _of_the_league(pitches: pd.DataFrame, store: Store) -> pd.DataFrame:
    # Savant's rows that were saved without their teams still have MLB's ids.
    is_teamless = (pitches["source"] == SAVANT) & pitches["team"].isna()
    return pitches.loc[in_league(pitches, Settings.load(store).league) | is_teamless, ["season", "pitcher", "game_pk"]]
