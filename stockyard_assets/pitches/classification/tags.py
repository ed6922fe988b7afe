"""Each device pitch's type: the coach's tag, unless there is none or the physics contradicts it."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from stockyard_assets.compute.groups import Groups, lookup
from stockyard_assets.compute.trees import Trees
from stockyard_assets.pitches.classification.inputs import TYPES, classifier_inputs
from stockyard_assets.pitches.eligibility import within_bounds
from stockyard_assets.sources.savant.adapter import SAVANT
from stockyard_assets.store.tables.pitches import DELIVERY

MODEL_FILE = Path(__file__).with_name("classifier.npz")
ANY_FASTBALL = "FB"
# What MLB might call a pitch that was rightly given each tag. People differ at these borders, and the coach decides.
COULD_BE = {
    **dict.fromkeys([ANY_FASTBALL, "FF"], ("FF", "SI", "FC")),
    "SI": ("FF", "SI"),
    "FC": ("FF", "FC", "SL"),
    "SL": ("FC", "SL", "ST", "CU"),
    **dict.fromkeys(["ST", "SV", "CU", "KC"], ("SL", "ST", "CU")),
    **dict.fromkeys(["CH", "FS", "FO", "SC"], ("CH", "FS")),
    "KN": ("SL", "CU", "CH", "FS"),
}
CONTRADICTED_BELOW = 0.02
NEIGHBOURS = [("FF", "SI"), ("SL", "ST"), ("SL", "FC"), ("SL", "CU"), ("ST", "CU"), ("CH", "FS")]
# In inches and mph together. The two halves of one pitch's scatter are about this far apart, and two pitches further.
LEAST_APART = 6.0
# MLB's shares of `TYPES`, and how many of his own pitches they are worth.
LEAGUE_MIX, MIX_PRIOR_PITCHES, MIX_STEPS = np.array([0.32, 0.16, 0.08, 0.15, 0.07, 0.09, 0.10, 0.03]), 10, 4


def with_pitch_types(pitches: pd.DataFrame) -> pd.DataFrame:
    """Savant's pitches keep their own types."""
    if (from_device := (pitches["source"] != SAVANT).to_numpy()).any():
        pitch_type = pitches["pitch_type"].mask(from_device)
        if (tracked := from_device & within_bounds(pitches, DELIVERY)).any():
            pitch_type[tracked] = _settle(pitches[tracked])
        return pitches.assign(pitch_type=pitch_type)
    return pitches


def describe_changes(pitches: pd.DataFrame) -> list[str]:
    typed = pitches.loc[(pitches["source"] != SAVANT) & pitches["pitch_type"].notna(), ["tagged_type", "pitch_type"]]
    tag, final = typed["tagged_type"], typed["pitch_type"]
    changed = tag.notna() & (tag != final) & ~((tag == ANY_FASTBALL) & final.isin(["FF", "SI"]))
    said = (
        f"Pitch types: {(tag.notna() & ~changed).sum():,} tags were kept, {changed.sum():,} that the physics "
        f"contradicts were changed, and {tag.isna().sum():,} untagged pitches were classified."
    )
    return [said] if len(typed) else []


def _settle(pitches: pd.DataFrame) -> np.ndarray:
    tag, pitchers = pitches["tagged_type"], Groups(pitches["pitcher"], pitches["hand"])
    odds = np.exp(_classifier().predict(classifier_inputs(pitches)))
    chances = odds / odds.sum(axis=1, keepdims=True)
    could_be = lookup(
        tag, {code: np.isin(TYPES, types) for code, types in COULD_BE.items()}, np.zeros(len(TYPES), bool)
    )
    kept = (chances * could_be).sum(axis=1) >= CONTRADICTED_BELOW
    # With one type of pitch alone, there is no fastball to measure it against, and so nothing to doubt the tag by.
    kept |= (
        tag.notna().to_numpy()
        & (Groups(pitchers.codes, tag).total() == pitchers.total())
        & (tag != ANY_FASTBALL).to_numpy()
    )
    likely = _within_his_arsenal(chances, pitchers)
    fastball = np.where(likely[:, TYPES.index("SI")] > likely[:, TYPES.index("FF")], "SI", "FF")
    types = np.where(kept, np.where(tag == ANY_FASTBALL, fastball, tag), np.array(TYPES)[likely.argmax(axis=1)])
    return _without_false_splits(types, ~kept | (tag == ANY_FASTBALL).to_numpy(), pitches, pitchers)


def _without_false_splits(types: np.ndarray, free: np.ndarray, pitches: pd.DataFrame, pitchers: Groups) -> np.ndarray:
    """One pitch that lies on the border of two types is given the commoner. Only the `free` rows may change."""
    shapes = [pitches[name].to_numpy() for name in ("horizontal_break_in", "induced_vertical_break_in", "speed_mph")]
    for one, other in NEIGHBOURS:
        is_one, is_other = types == one, types == other
        apart = np.sqrt(
            sum((pitchers.mean(values, is_one) - pitchers.mean(values, is_other)) ** 2 for values in shapes)
        )
        commoner = np.where(pitchers.total(is_one) >= pitchers.total(is_other), one, other)
        types = np.where(free & (is_one | is_other) & (apart < LEAST_APART), commoner, types)
    return types


def _within_his_arsenal(chances: np.ndarray, pitchers: Groups) -> np.ndarray:
    """The same chances with his own mix in place of the league's, so that one pitch is not split among three types."""
    likely = chances
    for _ in range(MIX_STEPS):
        mix = np.column_stack([pitchers.total(column) for column in likely.T]) + MIX_PRIOR_PITCHES * LEAGUE_MIX
        likely = chances * mix / LEAGUE_MIX
        likely /= likely.sum(axis=1, keepdims=True)
    return likely


@cache
def _classifier() -> Trees:
    return Trees.load(MODEL_FILE)
