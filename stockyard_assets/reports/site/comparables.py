"""Every pitcher's comparables at once. They are those of `advice.comps`, which is too slow to call for a league."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from stockyard_assets.advice.comps import STEPS, STEPS_FOR_ANOTHER_MIX, whole_arsenals
from stockyard_assets.advice.pitcher_season import without_strays
from stockyard_assets.advice.reference import MIN_PITCHES, Reference, with_gaps
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.advice import PITCH_PROFILES
from stockyard_assets.store.tables.shap import UNIT_FEATURES

ARSENALS_SHOWN, PITCHES_SHOWN = 5, 3
# One pitcher can fill several of the nearest places, with a few pitches in each of three seasons.
CANDIDATES = 60
SHOWN = ["pitcher", "name", "season", "hand", "pitch_type", "usage", "speed_mph", "ride_in", "run_in", "pitching_plus"]


def comparables(store: Store, reference: Reference, season: int) -> tuple[pd.DataFrame, dict[int, Any]]:
    """The profiles that are named, and by pitcher his nearest `arsenals` and, by type, his nearest `pitches`.

    Each is a distance and the `id` of a profile. For an arsenal that is the id of any one of its pitches.
    """
    own, others = _profiles(store, season), reference.profiles
    whole = whole_arsenals(others)
    if own.empty or whole.empty:
        return others[SHOWN][:0].assign(id=0), {}
    # Profiles are sorted, so each arsenal is a run of rows.
    starts = np.flatnonzero(~whole.duplicated(["season", "pitcher"]))
    mixes = whole.pivot_table("usage", ["season", "pitcher"], "family", "sum", fill_value=0)
    own_mixes = own.pivot_table("usage", "pitcher", "family", "sum", fill_value=0)
    own_mixes = own_mixes.reindex(columns=mixes.columns, fill_value=0).to_numpy()
    his_steps, their_steps = (rows[list(STEPS)].to_numpy(float) / list(STEPS.values()) for rows in (own, others))
    ids, in_whole, whole_usage = others["pitcher"].to_numpy(), whole.index.to_numpy(), whole["usage"].to_numpy()
    unlike = {
        (code, group): np.where((others["group"] == group) | (others["pitch_type"] == code), 0, np.inf)
        for code, group in set(zip(own["pitch_type"], own["group"], strict=True))
    }
    kinds, usage = list(zip(own["pitch_type"], own["group"], strict=True)), own["usage"].to_numpy()
    found: dict[int, Any] = {}
    for (pitcher, rows), mix in zip(own.groupby("pitcher").indices.items(), own_mixes, strict=True):
        steps = cdist(his_steps[rows], their_steps)
        steps[:, ids == pitcher] = np.inf
        apart = steps[:, in_whole]
        shapes = usage[rows] @ np.minimum.reduceat(apart, starts, axis=1)
        shapes += np.add.reduceat(apart.min(axis=0) * whole_usage, starts)
        distance = shapes / 2 + STEPS_FOR_ANOTHER_MIX * (1 - np.minimum(mixes.to_numpy(), mix).sum(axis=1))
        found[int(pitcher)] = {
            "arsenals": _nearest(distance, in_whole[starts], ids, ARSENALS_SHOWN),
            "pitches": {
                kinds[row][0]: _nearest(away + unlike[kinds[row]], np.arange(len(ids)), ids, PITCHES_SHOWN)
                for row, away in zip(rows, steps, strict=True)
            },
        }
    named = others.index.isin([at for his in found.values() for near in his["pitches"].values() for _, at in near])
    arsenal = others.groupby(["season", "pitcher"]).ngroup()
    named |= arsenal.isin(arsenal[[at for his in found.values() for _, at in his["arsenals"]]])
    return others.loc[named, SHOWN].reset_index(names="id"), found


def _profiles(store: Store, season: int) -> pd.DataFrame:
    """The arsenals of those who threw enough to have a shape, with the arm angle that the model used."""
    rows = store.read(PITCH_PROFILES, season)
    used = store.read(UNIT_FEATURES, season).set_index(["pitcher", "pt"]).reindex(columns=["arm_angle_deg"])
    rows = rows.join(used["arm_angle_deg"].rename("used"), on=["pitcher", "pitch_type"])
    rows = rows.assign(arm_angle_deg=rows["used"].fillna(rows["arm_angle_deg"]))
    rows = without_strays(with_gaps(rows[rows.groupby("pitcher")["pitches"].transform("sum") >= MIN_PITCHES]))
    rows = rows.assign(usage=rows["usage"] / rows.groupby("pitcher")["usage"].transform("sum"))
    return rows.sort_values("pitcher", ignore_index=True)


def _nearest(distance: np.ndarray, profiles: np.ndarray, ids: np.ndarray, count: int) -> list[tuple[float, int]]:
    """Each pitcher's nearest, for the nearest few pitchers."""
    near = np.argpartition(distance, min(CANDIDATES, len(distance) - 1))[:CANDIDATES]
    nearest: dict[int, tuple[float, int]] = {}
    for at in near[distance[near].argsort()]:
        if len(nearest) == count or not np.isfinite(distance[at]):
            break
        nearest.setdefault(ids[profiles[at]], (round(float(distance[at]), 1), int(profiles[at])))
    return list(nearest.values())
