"""How a pitcher locates over the season. Batters know it, and treat the same pitch differently for it."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import Groups, Prior, pooled_spread, shrunk_mean
from stockyard_assets.features.delivery import Columns

ZONE_RATE = Prior(0.515, pitches=200)
OFF_CENTRE = Prior(1.19, pitches=200)
SCATTER = Prior(1.18, pitches=200)


def describe_habits(pitches: pd.DataFrame, location: Columns, regular: np.ndarray) -> Columns:
    pitchers = Groups(pitches["pitcher"])
    counted, same_aim = pitchers.preferring(regular), Groups(pitchers.codes, pitches["pitch_type"], pitches["stand"])
    return {
        "zone_rate": shrunk_mean(np.heaviside(-location["outside_zone"], 0), pitchers, counted, ZONE_RATE),
        "mean_off_centre": shrunk_mean(location["off_centre"], pitchers, counted, OFF_CENTRE),
        "scatter": pooled_spread((location["zone_x"], location["zone_z"]), same_aim, pitchers, counted, SCATTER),
    }
