"""The measures that decide: seasonal correlations first, then FIP and log loss. Per-pitch R² only informs."""

from typing import Any

import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADES
from stockyard_assets.evaluation.bootstrap import Estimate, Resampler, mean_of
from stockyard_assets.evaluation.scoring import by_pitcher
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.store.tables.evaluation import LOSS_NAMES

PRIMARY = ("r_pitcher", "r_pitch_type")
MIN_PITCHES_ACROSS_SEASONS = 300

Measures = dict[tuple[str, str], Estimate]
"""By metric and grade."""


def gate_measures(units: pd.DataFrame) -> Measures:
    resampler = Resampler(units["pitcher"])
    pitchers, pitch_types = (rows[rows["pitches"] >= MIN_UNIT_PITCHES] for rows in (by_pitcher(units), units))
    against = {"r_pitcher": (pitchers, "rv"), "r_pitch_type": (pitch_types, "rv"), "r_fip": (pitchers, "fip")}
    correlations = {
        (metric, grade): resampler.correlation(rows, f"{grade}_rv", result)
        for metric, (rows, result) in against.items()
        for grade in GRADES
    }
    return correlations | {("log_loss", name.removesuffix("_loss")): resampler.mean(units, name) for name in LOSS_NAMES}


def across_seasons(units: pd.DataFrame, next_units: pd.DataFrame) -> Measures:
    """Next season's results (the mean r over run value, FIP and K-BB%), and the grade's own stability."""
    now, later = (rows[rows["pitches"] >= MIN_PITCHES_ACROSS_SEASONS] for rows in map(by_pitcher, (units, next_units)))
    pairs = now.merge(later.assign(k_bb=-later["k_bb"]), on="pitcher", suffixes=("", "_next"))
    resampler, measures = Resampler(pairs["pitcher"]), {}
    for grade in GRADES:
        results = [resampler.correlation(pairs, f"{grade}_rv", f"{name}_next") for name in ("rv", "fip", "k_bb")]
        measures["r_next_season", grade] = mean_of(results)
        measures["r_year_to_year", grade] = resampler.correlation(pairs, f"{grade}_rv", f"{grade}_rv_next")
    return measures


def record(metric: str, grade: str, slice: object, measured: Estimate | float, n: int = 0) -> dict[str, Any]:
    """A row of `season_accuracy`, less its season."""
    row = {"metric": metric, "grade": grade, "slice": str(slice)}
    if not isinstance(measured, Estimate):
        return row | {"value": float(measured), "low": float("nan"), "high": float("nan"), "n": n}
    low, high = measured.interval()
    return row | {"value": measured.value, "low": low, "high": high, "n": measured.n}


def records(measures: Measures) -> list[dict[str, Any]]:
    return [record(metric, grade, "", estimate) for (metric, grade), estimate in measures.items()]
