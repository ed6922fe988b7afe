"""The identities that make an explanation an explanation."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.check_result import CheckResult
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.shap import EXPLAINED, UNIT_VALUES, UNITS

TOLERANCE = 1e-6
MIN_PLUS_R2 = 0.8
MIN_HELD_OUT_PITCHERS = 5
MAX_TYPICAL_RESIDUAL = 0.2

Tables = Mapping[Table, pd.DataFrame]


def _within_tolerance(gaps: Iterable[pd.Series]) -> CheckResult:
    worst = np.abs(np.concatenate(list(gaps))).max()
    return CheckResult(bool(worst <= TOLERANCE), f"the largest gap is {worst:.1e}")


def check_parts_add_up(tables: Tables) -> CheckResult:
    units = (tables[table] for table in UNITS.values())
    return _within_tolerance(rows["exact"] - rows.loc[:, "league":].sum(axis=1, skipna=False) for rows in units)


def check_outcomes_add_up(tables: Tables, model: str) -> CheckResult:
    values = tables[UNIT_VALUES]
    by_outcome = values[[f"{model}_rv_{outcome}" for outcome in OUTCOMES]].sum(axis=1, skipna=False)
    return _within_tolerance([values[f"{model}_plus"] - 100 - by_outcome])


def check_matches_grades(tables: Tables, pitch_type_grades: pd.DataFrame) -> CheckResult:
    published = pitch_type_grades.rename(columns={"pitch_type": "pt"})
    both = tables[UNIT_VALUES].merge(published, "outer", ["pitcher", "pt"], suffixes=("", "_published"))
    return _within_tolerance(both[f"{m}_plus"] - both[f"{m}_plus_published"] for m in (*EXPLAINED, "location"))


def check_residuals(tables: Tables, points_per_sd: float) -> CheckResult:
    large = (tables[UNIT_VALUES]["pitches"] >= MIN_UNIT_PITCHES).to_numpy()
    if not large.any():
        return CheckResult(True, f"no unit has {MIN_UNIT_PITCHES} pitches yet")
    typical = {m: tables[t].query("target == 'plus'")["residual"][large].abs().quantile(0.9) for m, t in UNITS.items()}
    detail = " and ".join(f"{points:.2f} points for {model.title()}+" for model, points in typical.items())
    return CheckResult(bool(max(typical.values()) <= MAX_TYPICAL_RESIDUAL * points_per_sd), f"90% are within {detail}")


def check_fidelity(fidelity: list[dict[str, Any]]) -> CheckResult:
    measured = [row for row in fidelity if row["target"] == "plus" and row["heldout_pitchers"] >= MIN_HELD_OUT_PITCHERS]
    if not measured:
        return CheckResult(True, "too few pitchers to hold any out")
    worst = min(measured, key=lambda row: row["r2_heldout_pitchers"])
    r2 = worst["r2_heldout_pitchers"]
    return CheckResult(r2 >= MIN_PLUS_R2, f"the lowest R² is {r2:.3f} ({worst['model']}, {worst['group_model']})")
