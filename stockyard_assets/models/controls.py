"""What the batter, park, catcher and umpire add to each stage.

Training starts from these margins, so the learners need not explain them. Grading leaves them out, which holds
all four at league average.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import count_index
from stockyard_assets.compute.groups import Groups
from stockyard_assets.models.stages import STAGES, log_odds, sigmoid, totals_by

CONTROL_FEATURES = ["season", "game_pk", "park", "same_hand", "zone_x", "zone_z"]
CONTROL_TARGETS = ["batter", "catcher"]
# By stage: how much evidence, as Fisher information, moves an effect half way from 0 to what was seen.
BATTER_EVIDENCE = {
    **{"swing": 10, "called_strike": 100, "whiff": 8, "foul": 40},
    **{"home_run": 5, "hit": 30, "extra_bases": 20, "triple": 50},
}
PARK_EVIDENCE = dict.fromkeys(STAGES, 100) | {"swing": 1000, "called_strike": 1000, "whiff": 500, "foul": 500}
# Each control's column, and that evidence for the stages that it touches.
# Savant does not name the umpire, but each game has one.
CONTROLS = {
    "batter": ("batter", BATTER_EVIDENCE),
    "park": ("park", PARK_EVIDENCE),
    "catcher": ("catcher", {"called_strike": 40}),
    "umpire": ("game_pk", {"called_strike": 25}),
}
SPOT_PRIOR_PITCHES = 3


def control_margins(
    pitches: pd.DataFrame, successes: np.ndarray, trials: np.ndarray, count_margins: np.ndarray, controls: Sequence[str]
) -> np.ndarray:
    """Each effect is measured against a coarse grid of location and count, so that it is not how he was pitched."""
    margins = np.zeros_like(count_margins)
    if not controls:
        return margins
    x, z = (np.rint(4 * pitches[name].to_numpy().clip(-2, 2)) for name in ("zone_x", "zone_z"))
    spot = Groups(pitches["group"], pitches["same_hand"], pitches["strikes"], x, z).codes
    spot_successes, spot_trials = (totals_by(spot, part).astype(np.float32)[spot] for part in (successes, trials))
    usual = log_odds(spot_successes + SPOT_PRIOR_PITCHES * sigmoid(count_margins), spot_trials + SPOT_PRIOR_PITCHES)
    count = Groups(pitches["group"], count_index(pitches)).codes
    codes = {name: Groups(pitches[CONTROLS[name][0]], pitches["season"]).codes for name in controls}
    for at, stage in enumerate(STAGES):
        rows = np.flatnonzero(trials[:, at])
        answered, known = (successes[rows, at], trials[rows, at]), usual[rows, at]
        known += _newton_step(count[rows], *answered, known, 1)
        for name in controls:
            if evidence := CONTROLS[name][1].get(stage):
                margins[rows, at] += _newton_step(codes[name][rows], *answered, known + margins[rows, at], evidence)
    return margins


def _newton_step(
    codes: np.ndarray, successes: np.ndarray, trials: np.ndarray, margin: np.ndarray, ridge: float
) -> np.ndarray:
    chance = sigmoid(margin)
    return (
        np.bincount(codes, successes - trials * chance) / (np.bincount(codes, trials * chance * (1 - chance)) + ridge)
    )[codes]
