"""A pitcher's history condensed into a few smooth predictors, since there are only hundreds of rows a season."""

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import or_else
from stockyard_assets.store.tables.projections import YEARS_OF_HISTORY

LAGS = range(1, YEARS_OF_HISTORY + 1)
RECENCY = np.array([1.0, 0.6, 0.35])
# Innings of league-average pitching added to each rate: the noisier the rate, the more.
BALLAST_INNINGS = {"strikeout_rate": 30, "walk_rate": 60, "whiff_rate": 20, "fip": 90, "xfip": 50}
TYPICAL_AGE = 29
# League averages, from which a line's unknown innings or WAR is estimated as an input.
INNINGS_A_START, WAR_AN_INNING, RUNS_A_WIN = 5.2, 0.01, 9.5


def predictors(rows: pd.DataFrame) -> pd.DataFrame:
    def history(name: str) -> np.ndarray:
        return rows[[f"{name}_{lag}" for lag in LAGS]].to_numpy(float)

    def workload(name: str, estimate: np.ndarray | float = np.nan) -> np.ndarray:
        # A season that we lack is not a season of nothing: the nearest known one stands in.
        return pd.DataFrame(or_else(history(name), estimate)).ffill(axis=1).bfill(axis=1).to_numpy()

    def shrunk(name: str) -> np.ndarray:
        weights = np.nan_to_num(history("sample_innings")) * RECENCY * ~np.isnan(history(name))
        values = np.nan_to_num(history(name)).clip(-8, 8)
        return (weights * values).sum(axis=1) / (weights.sum(axis=1) + BALLAST_INNINGS[name])

    starts, games = workload("starts"), workload("games")
    innings = workload("innings", history("games") + (INNINGS_A_START - 1) * history("starts"))
    wins_an_inning = WAR_AN_INNING - np.nan_to_num(history("fip")).clip(-3, 3) / 9 / RUNS_A_WIN
    war = workload("war", np.where(np.isnan(history("games")), np.nan, innings * wins_an_inning))
    speeds = pd.DataFrame(history("fastball_mph")).bfill(axis=1).fillna(0).clip(-8, 8).to_numpy()
    age = rows["age"].fillna(TYPICAL_AGE).to_numpy() - TYPICAL_AGE
    start_share = (starts @ RECENCY**3 + 0.1) / (games @ RECENCY**3 + 0.5)
    skill = {name: shrunk(name) for name in BALLAST_INNINGS} | {
        "speed": speeds[:, 0],
        "speed_change": (speeds[:, 0] - speeds[:, 1]).clip(-2, 2) * ~np.isnan(history("fastball_mph")[:, 1]),
        "age": age,
        "old": np.maximum(age - 3, 0),
    }
    # Skill is worth more the more he is likely to pitch.
    exposure = (0.5 * innings[:, 0] + 0.1 * innings[:, 1:].sum(axis=1) + 45 * start_share) / 100
    quality = -(skill["fip"] + skill["xfip"]) / 2
    return pd.DataFrame(
        {
            **{f"war_{lag}": war[:, lag - 1] for lag in LAGS},
            **{f"innings_{lag}": innings[:, lag - 1] for lag in LAGS},
            **skill,
            **{f"{name}_exposed": values * exposure for name, values in skill.items()},
            "quality_exposed_squared": np.maximum(quality, 0) ** 2 * exposure,
            "exposure": exposure,
            "start_share": start_share,
            "innings_a_start": start_share * innings[:, 0] / games[:, 0].clip(1),
            "leverage": (rows["leverage"].fillna(1).clip(0, 2.5).to_numpy() - 1) * (1 - start_share) * games[:, 0] / 60,
            "mix_entropy": rows["mix_entropy"].fillna(1.8).to_numpy() * start_share,
        },
        index=rows.index,
    )
