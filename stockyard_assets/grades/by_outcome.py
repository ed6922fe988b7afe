"""Each pitch's grades taken apart by outcome. Averaged over a unit, these sum exactly to its grades."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.baseball.vocabulary import IN_PLAY, OUTCOMES
from stockyard_assets.pitches.run_values import RunValues
from stockyard_assets.store.tables.grades import probability_columns

WOBA_WEIGHTS = np.array([0, 0.9, 1.25, 1.6, 2.0])


def outcome_parts(pitches: pd.DataFrame, grades: pd.DataFrame, values: RunValues) -> dict[str, np.ndarray]:
    """Stuff's and Pitching's probabilities, and what location changed: `dp_` in probability, `rv_` in runs."""
    parts = {name: grades[name].to_numpy() for m in ("stuff", "pitching") for name in probability_columns(m)}
    count = count_index(pitches)
    for at, outcome in enumerate(OUTCOMES):
        change = parts[f"pitching_p_{outcome}"] - grades[f"stuff_at_count_p_{outcome}"].to_numpy(float)
        parts[f"location_dp_{outcome}"], parts[f"location_rv_{outcome}"] = change, change * values.by_count[count, at]
    return parts


def league_parts(pitches: pd.DataFrame, grades: pd.DataFrame, values: RunValues) -> dict[str, float]:
    return {name: float(part.mean(dtype=float)) for name, part in outcome_parts(pitches, grades, values).items()}


def wobacon(probabilities: np.ndarray) -> np.ndarray:
    """Expected wOBA on contact. Of mean probabilities, it is the mean weighted by the chance of a ball in play."""
    return probabilities[..., IN_PLAY] @ WOBA_WEIGHTS / probabilities[..., IN_PLAY].sum(axis=-1)
