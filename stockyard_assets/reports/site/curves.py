"""The quality page's curves as coordinates. The page draws them itself, so that they suit a phone and a dark screen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.evaluation.noise import SAMPLE_SIZES

ACROSS, UP = (44, 324), (234, 42)
LABELLED_SIZES = (1, 3, 10, 25, 100, 400)


@dataclass(frozen=True)
class Curves:
    season: int | None
    lines: list[dict[str, str]]
    sizes: dict[int, float]
    levels: dict[float, float]


def curves_of(quality: pd.DataFrame, metric: str) -> Curves:
    """Of the season that has the most data."""
    rows = quality[quality["metric"] == metric]
    if rows.empty:
        return Curves(None, [], {}, {})
    season = rows.groupby("season")["n"].sum().idxmax()
    rows = rows[rows["season"] == season].astype({"slice": int}).sort_values("slice")
    fifths = np.arange(min(0, np.floor(5 * rows["value"].min())), max(1, np.ceil(5 * rows["value"].max())) + 1)

    def x(pitches: int) -> float:
        return round(float(np.interp(np.log(pitches), np.log([SAMPLE_SIZES[0], SAMPLE_SIZES[-1]]), ACROSS)), 1)

    def y(r: float) -> float:
        return round(float(np.interp(5 * r, fifths[[0, -1]], UP)), 1)

    lines = [
        {
            "grade": grade,
            "label": label,
            "points": " ".join(f"{x(row.slice)},{y(row.value)}" for row in rows[rows["grade"] == grade].itertuples()),
        }
        for grade, label in (GRADE_LABELS | {"results": "Actual runs"}).items()
        if grade in set(rows["grade"])
    ]
    levels = {int(fifth) / 5: y(fifth / 5) for fifth in fifths}
    return Curves(season, lines, {size: x(size) for size in LABELLED_SIZES}, levels)
