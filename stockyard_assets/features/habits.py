"""How a pitcher locates over the season. Batters know it, and treat the same pitch differently for it."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import Groups, Prior, pooled_spread, shrunk_mean
from stockyard_assets.features.delivery import Columns

ZONE_RATE = Prior(0.515, pitches=200)
OFF_CENTRE = Prior(1.19, pitches=200)
SCATTER, TYPE_SCATTER = Prior(1.18, pitches=200), Prior(1.18, pitches=100)
FASTBALL_HEIGHT = Prior(0.22, pitches=20)
# MLB's mean `zone_x` and `zone_z` in 2023, by pitch group, against the opposite hand and the same one.
USUAL_SPOTS, SPOT_PRIOR_PITCHES = (
    np.array([[(0.12, 0.28), (0.02, 0.12)], [(-0.14, -0.48), (0.58, -0.57)], [(0.49, -0.67), (-0.12, -0.77)]]),
    20,
)


def describe_habits(pitches: pd.DataFrame, location: Columns, regular: np.ndarray) -> Columns:
    pitchers = Groups(pitches["pitcher"])
    counted, same_aim = pitchers.preferring(regular), Groups(pitchers.codes, pitches["pitch_type"], pitches["stand"])
    spot = location["zone_x"], location["zone_z"]
    league = USUAL_SPOTS[location["group"], location["same_hand"].astype(int)].T
    usual_x, usual_z = (
        mean + shrunk_mean(values - mean, same_aim, counted, Prior(0, SPOT_PRIOR_PITCHES))
        for values, mean in zip(spot, league, strict=True)
    )
    return {
        "usual_zone_x": usual_x,
        "usual_zone_z": usual_z,
        "fastball_zone_z": shrunk_mean(spot[1], pitchers, counted & location["primary_fastball"], FASTBALL_HEIGHT),
        "type_scatter": pooled_spread(
            spot, same_aim, Groups(pitchers.codes, pitches["pitch_type"]), counted, TYPE_SCATTER
        ),
        "zone_rate": shrunk_mean(np.heaviside(-location["outside_zone"], 0), pitchers, counted, ZONE_RATE),
        "mean_off_centre": shrunk_mean(location["off_centre"], pitchers, counted, OFF_CENTRE),
        "scatter": pooled_spread(spot, same_aim, pitchers, counted, SCATTER),
    }
