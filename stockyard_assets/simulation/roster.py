"""The simulated league's players, and the skill planted in them."""

import numpy as np
import pandas as pd

STARTERS, STAFF, LINEUP = 5, 13, 9
PITCH_TYPES = np.array(["FF", "SI", "SL", "CU", "CH"])
FIRST_PITCHER_ID, FIRST_BATTER_ID = 9_000_001, 9_500_001
TURNOVER = 0.15
CLEANUP = 3
# Talents, each a standard normal, and how much of each lasts from one season to the next.
PERSISTENCE = {"power": 0.95, "ride": 0.93, "sweep": 0.93, "fade": 0.9, "command": 0.85, "slider_aim": 0.85}


def draft_pitchers(count: int, first_id: int, random: np.random.Generator) -> pd.DataFrame:
    ids = first_id + np.arange(count)
    usage = random.dirichlet([9, 3, 8, 2.5, 3.5], count)
    sinkerballer = random.random(count) < 0.25
    usage[sinkerballer, :2] = usage[sinkerballer, 1::-1]
    return pd.DataFrame(
        {
            "pitcher": ids,
            "name": [f"Pitcher {number - FIRST_PITCHER_ID + 1:03d}, Sim" for number in ids],
            "lefty": random.random(count) < 0.45,
            "age": random.integers(22, 33, count),
            "arm_angle": random.normal(39, 11, count),
            "extension": random.normal(6.45, 0.35, count),
            "stature": random.normal(0, 0.3, count),
            **{talent: random.standard_normal(count) for talent in PERSISTENCE},
            **{f"uses_{code}": share for code, share in zip(PITCH_TYPES, usage.T, strict=True)},
        }
    )


def a_year_later(pitchers: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Talent drifts, and rookies take some places. Row i pitches for team i // STAFF."""
    older = pitchers.assign(age=pitchers["age"] + 1)
    for talent, kept in PERSISTENCE.items():
        older[talent] = kept * older[talent] + np.sqrt(1 - kept**2) * random.standard_normal(len(older))
    leaving = np.flatnonzero(random.random(len(older)) < TURNOVER)
    rookies = draft_pitchers(len(leaving), older["pitcher"].max() + 1, random).set_axis(leaving)
    return pd.concat([older.drop(leaving), rookies]).sort_index()


def draft_batters(teams: int, hole: float, random: np.random.Generator) -> pd.DataFrame:
    """Each team's cleanup hitter misses breaking balls more often, by `hole` in log-odds."""
    count = teams * LINEUP
    return pd.DataFrame(
        {
            "batter": FIRST_BATTER_ID + np.arange(count),
            "name": [f"Sim Batter B{number + 1:03d}" for number in range(count)],
            "breaking_ball_whiffs": hole * (np.arange(count) % LINEUP == CLEANUP),
            "bats_left": random.random(count) < 0.45,
            "height": random.normal(1, 0.03, count),
            "eagerness": random.normal(0, 0.25, count),
            "whiffs": random.normal(0, 0.25, count),
            "strength_mph": random.normal(0, 2, count),
        }
    )
