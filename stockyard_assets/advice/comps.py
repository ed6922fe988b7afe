"""The nearest MLB pitches, and the nearest whole arsenals."""

from itertools import product

import numpy as np
import pandas as pd

from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reshaping import StuffGrader, rebuilt
from stockyard_assets.errors import StockyardError
from stockyard_assets.features.matchups import mix_of_batters
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, PITCHER_LEVEL, bundle_constants, scale_of
from stockyard_assets.store.tables.advice import PROFILE_MEANS

# How large a difference counts as one step. Both hands are mirrored, so a left-hander can be like a right-hander.
STEPS = {
    "speed_mph": 2,
    "speed_gap_mph": 3,
    "ride_in": 2.5,
    "run_in": 2.5,
    "spin_rpm": 300,
    "arm_angle_deg": 8,
    "release_height_ft": 0.5,
    "extension_ft": 0.6,
}
# Steps for throwing a mix that has nothing in common with his.
STEPS_FOR_ANOTHER_MIX = 4
MIN_PITCHES_IN_AN_ARSENAL, MIN_SHARE_PROFILED = 300, 0.85
WHO = ["pitcher", "name", "season", "hand"]
SHOWN = ["speed_mph", "ride_in", "run_in", "spin_rpm", "arm_angle_deg"]
RECORD = ["stuff_plus", "pitching_plus", "misses_a_swing", "actual_runs_per_100"]


def nearest_pitches(him: PitcherSeason, pitch_type: str, limit: int) -> pd.DataFrame:
    """Each other pitcher's nearest pitch, in any season and under any label of the same group."""
    if pitch_type not in him.profiles.index:
        raise StockyardError(f"{him.name} threw no {pitch_type} in {him.season}, only {', '.join(him.profiles.index)}.")
    pitch, rows = him.profiles.loc[[pitch_type]], _others(him)
    rows = rows[(rows["group"] == pitch["group"].item()) | (rows["pitch_type"] == pitch_type)]
    rows = rows.assign(distance=_steps_apart(rows, pitch)[:, 0]).sort_values("distance", kind="stable")
    rows = _graded(him, rows.drop_duplicates("pitcher")[:limit])
    return rows[[*WHO, "pitch_type", "distance", "pitches", "usage", *SHOWN, *RECORD]]


def nearest_arsenals(him: PitcherSeason, limit: int) -> pd.DataFrame:
    """Each pitch of either man is matched with the other's nearest, weighted by usage. A different mix adds to that."""
    rows, own, keys = whole_arsenals(him.reference.profiles), him.arsenal, ["season", "pitcher"]
    rows = rows[rows.index.isin(_others(him).index)]
    by, usage = [rows[key] for key in keys], own["usage"] / own["usage"].sum()
    steps = pd.DataFrame(_steps_apart(rows, own), rows.index, own.index)
    shapes = (steps.groupby(by).min() @ usage + (steps.min(axis=1) * rows["usage"]).groupby(by).sum()) / 2
    mixes = rows.groupby([*keys, "family"])["usage"].sum().unstack(fill_value=0)
    shared = mixes.clip(upper=usage.groupby(own["family"]).sum().reindex(mixes.columns, fill_value=0), axis=1).sum(
        axis=1
    )
    distance = (shapes + STEPS_FOR_ANOTHER_MIX * (1 - shared)).sort_values(kind="stable")
    nearest = distance.reset_index(name="distance").drop_duplicates("pitcher")[:limit]
    theirs = _graded(him, nearest.merge(rows)).sort_values(["distance", "pitches"], ascending=[True, False])
    return pd.DataFrame([_whole(him, pitches) for _, pitches in theirs.groupby("pitcher", sort=False)])


def whole_arsenals(profiles: pd.DataFrame) -> pd.DataFrame:
    """The profiles of arsenals that are known well enough to compare, with each one's usage adding up to 1."""
    totals = profiles.groupby(["season", "pitcher"])[["pitches", "usage"]].transform("sum")
    enough = min(MIN_PITCHES_IN_AN_ARSENAL, totals["pitches"].median())
    rows = profiles.assign(usage=profiles["usage"] / totals["usage"])
    return rows[(totals["pitches"] >= enough) & (totals["usage"] >= MIN_SHARE_PROFILED)]


def describe_mix(profiles: pd.DataFrame) -> str:
    return ", ".join(f"{pitch.pitch_type} {pitch.usage:.0%}" for pitch in profiles.itertuples())


def _whole(him: PitcherSeason, pitches: pd.DataFrame) -> dict[str, object]:
    first, fastball = pitches.iloc[0], pitches.loc[pitches["primary_fastball"].idxmax()]
    record = pitches["usage"] @ pitches[RECORD].astype(float)
    for grade in ("stuff", "pitching"):
        spreads = [scale_of(him.constants, level, grade).sd for level in (PITCH_TYPE_LEVEL, PITCHER_LEVEL)]
        record[f"{grade}_plus"] = 100 + (record[f"{grade}_plus"] - 100) * spreads[0] / spreads[1]
    record["misses_a_swing"] = np.average(pitches["misses_a_swing"].fillna(0), weights=pitches["swings"])
    return {
        **first[[*WHO, "distance"]],
        "pitches": pitches["pitches"].sum(),
        "arsenal": describe_mix(pitches),
        "fastball_mph": fastball["fastball_speed_mph"],
        "arm_angle_deg": fastball["arm_angle_deg"],
        **record,
    }


def _others(him: PitcherSeason) -> pd.DataFrame:
    return him.reference.profiles[him.reference.profiles["pitcher"] != him.profiles["pitcher"].iloc[0]]


def _steps_apart(rows: pd.DataFrame, pitches: pd.DataFrame) -> np.ndarray:
    theirs, his = (frame[list(STEPS)].to_numpy(float) / list(STEPS.values()) for frame in (rows, pitches))
    return np.linalg.norm(theirs[:, None] - his, axis=2)


def _graded(him: PitcherSeason, profiles: pd.DataFrame) -> pd.DataFrame:
    """A profile from the shipped summary gets its Stuff+ from the model in use, on MLB's scale."""
    if (rows := profiles[profiles["stuff_plus"].isna()]).empty:
        return profiles
    constants = bundle_constants(him.bundle.card["scale"], him.season, him.grader.scale.points_per_sd)
    grader = StuffGrader(him.bundle, scale_of(constants, PITCH_TYPE_LEVEL, "stuff"))
    mean = rows[[*PROFILE_MEANS, "group"]].assign(lefty=1.0 * (rows["hand"] == "L"), balls=0, strikes=0)
    # Real pitches vary around their mean, and grade a little higher for it.
    shapes = [
        mean.assign(**{name: mean[name] + sign * mean["shape_spread_in"]})
        for name, sign in product(("ride_in", "run_in"), (-1, 1))
    ]
    same, opposite = grader.by_matchup(rebuilt(pd.concat(shapes))).reshape(len(shapes), len(rows), -1).mean(axis=0).T
    share = rows["hand"].map({hand: mix_of_batters(hand)[0] for hand in "LR"})
    to_same = share * rows["usage_same"].fillna(0)
    to_same /= to_same + (1 - share) * rows["usage_opposite"].fillna(0)
    return profiles.fillna({"stuff_plus": grader.scale.plus(to_same * same + (1 - to_same) * opposite)})
