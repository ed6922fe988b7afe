"""Gates on grades: the probabilities are probabilities, they match what happened, and the league is 100."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import OUTCOMES
from stockyard_assets.check_result import CheckResult
from stockyard_assets.grades.recalibration import Recalibration
from stockyard_assets.grades.scale import has_own_mean
from stockyard_assets.models.stages import STAGES
from stockyard_assets.pitches.eligibility import is_regular
from stockyard_assets.store.tables.grades import PLUS_NAMES, PROBABILITY_SETS, probability_columns

SUM_TOLERANCE = 1e-4
BINS = 10
MAX_CALIBRATION_ERROR = 0.03
# Another league cannot train a model of its own, so only a gross error keeps its grades back. A smaller one warns.
MAX_ERROR_IN_ANOTHER_LEAGUE = 0.1
MAX_SHIFT_LOG_ODDS = 0.3
# Among eight types, chance alone passes this in about one season in fifty.
MAX_BIAS_STANDARD_ERRORS, MIN_PITCHES_OF_A_TYPE = 3, 5_000
TOO_LITTLE_OF_THE_LEAGUE = "the season has too few pitches, or only some pitchers'"


def check_probabilities(grades: pd.DataFrame) -> CheckResult:
    sums = [sum(grades[name].to_numpy() for name in probability_columns(model)) for model in PROBABILITY_SETS]
    worst = float(np.abs(np.array(sums) - 1).max(initial=0))
    return CheckResult(worst <= SUM_TOLERANCE, f"the largest departure from 1 is {worst:.1e}")


def calibration_error(predicted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """By outcome: the mean gap between predicted and observed rates, over tenths of probability."""
    gaps = [
        np.abs(np.bincount((chance * BINS).astype(np.intp), chance - label)).sum()
        for chance, label in zip(predicted.T, labels.T, strict=True)
    ]
    return np.array(gaps) / len(predicted)


def check_calibration(
    grades: pd.DataFrame,
    labels: np.ndarray,
    recalibration: Recalibration | None,
    sampled_from: int | None = None,
    limit: float | None = None,
) -> CheckResult:
    """A sample is held to the limit of the `sampled_from` pitches that it stands for."""
    if not recalibration:
        return CheckResult(True, f"not judged: {TOO_LITTLE_OF_THE_LEAGUE}")
    regular = is_regular(grades)
    predicted, labels = grades[probability_columns("pitching")].to_numpy()[regular], labels[regular]
    errors = calibration_error(predicted, labels)
    allowed = (limit or MAX_CALIBRATION_ERROR) + 2 / np.sqrt(sampled_from or len(predicted))
    return CheckResult(
        bool(errors.max() <= allowed),
        f"Pitching's worst outcome, {OUTCOMES[errors.argmax()]}, is off by {errors.max():.2%} "
        f"after the season's recalibration (limit {allowed:.1%})",
    )


def bias_by_pitch_type(grades: pd.DataFrame, actual: np.ndarray) -> pd.DataFrame:
    """Predicted minus actual runs per 100 pitches, against the league's. A negative bias overrates the type.

    The standard error is over pitchers, since a few of them can throw much of a type, and each has quirks of his own.
    """
    misses = 100 * (grades["pitching_rv"] - actual).astype(float)
    units = (misses - misses.mean()).groupby([grades["pitch_type"], grades["pitcher"]]).agg(["sum", "size"])
    totals = units.groupby("pitch_type").sum()
    bias = totals["sum"] / totals["size"]
    squares = (units["sum"] - units["size"].mul(bias, level="pitch_type")) ** 2
    types = pd.DataFrame(
        {"bias": bias, "standard_error": np.sqrt(squares.groupby("pitch_type").sum()) / totals["size"]}
    )
    return types[totals["size"] >= MIN_PITCHES_OF_A_TYPE]


def check_bias_by_pitch_type(grades: pd.DataFrame, actual: np.ndarray) -> CheckResult:
    regular = is_regular(grades)
    types = bias_by_pitch_type(grades.loc[regular, ["pitch_type", "pitcher", "pitching_rv"]], actual[regular])
    if types.empty:
        return CheckResult(True, f"not judged: no pitch type has {MIN_PITCHES_OF_A_TYPE:,} pitches")
    errors = (types["bias"] / types["standard_error"]).abs()
    bias = types["bias"][worst := errors.idxmax()]
    return CheckResult(
        bool(errors.max() <= MAX_BIAS_STANDARD_ERRORS),
        f"Pitching is furthest off for {worst}, which it {'overrates' if bias < 0 else 'underrates'} "
        f"by {abs(bias):.2f} runs per 100, or {errors.max():.1f} standard errors (limit {MAX_BIAS_STANDARD_ERRORS})",
    )


def check_calibration_drift(recalibration: Recalibration | None) -> CheckResult:
    """A large correction means that the game has moved away from the model, and that it is time to retrain."""
    if not recalibration:
        return CheckResult(True, f"not recalibrated: {TOO_LITTLE_OF_THE_LEAGUE}")
    table = np.abs(recalibration["pitching"])
    table[:, 2:] /= 2  # An edge term acts on a small share of pitches.
    stage = int(table.max(axis=1).argmax())
    detail = f"the largest correction is {table.max():.2f} log-odds, to {STAGES[stage]} (limit {MAX_SHIFT_LOG_ODDS})"
    return CheckResult(bool(table.max() <= MAX_SHIFT_LOG_ODDS), detail)


def check_against_results(
    grades: pd.DataFrame, labels: np.ndarray, recalibration: Recalibration | None, league: str
) -> tuple[CheckResult, CheckResult]:
    """What must hold for the grades to be stored, and what is only warned of."""
    usual = check_calibration(grades, labels, recalibration)
    if league == MLB:
        return usual, check_calibration_drift(recalibration)
    return check_calibration(grades, labels, recalibration, limit=MAX_ERROR_IN_ANOTHER_LEAGUE), usual


def check_league_mean(grades: pd.DataFrame, constants: pd.DataFrame) -> CheckResult:
    if not has_own_mean(constants):
        return CheckResult(True, f"the bundle's mean stands in: {TOO_LITTLE_OF_THE_LEAGUE}")
    means = np.average(grades[PLUS_NAMES], axis=0, weights=grades["pitches"])
    return CheckResult(bool(np.abs(means - 100).max() < 0.01), "league means: " + ", ".join(f"{m:.2f}" for m in means))
