"""The rules of promotion. Each returns whether the candidate passed, why, and the comparisons behind that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.evaluation.bootstrap import Estimate, mean_of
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
# How many times each recipe is fitted. benchmarks/gate.py measures the false passes and the power that follow.
SEEDS = 3
CONFIDENCE = 0.95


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


@dataclass(frozen=True)
class MeasureChange:
    before: float
    after: float
    low: float
    high: float

    @classmethod
    def between(cls, before: Sequence[Estimate], after: Sequence[Estimate]) -> "MeasureChange":
        """From a measure under each seed. The 90% interval allows for the luck of both the pitchers and the fits."""
        old, new, seeds = mean_of(before), mean_of(after), len(before)
        of_pitchers, of_fits, degrees_of_freedom = np.var((new - old).draws), 0.0, np.inf
        if seeds > 1 and (of_fits := sum(np.var([e.value for e in side], ddof=1) for side in (before, after)) / seeds):
            # Satterthwaite's approximation. Only the second variance is estimated from few draws.
            degrees_of_freedom = 2 * (seeds - 1) * ((of_pitchers + of_fits) / of_fits) ** 2
        margin = float(stdtrit(degrees_of_freedom, CONFIDENCE) * np.sqrt(of_pitchers + of_fits))
        return cls(old.value, new.value, new.value - old.value - margin, new.value - old.value + margin)


def rule_on_challenge(champion_units: Sequence[pd.DataFrame], challenger_units: Sequence[pd.DataFrame]) -> GateResult:
    """Each recipe's units under each seed, all from the same held-out pitches."""
    changed = [g for g in GATED if not np.array_equal(champion_units[0][f"{g}_rv"], challenger_units[0][f"{g}_rv"])]
    if not changed:
        return GateResult(False, ["It changes no grade."])
    before, after = ([gate_measures(units) for units in side] for side in (champion_units, challenger_units))

    def change_in(keys: Sequence[tuple[str, str]]) -> MeasureChange:
        return MeasureChange.between(
            *([mean_of([fit[key] for key in keys]) for fit in side] for side in (before, after))
        )

    comparisons = []
    for metric, grade in (key for key in after[0] if key[1] in changed):
        change = change_in([(metric, grade)])
        worse = change.low > 0 if metric == "log_loss" else change.high < 0
        comparisons.append(Comparison(measure=measure_label(metric, grade), worse=worse, **vars(change)))
    gain = change_in([(metric, grade) for metric in PRIMARY for grade in changed])
    summary = (
        f"The mean primary correlation of {', '.join(GRADE_LABELS[grade] for grade in changed)} "
        f"{'rose' if gain.after > gain.before else 'fell'} by {abs(gain.after - gain.before):.4f} "
        f"(90% interval {gain.low:+.4f} to {gain.high:+.4f}, over {len(before)} seeds)"
        f"{', which is within noise' if gain.low <= 0 <= gain.high else ''}."
    )
    faults = _worse_beyond_noise(comparisons)
    return GateResult(gain.low > 0 and not faults, [summary, *faults], comparisons)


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
