"""A metric export has the same headers as any other, so only the sizes of its numbers tell."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY
from stockyard_assets.errors import StockyardError

FEET_A_METRE, CM_AN_INCH, KMH_A_MPH, MPH_A_METRE_A_SECOND = 3.28084, 2.54, 1.609344, 2.23694
LENGTHS = ["release_x_ft", "release_height_ft", "plate_x_ft", "plate_z_ft", "hit_distance_ft", *VELOCITY, *ACCELERATION]
BREAKS, SPEEDS = ["horizontal_break_in", "induced_vertical_break_in"], ["speed_mph", "launch_speed"]
# Release distance and extension are over 3 in feet and under 2.6 in metres, so a median under this is in metres.
MOST_METRES = 2.8
# A softball is let go at the hip, close to the body, at speeds too high for m/s and too low for km/h.
HIP_FT, SOFTBALL_MPH = 3.3, (48, 78)


def in_feet_and_mph(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """The rows, and which were metric. Each outing is judged apart, since files get joined."""
    outings = [rows["sheet"], rows["source_game_id"], rows["pitcher_name"].fillna("")]

    def usual(values: pd.Series) -> pd.Series:
        return values.groupby(outings).transform("median")

    reach = usual(np.hypot(rows["release_x_ft"], rows["release_height_ft"]))
    hardest = rows["speed_mph"].groupby(outings[:2]).transform("max")
    underhand = ((reach < HIP_FT) & hardest.between(*SOFTBALL_MPH))[reach.notna()].groupby(rows["label"]).mean()
    for label in underhand.index[underhand > 0.5]:
        raise StockyardError(
            f"{label} looks like softball: its pitches are let go at the hip, at under {SOFTBALL_MPH[1]} mph. "
            "The models know only baseball."
        )
    metric = reach < MOST_METRES
    to_mph = np.where(hardest < SOFTBALL_MPH[0], MPH_A_METRE_A_SECOND, 1 / KMH_A_MPH)
    # Rapsodo can give extension in metres, under a header that says feet, in a file that is otherwise in feet.
    extension = rows["extension_ft"] * np.where(usual(rows["extension_ft"]) < MOST_METRES, FEET_A_METRE, 1)
    factors = (
        dict.fromkeys(LENGTHS, FEET_A_METRE) | dict.fromkeys(BREAKS, 1 / CM_AN_INCH) | dict.fromkeys(SPEEDS, to_mph)
    )
    converted = {name: rows[name] * np.where(metric, factor, 1) for name, factor in factors.items() if metric.any()}
    return rows.assign(**converted, extension_ft=extension), metric
