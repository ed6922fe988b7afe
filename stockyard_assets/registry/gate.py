"""The rules of promotion. Each returns whether the candidate passed, why, and the comparisons behind that."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.evaluation.bootstrap import mean_of
from stockyard_assets.evaluation.correlations import PRIMARY, gate_measures
from stockyard_assets.grades.rollups import Z_90
from stockyard_assets.registry.verdicts import Comparison, measure_label

# Well under what a sound model reaches on one season, and well over what a broken one does.
FLOORS = {
    ("r_pitcher", "pitching"): 0.20,
    ("r_pitch_type", "pitching"): 0.15,
    ("r_pitch_type", "stuff"): 0.05,
    ("r_pitch_type", "command"): 0.05,
}
# Location+ is Pitching minus Stuff, so its r rises whenever Stuff gets worse. Gating on it would block a better Stuff.
GATED = ("stuff", "command", "pitching")
# A refresh is compared across seasons, unpaired and on nine measures, so noise is given three standard errors.
REFRESH_STANDARD_ERRORS = 3.0
STANDARD_ERRORS_IN_INTERVAL = 2 * Z_90


@dataclass(frozen=True)
class GateResult:
    passed: bool
    reasons: list[str]
    comparisons: list[Comparison] = field(default_factory=list)


def rule_on_floors(measures: pd.DataFrame) -> GateResult:
    values = measures[measures["slice"] == ""].set_index(["metric", "grade"])["value"]
    faults = [
        f"{measure_label(*key)} is {values[key]:.3f}, under its floor of {floor}."
        for key, floor in FLOORS.items()
        if not values[key] >= floor
    ]
    faults += [
        f"{measure_label('log_loss', grade)} is no better than the count alone."
        for grade in ("command", "stuff", "pitching")
        if not values["log_loss", grade] < values["log_loss", "count_only"]
    ]
    cleared = f"It clears every floor, with Pitching+ r by pitcher of {values['r_pitcher', 'pitching']:.3f}."
    return GateResult(not faults, faults or [cleared])


def rule_on_challenge(champion_units: pd.DataFrame, challenger_units: pd.DataFrame) -> GateResult:
    """Both sets of units come from the same held-out pitches."""
    changed = [g for g in GATED if not np.array_equal(champion_units[f"{g}_rv"], challenger_units[f"{g}_rv"])]
    if not changed:
        return GateResult(False, ["It changes no grade."])
    before, after = gate_measures(champion_units), gate_measures(challenger_units)
    comparisons = []
    for metric, grade in (key for key in after if key[1] in changed):
        old, new = before[metric, grade], after[metric, grade]
        low, high = (new - old).interval()
        worse = low > 0 if metric == "log_loss" else high < 0
        label = measure_label(metric, grade)
        comparisons.append(
            Comparison(measure=label, before=old.value, after=new.value, low=low, high=high, worse=worse)
        )
    gain = mean_of([after[metric, grade] - before[metric, grade] for metric in PRIMARY for grade in changed])
    low, high = gain.interval()
    summary = (
        f"The mean primary correlation of {', '.join(GRADE_LABELS[grade] for grade in changed)} "
        f"{'rose' if gain.value > 0 else 'fell'} by {abs(gain.value):.4f} (90% interval {low:+.4f} to {high:+.4f})."
    )
    faults = _worse_beyond_noise(comparisons)
    return GateResult(gain.value > 0 and not faults, [summary, *faults], comparisons)


def rule_on_refresh(champion_measures: pd.DataFrame, measures: pd.DataFrame) -> GateResult:
    """The same recipe on new data: above the floors, and within noise of what the champion scored when it passed."""
    pairs = champion_measures.merge(measures, on=["metric", "grade", "slice"], suffixes=("_before", ""))
    comparisons = []
    for row in pairs[pairs["metric"].isin([*PRIMARY, "r_fip"]) & pairs["grade"].isin(GATED)].to_dict("records"):
        error = np.hypot(row["high"] - row["low"], row["high_before"] - row["low_before"]) / STANDARD_ERRORS_IN_INTERVAL
        change, noise = row["value"] - row["value_before"], REFRESH_STANDARD_ERRORS * error
        comparisons.append(
            Comparison(
                measure=measure_label(row["metric"], row["grade"]),
                before=row["value_before"],
                after=row["value"],
                low=change - noise,
                high=change + noise,
                worse=bool(change + noise < 0),
            )
        )
    floors, faults = rule_on_floors(measures), _worse_beyond_noise(comparisons)
    reasons = [*floors.reasons, *(faults or ["No correlation fell beyond noise."])]
    return GateResult(floors.passed and not faults, reasons, comparisons)


def _worse_beyond_noise(comparisons: list[Comparison]) -> list[str]:
    worse = [comparison.measure for comparison in comparisons if comparison.worse]
    return [f"Worse beyond noise: {'; '.join(worse)}."] if worse else []
