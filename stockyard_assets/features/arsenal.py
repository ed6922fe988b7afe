"""Each pitch against the rest of its pitcher's arsenal."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import PITCH_GROUPS, PITCH_TYPES
from stockyard_assets.compute.groups import Groups, Prior, lookup, pooled_spread
from stockyard_assets.features.delivery import Columns
from stockyard_assets.features.shape import SHAPE_UNITS

GROUP_OF = {code: PITCH_GROUPS.index(group) for code, (_, group) in PITCH_TYPES.items()}
TYPE_NUMBER = {code: number for number, code in enumerate(PITCH_TYPES)}
# A cutter is the primary fastball only when he throws it clearly more than his four-seamer or sinker.
FASTBALL_VOTES = {"FF": 1.0, "SI": 1.0, "FC": 0.6}
# A game's fastball counts as much as the season's once he has thrown this many.
GAME_PRIOR_PITCHES = 5
SHAPE_SPREAD_PRIOR = Prior(2.8, pitches=30)


def describe_arsenal(pitches: pd.DataFrame, delivery: Columns, regular: np.ndarray) -> Columns:
    """Spring and postseason pitches are compared with the regular season, and never alter it."""
    pitchers = Groups(pitches["pitcher"], delivery["lefty"])
    type_number = lookup(pitches["pitch_type"], TYPE_NUMBER, -1)
    types, outings = Groups(pitchers.codes, type_number), Groups(pitchers.codes, pitches["game_pk"])
    counted = pitchers.preferring(regular)
    primary = _is_primary_fastball(pitches, delivery["speed_mph"], pitchers, types, type_number, counted)
    group = lookup(pitches["pitch_type"], GROUP_OF, -1)
    columns = {
        "primary_fastball": primary,
        "group": np.where(primary & (type_number == TYPE_NUMBER["FC"]), GROUP_OF["FF"], group),
    }
    thrown_today = outings.total(primary)
    for quantity, unit in SHAPE_UNITS.items():
        values = delivery[f"{quantity}_{unit}"]
        season = pitchers.mean(values, primary & counted)
        game = (outings.total(values * primary) + GAME_PRIOR_PITCHES * season) / (thrown_today + GAME_PRIOR_PITCHES)
        columns[f"fastball_{quantity}_{unit}"] = game
        columns[f"{quantity}_gap_{unit}"] = values - game
    columns["shape_spread_in"] = pooled_spread(
        (delivery["ride_in"], delivery["run_in"]),
        Groups(outings.codes, type_number),
        types,
        counted,
        SHAPE_SPREAD_PRIOR,
    )
    return columns


def _is_primary_fastball(
    pitches: pd.DataFrame,
    speed: np.ndarray,
    pitchers: Groups,
    types: Groups,
    type_number: np.ndarray,
    counted: np.ndarray,
) -> np.ndarray:
    """His most used fastball or, when he throws none, his hardest pitch."""
    votes = types.total(counted) * lookup(pitches["pitch_type"], FASTBALL_VOTES, 0.0)
    rank = 1000 * votes + np.nan_to_num(types.mean(speed, counted)) - 1e-6 * type_number
    best = np.full(pitchers.codes.max() + 1, -np.inf)
    np.maximum.at(best, pitchers.codes, rank)
    return rank == best[pitchers.codes]
