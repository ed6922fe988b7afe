"""Each game's pitches summed up by pitcher and pitch type."""

import pandas as pd

from stockyard_assets.features.stored import read_for
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, Scale, scale_of
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.daily import GRADE_MEANS, MEANS, OUTINGS, RESULT_MEANS, SHAPE_MEANS
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_assets.store.tables.grades import PITCH_GRADES, PLUS_SCALE_CONSTANTS

FACTS = ["season", "game_date", "game_type", "team", "park", "primary_fastball"]


def build_outings(store: Store, season: int) -> pd.DataFrame:
    pitches = store.read(PITCH_FEATURES, season, ["pitch_id", *OUTINGS.key, *FACTS, *SHAPE_MEANS])
    for table, columns in ((PITCH_GRADES, GRADE_MEANS), (RUN_VALUE_TARGETS, RESULT_MEANS)):
        pitches = pitches.join(read_for(pitches, store, table, season, columns))
    return summarise_outings(pitches, scale_of(store.read(PLUS_SCALE_CONSTANTS, season), PITCH_TYPE_LEVEL, "stuff"))


def summarise_outings(pitches: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    groups = pitches.groupby(list(OUTINGS.key))
    outings = groups[FACTS].first().join(groups[MEANS].mean()).assign(pitches=groups.size())
    return outings.assign(stuff_plus=scale.plus(outings["stuff_rv"])).reset_index()
