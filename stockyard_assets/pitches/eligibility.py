"""Which pitches get a grade. Every other is counted under a reason."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stockyard_assets.baseball.flight import ACCELERATION, VELOCITY
from stockyard_assets.baseball.outcomes import OUTCOME_OF_CALL
from stockyard_assets.baseball.vocabulary import PITCH_TYPES, REGULAR_SEASON
from stockyard_assets.check_result import CheckResult
from stockyard_assets.compute.groups import Groups
from stockyard_assets.sources.contradictions import WRONG_SIDE_FT
from stockyard_assets.sources.savant.adapter import SAVANT
from stockyard_assets.store.tables.pitches import DELIVERY, PITCHES

GRADED, NOT_A_PITCH, NO_FASTBALL, OTHER_LEAGUE = "graded", "not a pitch", "no fastball", "other league"
BULLPEN, NO_SITUATION, UNSCORED = "bullpen", "no batter, count or call", "no PlayResult or RunsScored"
MIN_SHARE_GRADED = 0.98
FLIGHT = ("plate_x_ft", "plate_z_ft", *VELOCITY, *ACCELERATION)
BOUNDS = {column.name: column.bounds for column in PITCHES.columns if column.bounds}

# Position players lob "other" fastballs and eephus pitches. No pitcher but a knuckleballer stays this slow.
LOBS = ("FA", "EP")
POSITION_PLAYER_LOB_SHARE = 0.2
POSITION_PLAYER_MPH = 70
# In whole games, under one later pitch in 100 lacks the one before it. In a search by pitch type, a third do.
FILTERED_SHARE = 0.1


def pitch_status(pitches: pd.DataFrame) -> pd.Categorical:
    """The first reason that rules each pitch out, or `graded`. A pitch with no count needs no flight."""
    # As categories, each spelling is tested once and not once a row.
    call, pitch_type = pitches["call"].astype("category"), pitches["pitch_type"].astype("category")
    reasons = {
        NOT_A_PITCH: call == "automatic",
        "intentional": (call == "intentional") | pitch_type.isin(["PO", "IN"]),
        "position player": _thrown_by_position_player(pitches, pitch_type),
        "untracked": ~within_bounds(pitches, DELIVERY) | (pitches["balls"].notna() & ~within_bounds(pitches, FLIGHT)),
        "wrong hand": _released_on_the_glove_side(pitches),
        "bunt": pitches["bunt"],
        "unknown type": ~pitch_type.isin(list(PITCH_TYPES)),
        "unknown description": ~call.isin(list(OUTCOME_OF_CALL)) & call.notna(),
    }
    codes = np.select([np.asarray(reason) for reason in reasons.values()], range(len(reasons)), len(reasons))
    return pd.Categorical.from_codes(codes, categories=pd.Index([*reasons, GRADED, NO_FASTBALL, NO_SITUATION]))


def within_bounds(pitches: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    inside = np.ones(len(pitches), bool)
    for name in names:
        values, (low, high) = pitches[name].to_numpy(), BOUNDS[name]
        inside &= (values >= low) & (values <= high)
    return inside


def arm_side(pitches: pd.DataFrame) -> np.ndarray:
    """1 where the pitcher's arm is to the catcher's right, as a left-hander's is, and otherwise -1."""
    return np.where(pitches["hand"] == "L", 1.0, -1.0)


def is_filtered(pitches: pd.DataFrame) -> np.ndarray:
    """For each row: whether its pitcher's pitches, or everyone's, were picked out of their plate appearances."""
    later = pitches["pitch_number"].to_numpy() > 1
    lacks_previous = (np.diff(pitches["pitch_id"].to_numpy(), prepend=0) != 1).astype(float)
    share = Groups(pitches["pitcher"]).mean(lacks_previous, later)
    return np.fmax(share, lacks_previous[later].sum() / max(later.sum(), 1)) > FILTERED_SHARE


def lacks_fastball(pitches: pd.DataFrame, graded: np.ndarray) -> np.ndarray:
    """For each row: whether its pitcher has no fastball here, for his other pitches to be measured against.

    A cutter can be his fastball, unless his pitches were filtered, which may have hidden a truer one.
    """
    pitch_type = pitches["pitch_type"].astype("category")
    fastball = pitch_type.isin(["FF", "SI"]) | ((pitch_type == "FC") & ~is_filtered(pitches))
    return Groups(pitches["pitcher"], pitches["hand"]).total(fastball.to_numpy() & graded) == 0


def _thrown_by_position_player(pitches: pd.DataFrame, pitch_type: pd.Series) -> np.ndarray:
    pitchers = Groups(pitches["pitcher"], pitches["season"])
    lob_share = pitchers.mean(pitch_type.isin(LOBS).to_numpy(float))
    speed = pitchers.mean(pitches["speed_mph"].to_numpy(), ~pitch_type.isin(["KN", "CU", "CS"]).to_numpy())
    # Among amateurs, a real pitcher can be as slow.
    is_professional = (pitches["source"] == SAVANT).to_numpy()
    return (lob_share > POSITION_PLAYER_LOB_SHARE) | (is_professional & (speed < POSITION_PLAYER_MPH))


def _released_on_the_glove_side(pitches: pd.DataFrame) -> np.ndarray:
    side = arm_side(pitches)
    return Groups(pitches["pitcher"], side).mean(pitches["release_x_ft"].to_numpy() * side) < -WRONG_SIDE_FT


def check_share_graded(counts: pd.DataFrame) -> CheckResult:
    regular = counts[
        (counts["game_type"] == REGULAR_SEASON) & ~counts["status"].isin([NOT_A_PITCH, OTHER_LEAGUE, BULLPEN])
    ]
    if regular.empty:
        return CheckResult(True, "no regular-season pitches yet")
    by_status = regular.groupby(["status", "value"])["pitches"].sum()
    share = by_status.get((GRADED, ""), 0) / by_status.sum()
    left_out = ", ".join(f"{n:,} {' '.join(why).strip()}" for why, n in by_status.items() if why[0] != GRADED)
    return CheckResult(bool(share >= MIN_SHARE_GRADED), f"{share:.2%} graded; left out: {left_out or 'none'}")


def count_statuses(pitches: pd.DataFrame) -> pd.DataFrame:
    """Rows of `pitch_counts`."""
    rows = pitches[["season", "game_type", "status"]].assign(value="")
    for reason, column in (("unknown type", "pitch_type"), ("unknown description", "call"), (OTHER_LEAGUE, "park")):
        if (counted := rows["status"] == reason).any():
            rows.loc[counted, "value"] = pitches.loc[counted, column].fillna("")
    counts = rows.groupby(list(rows.columns), observed=True).size().reset_index(name="pitches")
    return counts.astype({"status": str})


def is_regular(rows: pd.DataFrame) -> np.ndarray:
    return (rows["game_type"] == REGULAR_SEASON).to_numpy()


def regular_season(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[is_regular(rows)]
