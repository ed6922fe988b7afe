"""Each game's pitches summed up by pitcher and pitch type."""

import pandas as pd

from stockyard_assets.features.stored import read_for
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, Scale, scale_of
from stockyard_assets.pitches.eligibility import BOUNDS
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import ESTIMATED_MEANS, GRADE_MEANS, MEANS, OUTINGS, RESULT_MEANS, SHAPE_MEANS
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import PITCH_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.pitches import PITCHES

FACTS = ["season", "game_date", "game_type", "team", "park", "primary_fastball"]


def build_outings(store: Store, season: int) -> pd.DataFrame:
    pitches = store.read(PITCH_FEATURES, season, ["pitch_id", *OUTINGS.key, *FACTS, *SHAPE_MEANS, "same_hand"])
    for table, columns in ((PITCH_GRADES, GRADE_MEANS), (RUN_VALUE_TARGETS, RESULT_MEANS)):
        pitches = pitches.join(read_for(pitches, store, table, season, columns))
    pitches = pitches.assign(**unmeasured(read_for(pitches, store, PITCHES, season, list(ESTIMATED_MEANS))))
    return summarise_outings(pitches, scale_of(store.read(PLUS_SCALE_CONSTANTS, season), PITCH_TYPE_LEVEL, "stuff"))


def unmeasured(tracked: pd.DataFrame) -> dict[str, pd.Series]:
    """Each mark of `ESTIMATED_MEANS`, for rows of `pitches`. Their features have the gaps filled in."""
    return {mark: ~tracked[name].between(*BOUNDS[name]) for name, mark in ESTIMATED_MEANS.items()}


def summarise_outings(pitches: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    same, marks = pitches["same_hand"] == 1, list(ESTIMATED_MEANS.values())
    groups = pitches.assign(
        same=pitches["stuff_rv"].where(same), opposite=pitches["stuff_rv"].mask(same), **pitches.reindex(columns=marks)
    ).groupby(list(OUTINGS.key))
    outings = groups[FACTS].first().join(groups[MEANS].mean()).assign(pitches=groups.size())
    return outings.assign(
        stuff_plus=scale.plus(outings["stuff_rv"]),
        same_side_share=groups["same_hand"].mean().astype(float),
        platoon_gap=scale.points_per_run * (groups["same"].mean() - groups["opposite"].mean()),
        **(groups[marks].mean() > 0.5),
    ).reset_index()
