"""Reshape a pitch, or add one."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from stockyard_assets.advice.design.standing import (
    Proposal,
    Standing,
    batters_called,
    kind_of,
    nearly_the_best,
    usual_location,
)
from stockyard_assets.advice.mix import mix_value
from stockyard_assets.advice.new_pitches import model_new_pitch
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reach import CHANGE, SAME_SHAPE, SHAPE, USUAL_SHARE, Reach, distances
from stockyard_assets.advice.reference import FAMILY
from stockyard_assets.advice.reshaping import sample_units, with_each_change
from stockyard_assets.store.tables.advice import MATCHUPS

STEPS = np.array([step for step in product(range(-2, 3), range(-4, 5), range(-4, 5)) if any(step)], float)
MIN_PITCHES_TO_RESHAPE = 5
# The types that enough pitchers throw for advice to rest on.
CAN_BE_ADDED = ["FF", "SI", "FC", "SL", "ST", "CU", "CH", "FS"]
DISTINCT = 2 * SAME_SHAPE
# A reshaped pitch's grade is allowed to miss by this, in runs per 100 of it, which is about two points of Stuff+.
RESHAPE_ERROR = 0.1
# From benchmarks/advice.py: how far results follow a change in Stuff is known to within this share; and a new pitch's
# true runs per 100 lie this far from those expected.
SLOPE_ERROR = 0.25
NEW_PITCH_ERROR = 0.55


def reshapes(him: PitcherSeason, standing: Standing) -> Iterator[Proposal]:
    """The best reachable shape for each pitch. A fastball keeps its speed: everyone would throw harder if he could."""
    sample = sample_units(him.pitches[him.pitches["pitch_type"].isin(him.arsenal.index)])
    for code, pitch in him.arsenal[him.arsenal["pitches"] >= MIN_PITCHES_TO_RESHAPE].iterrows():
        reach, others = Reach(him.reference, pitch), him.arsenal.drop(code)
        steps = STEPS[STEPS[:, 0] == 0] if pitch["group"] == 0 or pitch["primary_fastball"] else STEPS
        steps = steps[reach.share_changing(steps) >= USUAL_SHARE]
        shapes, room = (
            reach.shapes_after(steps),
            distances(others, reach.shapes_after(np.zeros((1, 3)))).clip(0, DISTINCT),
        )
        # It must not turn into another of his pitches.
        steps = steps[reach.is_thrown_by_peers(shapes, as_far=True) & (distances(others, shapes) >= room).all(axis=1)]
        if not len(steps):
            continue
        gains = value_of_reshapes(him, standing, sample, code, steps)
        total = gains @ standing.batters
        good = nearly_the_best(total)
        best = good[reach.share_changing(steps[good]).argmax()]
        his = him.pitches[him.pitches["pitch_type"] == code]
        plus = him.grader.plus(with_each_change(his, code, np.array([np.zeros(3), steps[best]])))
        details = {
            "stuff_plus": plus[: len(his)].mean(),
            "stuff_plus_after": plus[len(his) :].mean(),
            **dict(zip(CHANGE, pitch[CHANGE] + steps[best], strict=True)),
            **dict(zip(("velo", "ride", "run"), steps[best], strict=True)),
        }
        yield Proposal(
            "reshape",
            code,
            f"{kind_of(code).capitalize()}: {_in_words(pitch, steps[best])}",
            gains[best],
            np.hypot(SLOPE_ERROR * total[best], RESHAPE_ERROR * pitch["usage"]),
            reach.thrown_by(reach.shapes_after(steps[best]), as_far=True),
            details,
        )


def value_of_reshapes(
    him: PitcherSeason, standing: Standing, sample: pd.DataFrame, code: str, steps: np.ndarray
) -> np.ndarray:
    """For each step: runs per 100 to each side, over his whole arsenal."""
    moved = sample if him.arsenal.loc[code, "primary_fastball"] else sample[sample["pitch_type"] == code]
    values = him.grader.by_matchup(with_each_change(moved, code, np.vstack([np.zeros(3), steps])))
    values = values.reshape(-1, len(moved), len(MATCHUPS))
    changes, types = values[1:] - values[0], moved["pitch_type"]
    weights = standing.usage.loc[types].to_numpy() / types.map(types.value_counts()).to_numpy()[:, None]
    return 100 * (changes * weights).sum(axis=1)


def _in_words(pitch: pd.Series, step: np.ndarray) -> str:
    velo, ride, run = step
    rises, runs = pitch["ride_in"] > 8, pitch["run_in"] > 0
    parts = {
        f"{abs(velo):.0f} mph {'harder' if velo > 0 else 'slower'}": velo,
        f"{abs(ride):.0f} in {'more' if (ride > 0) == rises else 'less'} {'ride' if rises else 'drop'}": ride,
        f"{abs(run):.0f} in {'more' if (run > 0) == runs else 'less'} {'run' if runs else 'sweep'}": run,
    }
    return ", ".join(words for words, amount in parts.items() if amount)


def additions(him: PitcherSeason, standing: Standing) -> Iterator[Proposal]:
    """Each type that pitchers like him throw and that would not repeat a pitch of his, against the sides it helps."""
    has = {code if FAMILY[code] == "SL" else FAMILY[code] for code in him.arsenal.index}
    for code in sorted(set(CAN_BE_ADDED) & set(him.reference.profiles["pitch_type"]) - has):
        new = model_new_pitch(him, code)
        reach = Reach(him.reference, pitch := new.profile)
        shape = pitch[SHAPE].to_numpy(float)
        if not reach.is_thrown_by_peers(shape[None])[0] or distances(him.arsenal, shape[None]).min() < DISTINCT:
            continue
        stuff = him.grader.by_matchup(new.pitches).mean(axis=0)
        value = 100 * (stuff + usual_location(him.reference, code))
        usual, values = standing.usage.T.to_numpy(), standing.runs_per_100.T.to_numpy()
        after = np.column_stack([usual * (1 - new.usage[:, None]), new.usage])
        gains = mix_value(after, np.column_stack([values, value]), np.column_stack([usual, new.usage]))
        gains -= mix_value(usual, values, usual)
        used = gains < 0 if (gains < 0).any() else np.ones(len(gains), bool)
        shares = [
            f"{u:.0%} to {batters_called(him, m)}" for m, u, on in zip(MATCHUPS, new.usage, used, strict=True) if on
        ]
        yield Proposal(
            "add",
            code,
            f"Add a {kind_of(code)} ({pitch['speed_mph']:.0f} mph, "
            f"{abs(pitch['ride_in']):.0f} in of {'ride' if pitch['ride_in'] > 0 else 'drop'}, "
            f"{abs(pitch['run_in']):.0f} of {'run' if pitch['run_in'] > 0 else 'sweep'}): {' and '.join(shares)}",
            gains * used,
            NEW_PITCH_ERROR * (new.usage * used) @ standing.batters,
            reach.thrown_by(shape),
            {"stuff_plus_after": him.grader.plus(new.pitches).mean(), **pitch[CHANGE]},
        )
