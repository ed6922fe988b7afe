"""The few things that most move each pitch's Stuff+."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from stockyard_assets.explain.cells import surrogate_inputs
from stockyard_assets.explain.labels import describe_groups
from stockyard_assets.models.bundle import Bundle

Reasons = dict[tuple[int, str], str]
"""By pitcher and pitch type, such as "velocity +12, ride +6, extension -3"."""
REASONS_NAMED, SMALLEST_POINTS = 4, 1.0


def word_reasons(points: pd.DataFrame, is_fastball: Iterable[Any]) -> Reasons:
    """`points` has a row a pitcher and pitch type, and a column of SHAP values for each input, grouped as on a card."""
    groups = {label.lower(): group for label, group in describe_groups().items() if label != "Season"}
    own, on_fastball = (
        np.column_stack([points.filter(group[members]).sum(axis=1) for group in groups.values()])
        for members in ("features", "features_on_the_fastball")
    )
    labels, reasons = list(groups), {}
    for unit, row in zip(points.index, np.where(np.c_[list(is_fastball)], on_fastball, own), strict=True):
        largest = [i for i in np.argsort(-np.abs(row))[:REASONS_NAMED] if abs(row[i]) >= SMALLEST_POINTS]
        reasons[unit] = ", ".join(f"{labels[i]} {row[i]:+.0f}" for i in largest)
    return reasons


def explain_reasons(bundle: Bundle, pitches: pd.DataFrame, points_per_run: float) -> Reasons:
    """From features that hold their estimates. A pitch with no batter is explained against both sides."""
    from stockyard_assets.explain.splits import split_by_surrogates

    if pitches.empty:
        return {}
    weights = np.ones(len(pitches))
    if (no_batter := pitches["stand"].isna()).any():
        from stockyard_assets.features.matchups import same_hand_share

        share = same_hand_share(pitches[no_batter])
        sides = [pitches[~no_batter], pitches[no_batter].assign(same_hand=1), pitches[no_batter].assign(same_hand=0)]
        pitches = pd.concat(sides, ignore_index=True)
        weights = np.concatenate([np.ones(len(sides[0])), share, 1 - share])
    units = pitches.groupby(["pitcher", "pitch_type"])
    _, shap, _ = split_by_surrogates(bundle, "stuff", "plus", pitches, units.ngroup().to_numpy(), weights)
    is_fastball = units["primary_fastball"].mean() > 0.5
    points = pd.DataFrame(points_per_run * shap[:, :, 0], is_fastball.index, surrogate_inputs(bundle, "stuff"))
    return word_reasons(points, is_fastball)
