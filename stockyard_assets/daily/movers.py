"""Who really changed."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from stockyard_assets.baseball.vocabulary import SPRING
from stockyard_assets.daily.changes import Baselines
from stockyard_assets.store.tables.daily import MOVERS

RECENT_OUTINGS = 2
# With fewer, one mislabelled or mistracked pitch can make the change.
MIN_RECENT_PITCHES = 10


class ChangeTest(NamedTuple):
    quantity: str
    false_alarm_chance: float
    smallest: float
    """The smallest change that is worth reading."""
    fastball_only: bool


# The chances add up to the stated rate; Stuff+'s is shared among his pitch types.
TESTS = {
    "velocity": ChangeTest("speed_mph", false_alarm_chance=0.02, smallest=1.0, fastball_only=True),
    "ride": ChangeTest("ride_in", false_alarm_chance=0.002, smallest=2.0, fastball_only=True),
    "arm slot": ChangeTest("arm_angle_deg", false_alarm_chance=0.004, smallest=4.0, fastball_only=True),
    "Stuff+": ChangeTest("stuff_plus", false_alarm_chance=0.004, smallest=7.0, fastball_only=False),
}
FALSE_ALARM_RATE = sum(test.false_alarm_chance for test in TESTS.values())
NEW_PITCH_SHARE, OLD_PITCH_SHARE, PITCHES_TO_KNOW_AN_ARSENAL = 0.08, 0.005, 250


def find_movers(outings: pd.DataFrame, season: int, names: pd.Series) -> pd.DataFrame:
    """Every change in `season`. Outings of the season before serve as the baseline for its first weeks."""
    outings = outings[outings["game_type"] != SPRING].reset_index(drop=True)
    if outings.empty:
        return pd.DataFrame()
    pitch_types = outings.groupby(["game_pk", "pitcher"])["pitches"].transform("size")
    found, baselines = [_new_pitches(outings)], Baselines(outings, RECENT_OUTINGS)
    for change, (quantity, chance, smallest, fastball_only) in TESTS.items():
        rows = outings.assign(**baselines.compare(quantity), change=change)
        rows = rows[rows["pitches"] >= MIN_RECENT_PITCHES]
        rows = rows[
            ((rows["now"] - rows["before"]).abs() >= smallest) & (rows["primary_fastball"] | (not fastball_only))
        ]
        allowed = chance if fastball_only else chance / pitch_types[rows.index]
        found.append(rows[2 * stdtr(rows["freedom"], -rows["z"].abs()) < allowed])
    movers = pd.concat(found).query("season == @season").assign(name=lambda rows: rows["pitcher"].map(names))
    return movers.sort_values(["game_date", "z"], key=lambda c: c.abs() if c.name == "z" else c, ascending=False)[
        MOVERS.names
    ]


def _new_pitches(outings: pd.DataFrame) -> pd.DataFrame:
    """A type that he had all but never thrown, and now leans on. It is listed in the first outing that shows it."""
    counts = outings.pivot_table("pitches", ["pitcher", "game_date", "game_pk"], "pitch_type", "sum", fill_value=0)
    so_far = counts.groupby("pitcher").cumsum()
    before = so_far.groupby("pitcher").shift(RECENT_OUTINGS, fill_value=0)
    recent, known = so_far - before, before.sum(axis=1)
    share, old_share = recent.div(recent.sum(axis=1), axis=0), before.div(known.clip(1), axis=0)
    is_new = (recent >= MIN_RECENT_PITCHES) & (share >= NEW_PITCH_SHARE) & (old_share <= OLD_PITCH_SHARE)
    is_new = is_new.mul(known >= PITCHES_TO_KNOW_AN_ARSENAL, axis=0)
    is_new &= is_new.groupby("pitcher").cumsum() == 1
    rows = pd.DataFrame({"before": 100 * old_share.stack(), "now": 100 * share.stack(), "pitches": recent.stack()})
    rows = outings.drop(columns="pitches").merge(rows[is_new.stack()].reset_index())
    return rows.assign(change="new pitch", z=np.sqrt(2 * rows["pitches"]))
