"""Each pitcher's pitch types in summary. Reach, new pitches and comparables are all judged on these."""

import numpy as np
import pandas as pd

from stockyard_assets.advice.reference import UNIT
from stockyard_assets.baseball.outcomes import SWINGING_STRIKE
from stockyard_assets.features.stored import read_for, read_regular_season
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.advice import MATCHUPS, PROFILE_MEANS
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCH_TYPE_GRADES


def describe_shapes(pitches: pd.DataFrame) -> pd.DataFrame:
    """The part of a profile that needs no batter, from rows of `pitch_features`. It is indexed by `UNIT`."""
    units = pitches.groupby(UNIT)
    rows = units[[*PROFILE_MEANS, "lefty", "primary_fastball", "group"]].mean().astype(float)
    rows["pitches"] = units.size()
    return rows.assign(
        usage=rows["pitches"] / rows.groupby(UNIT[:2])["pitches"].transform("sum"),
        hand=np.where(rows.pop("lefty") > 0.5, "L", "R"),
        primary_fastball=rows["primary_fastball"] > 0.5,
        group=rows["group"].round().astype(int),
    )


def build_profiles(store: Store, season: int) -> pd.DataFrame:
    """Rows of `pitch_profiles`."""
    features = [*UNIT, *PROFILE_MEANS, "lefty", "primary_fastball", "same_hand", "zone_x", "zone_z"]
    pitches = read_regular_season(store, season, features, ["outcome", "rv"])
    grades = read_for(pitches, store, PITCH_GRADES, season, ["stuff_rv", "pitching_rv"])
    pitches = pitches.assign(
        location_rv=grades["pitching_rv"] - grades["stuff_rv"],
        misses_a_swing=(pitches["outcome"] == SWINGING_STRIKE)
        .astype(float)
        .where(pitches["outcome"] >= SWINGING_STRIKE),
        actual_runs_per_100=100 * (pitches["rv"] - pitches["rv"].mean()),
    )
    rows = describe_shapes(pitches).join(pitches.groupby(UNIT)[["misses_a_swing", "actual_runs_per_100"]].mean())
    rows["swings"] = pitches.groupby(UNIT)["misses_a_swing"].count()
    for matchup in MATCHUPS:
        against = pitches.loc[pitches["same_hand"] == (matchup == "same"), [*UNIT, "zone_x", "zone_z", "location_rv"]]
        units = against.groupby(UNIT)
        thrown = units.size().reindex(rows.index, fill_value=0)
        rows[f"usage_{matchup}"] = thrown / thrown.groupby(UNIT[:2]).transform("sum")
        rows = rows.join(units.mean().add_suffix(f"_{matchup}"))
    return rows.reset_index().merge(
        store.read(PITCH_TYPE_GRADES, season, [*UNIT, "name", "stuff_plus", "pitching_plus"])
    )
