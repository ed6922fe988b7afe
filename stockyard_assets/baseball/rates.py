"""Small formulas of the box score."""

from typing import Any

import numpy as np
import pandas as pd

# MLB's usual levels, which stand in where a folder has too few games to give its own.
TYPICAL_ERA, BATTERS_AN_INNING, PITCHES_AN_INNING = 4.15, 4.25, 16.5
EARNED_SHARE_OF_RUNS = 0.92


def era(runs: Any, outs: Any) -> Any:
    """Pitches do not say which runs were earned, so the usual share of them is counted."""
    return 27 * EARNED_SHARE_OF_RUNS * runs / outs


def entropy_bits(shares: pd.DataFrame) -> pd.Series:
    """Of each row's mix of pitches. The shares need not sum to 1."""
    shares = shares.div(shares.sum(axis=1), axis=0)
    return (-shares * np.log2(shares.where(shares > 0))).sum(axis=1, min_count=1).abs()


def true_innings(listed: pd.Series) -> pd.Series:
    """77.1 is 77⅓. Decimals, such as 77.33 or 77.7, are taken as they are meant."""
    tenths = (listed % 1 * 10).round(3)
    return (listed // 1 + tenths / 3).where(tenths.isin([1, 2]), listed)


def season_age(born: pd.Series, season: int) -> pd.Series:
    """Baseball counts a player's age on 30 June."""
    return season - born.dt.year - (born.dt.month > 6)
