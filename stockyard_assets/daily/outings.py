"""Each game's pitches summed up by pitcher and pitch type."""

import pandas as pd

from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, Scale, scale_of
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import GRADE_MEANS, MEANS, OUTINGS, RESULT_MEANS, SHAPE_MEANS
from stockyard_assets.store.tables.grades import PITCH_GRADES, PLUS_SCALE_CONSTANTS
from stockyard_assets.store.tables.pitches import PITCH_FEATURES, RUN_VALUE_TARGETS

FACTS = ["season", "game_date", "game_type", "team", "park", "primary_fastball"]


def build_outings(store: Store, season: int) -> pd.DataFrame:
    pitches = pd.concat(
        [
            store.read(PITCH_FEATURES, season, [*OUTINGS.key, *FACTS, *SHAPE_MEANS]),
            store.read(PITCH_GRADES, season, GRADE_MEANS),
            store.read(RUN_VALUE_TARGETS, season, RESULT_MEANS),
        ],
        axis=1,
    )
    return summarise_outings(pitches, scale_of(store.read(PLUS_SCALE_CONSTANTS, season), PITCH_TYPE_LEVEL, "stuff"))


def summarise_outings(pitches: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    groups = pitches.groupby(list(OUTINGS.key))
    outings = groups[FACTS].first().join(groups[MEANS].mean()).assign(pitches=groups.size())
    return outings.assign(stuff_plus=scale.plus(outings["stuff_rv"])).reset_index()
