"""Which rows get a grade. Every other row is counted under a reason."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stockyard_assets.pitches.groups import Groups, lookup
from stockyard_assets.pitches.outcomes import DESCRIPTIONS, FIELD_OUT, UNKNOWN
from stockyard_assets.store.findings import Finding
from stockyard_assets.store.tables.pitches import RAW_PITCHES
from stockyard_assets.store.vocabulary import PITCH_TYPES, REGULAR_SEASON

GRADED = "graded"
STATUSES = (
    "not a pitch",
    "intentional",
    "position player",
    "untracked",
    "bunt",
    "unknown type",
    "unknown description",
    GRADED,
)
MIN_SHARE_GRADED = 0.98
TRACKING = ("release_speed", "release_pos_x", "release_pos_z", "pfx_x", "pfx_z")
FLIGHT = ("plate_x", "plate_z", "vx0", "vy0", "vz0", "ax", "ay", "az")
BOUNDS = {column.name: column.bounds for column in RAW_PITCHES.columns if column.bounds}

# Position players lob "other" fastballs and eephus pitches. No pitcher but a knuckleballer stays this slow.
LOBS = ("FA", "EP")
POSITION_PLAYER_LOB_SHARE = 0.2
POSITION_PLAYER_MPH = 70


def pitch_status(raw: pd.DataFrame) -> pd.Categorical:
    """The first reason that rules each row out, or `graded`."""
    # As categories, each spelling is tested once and not once a row.
    description, pitch_type = raw["description"].astype("category"), raw["pitch_type"].astype("category")
    outcome = lookup(description, DESCRIPTIONS, UNKNOWN)
    reasons = [
        description.str.startswith("automatic_"),
        description.str.contains("pitchout|intent_ball") | pitch_type.isin(["PO", "IN"]),
        _thrown_by_position_player(raw, pitch_type),
        ~within_bounds(raw, TRACKING) | (raw["stand"].notna() & ~within_bounds(raw, FLIGHT)),
        description.str.contains("bunt", regex=False) | _bunted_into_play(raw, outcome == FIELD_OUT),
        ~pitch_type.isin([*PITCH_TYPES, "FT"]),
        (outcome == UNKNOWN) & description.notna(),
    ]
    codes = np.select([np.asarray(reason) for reason in reasons], range(len(reasons)), len(reasons))
    return pd.Categorical.from_codes(codes, categories=pd.Index(STATUSES))


def within_bounds(raw: pd.DataFrame, names: tuple[str, ...]) -> np.ndarray:
    inside = np.ones(len(raw), bool)
    for name in names:
        values, (low, high) = raw[name].to_numpy(), BOUNDS[name]
        inside &= (values >= low) & (values <= high)
    return inside


def _bunted_into_play(raw: pd.DataFrame, in_play: np.ndarray) -> np.ndarray:
    bunted = np.zeros(len(raw), bool)
    plays = pa.array(raw["des"], pa.large_string()).filter(in_play)
    bunted[in_play] = pc.match_substring_regex(plays, r" bunts?\b").fill_null(False)
    return bunted


def _thrown_by_position_player(raw: pd.DataFrame, pitch_type: pd.Series) -> np.ndarray:
    pitchers = Groups(raw["pitcher"], raw["season"])
    lob_share = pitchers.mean(pitch_type.isin(LOBS).to_numpy(float))
    speed = pitchers.mean(raw["release_speed"].to_numpy(), ~pitch_type.isin(["KN", "CU", "CS"]).to_numpy())
    return (lob_share > POSITION_PLAYER_LOB_SHARE) | (speed < POSITION_PLAYER_MPH)


def check_share_graded(counts: pd.DataFrame) -> Finding:
    regular = counts[(counts["game_type"] == REGULAR_SEASON) & (counts["status"] != "not a pitch")]
    if regular.empty:
        return Finding(True, "no regular-season pitches yet")
    by_status = regular.groupby(["status", "value"])["pitches"].sum()
    share = by_status.get((GRADED, ""), 0) / by_status.sum()
    left_out = ", ".join(f"{n:,} {' '.join(why).strip()}" for why, n in by_status.items() if why[0] != GRADED)
    return Finding(bool(share >= MIN_SHARE_GRADED), f"{share:.2%} graded; left out: {left_out or 'none'}")


def count_statuses(raw: pd.DataFrame, status: pd.Categorical) -> pd.DataFrame:
    rows = raw[["season", "game_type"]].assign(status=status, value="")
    for reason, column in (("unknown type", "pitch_type"), ("unknown description", "description")):
        if (unknown := status == reason).any():
            rows.loc[unknown, "value"] = raw.loc[unknown, column].fillna("")
    counts = rows.groupby(list(rows.columns), observed=True).size().reset_index(name="pitches")
    return counts.astype({"status": str})


def is_regular(rows: pd.DataFrame) -> np.ndarray:
    return (rows["game_type"] == REGULAR_SEASON).to_numpy()


def regular_season(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[is_regular(rows)]
