"""What a mix of pitches is worth, given that a pitch loses value as batters see more of it."""

import numpy as np

# Each earlier look that a batter has had at a pitch type in the game costs it 0.22 runs per 100 beyond what Pitching
# expects, and he has seen 3.8 pitches on average. So a pitch would cost this much more if it were all that he saw.
RUNS_PER_100_AT_FULL_USAGE = 0.83
# No advice takes a pitch past this share, unless he is past it already.
MOST_USAGE = 0.7
BISECTIONS = 25


def mix_value(usage: np.ndarray, runs_per_100: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Pitch types run along the last axis. `runs_per_100` is each one's value at its `usual` share."""
    return (usage * (runs_per_100 + RUNS_PER_100_AT_FULL_USAGE * (usage - usual))).sum(axis=-1)


def best_mix(runs_per_100: np.ndarray, usual: np.ndarray, reach: float) -> np.ndarray:
    """The mix of least `mix_value` in which no share moves by more than `reach`, doubles or halves."""
    least = np.maximum(usual - reach, usual / 2)
    most = np.minimum(np.minimum(usual + reach, 2 * usual), np.maximum(usual, MOST_USAGE))
    # At the optimum, one more pitch of any type that is not at its limit has the same cost.
    low, high = (np.full((*usual.shape[:-1], 1), limit) for limit in (-100.0, 100.0))
    for _ in range(BISECTIONS):
        cost = (low + high) / 2
        usage = (usual / 2 + (cost - runs_per_100) / (2 * RUNS_PER_100_AT_FULL_USAGE)).clip(least, most)
        too_many = usage.sum(axis=-1, keepdims=True) > 1
        low, high = np.where(too_many, low, cost), np.where(too_many, cost, high)
    return usage
