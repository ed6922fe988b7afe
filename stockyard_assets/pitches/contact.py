"""What a ball in play usually yields, from how hard, how high and where it was hit."""

import numpy as np
import pandas as pd

from stockyard_assets.baseball.outcomes import FIELD_OUT, SINGLE
from stockyard_assets.baseball.vocabulary import IN_PLAY, OUTCOMES

CONTACT_COLUMNS = ["launch_speed", "launch_angle", "spray_angle_deg", "stand"]
EXIT_SPEEDS_MPH, LAUNCH_ANGLES_DEG = np.arange(40, 121, 2), np.arange(-60, 81, 2)
# Degrees toward the batter's pull side. Finer slices would tell where the fielders stood, which is the pitcher's luck.
PULL_EDGES_DEG = np.array([-30, -15, 0, 15, 30])
# The first layer is for balls whose direction is unknown, and holds all of them together.
GRID = (len(PULL_EDGES_DEG) + 2, len(EXIT_SPEEDS_MPH), len(LAUNCH_ANGLES_DEG))
LAYER = GRID[1] * GRID[2]
# In batted balls. The first shrinks a direction toward all directions, and the second the double plays' gain toward 0.
DIRECTION_PRIOR, RUNNERS_PRIOR = 0.3, 0.3


def contact_cells(pitches: pd.DataFrame) -> np.ndarray:
    """Position in the flattened grid, or -1 where the ball was not tracked."""
    speed, angle = (
        np.rint((pitches[name].to_numpy(float) - grid[0]) / (grid[1] - grid[0])).clip(0, len(grid) - 1)
        for name, grid in (("launch_speed", EXIT_SPEEDS_MPH), ("launch_angle", LAUNCH_ANGLES_DEG))
    )
    pull = pitches["spray_angle_deg"].to_numpy(float) * np.where(pitches["stand"] == "L", 1, -1)
    layer = np.where(np.isnan(pull), 0, 1 + np.digitize(pull, PULL_EDGES_DEG))
    return np.nan_to_num(layer * LAYER + speed * GRID[2] + angle, nan=-1).astype(int)


def usual_outcomes(contact: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Shares of the outcomes in play. A grid that was fitted without directions has only the first layer."""
    shares = contact[cells if len(contact) > LAYER else cells % LAYER]
    return shares / shares.sum(axis=1, keepdims=True)


def fit_contact(cells: np.ndarray, outcomes: np.ndarray, beyond_price: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """By cell. `beyond_price` is what each play was worth beyond its outcome's price, where that is known.

    A double play is such a gain, and a sacrifice fly or an error such a loss. There is no outcome for them, so a cell's
    mean is paid by moving that much probability between singles and outs.
    """
    from scipy.ndimage import gaussian_filter

    def by_cell(weights: np.ndarray) -> np.ndarray:
        totals = np.bincount(cells, weights, np.prod(GRID)).reshape(GRID)
        totals[0] = totals.sum(axis=0)
        return totals

    tally = np.stack([by_cell(outcomes == outcome) for outcome in range(len(OUTCOMES))[IN_PLAY]], axis=-1)
    # A narrow kernel where balls are plenty, and a faint wide one to speak for the empty corners.
    smooth = gaussian_filter(tally, (0, 0.7, 0.7, 0)) + 0.01 * gaussian_filter(tally, (0, 4, 4, 0))
    smooth[0, ..., 0] += 1e-6
    smooth[1:] += DIRECTION_PRIOR * smooth[0] / smooth[0].sum(axis=-1, keepdims=True)
    shares = smooth / smooth.sum(axis=-1, keepdims=True)

    runs, plays = (
        gaussian_filter(by_cell(v), (0, 3, 3)) for v in (np.nan_to_num(beyond_price), ~np.isnan(beyond_price))
    )
    outs, singles = shares[..., 0], shares[..., SINGLE - FIELD_OUT]
    moved = (runs / (plays + RUNNERS_PRIOR) / (prices[SINGLE] - prices[FIELD_OUT])).clip(-singles, outs)
    outs -= moved
    singles += moved
    return shares.reshape(-1, shares.shape[-1]).round(3)
