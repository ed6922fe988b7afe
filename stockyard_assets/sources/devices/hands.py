"""The pitcher's hand, from his release where the file lacks it or has it wrong."""

import numpy as np
import pandas as pd

from stockyard_assets.sources.contradictions import WRONG_SIDE_FT

# A foot of release to one side counts as much as this much break of his hardest pitches.
INCHES_A_FOOT = 8.0
NEAR_HARDEST_MPH = 4.0


def hands(rows: pd.DataFrame) -> pd.Series:
    """L or R for each row. A hand that is listed stands unless release and break are both clearly against it."""
    outing = [rows["sheet"], rows["source_game_id"], rows["pitcher_name"].fillna(""), rows["hand"].fillna("")]
    hardest = rows["speed_mph"] > rows["speed_mph"].groupby(outing).transform("max") - NEAR_HARDEST_MPH
    side = rows["release_x_ft"].groupby(outing).transform("median")
    run = rows["horizontal_break_in"].where(hardest).groupby(outing).transform("median").fillna(0)
    # A switch pitcher changes hands within an outing.
    side = side.mask((rows["hand"] == "S") & (rows["release_x_ft"].abs() > WRONG_SIDE_FT), rows["release_x_ft"])
    leftward = side + run.mask(rows["hand"] == "S", 0) / INCHES_A_FOOT
    seen = pd.Series(np.where(leftward > 0, "L", "R"), rows.index, dtype="str")
    listed = rows["hand"].isin(["L", "R"])
    wrong = listed & (rows["hand"] != seen) & (side * run > 0) & (leftward.abs() > 1.5 * WRONG_SIDE_FT)
    # With no flight to vouch for the signs, a file that contradicts everyone is mirrored, and is refused later.
    counts = pd.DataFrame({"wrong": wrong, "known": listed & side.notna(), "flights": rows["ax_ft_s2"].notna()})
    counts = counts.groupby(rows["sheet"]).transform("sum")
    wrong &= (counts["flights"] > 0) | (counts["wrong"] <= 0.9 * counts["known"])
    return rows["hand"].where(listed & ~wrong, seen)
