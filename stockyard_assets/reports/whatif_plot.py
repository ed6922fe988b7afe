"""Stuff+ over the movement plane."""

from functools import partial
from math import dist
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure

from stockyard_assets.advice.reach import CHANGE
from stockyard_assets.advice.whatif import PLANE_INCHES, Change, Plane, movement_plane
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.reports.style import INK, MUTED, RULE, styled

Point = tuple[float, float]
"""Inches of run and of ride."""
WARNINGS = {"unseen": "a guess", "out_of_reach": "probably out of his reach"}
LABEL_BOX = {"fc": "white", "ec": "none", "alpha": 0.75, "pad": 1}


@styled
def whatif_figure(change: Change, arsenal: pd.DataFrame, footer: str) -> Figure:
    grader, pitch_type, after = change.him.grader, change.of_most_interest, change.after
    old, new = (pitches[pitches["pitch_type"] == pitch_type] for pitches in (change.before, after))
    figure = Figure((7.4, 7.3), layout="constrained")
    axes = figure.subplots()
    plane, row = movement_plane(change), arsenal.set_index("pitch_type").loc[pitch_type]
    figure.colorbar(_draw_plane(axes, plane), ax=axes, shrink=0.75, label="Stuff+")
    after = after[after["pitch_type"].isin([*change.him.arsenal.index, pitch_type, change.added])]
    others = _mean_breaks(after)
    point, was = others.pop(pitch_type), _mean_breaks(old).get(pitch_type)
    _draw_arsenal(axes, others | ({"now": was} if was and was != point else {}), point)

    def describe(pitches: pd.DataFrame) -> str:
        speed, ride, run = pitches[CHANGE].mean()
        return f"{speed:.1f} mph, ride {ride:z.1f}, run {run:z.1f}, Stuff+ {grader.plus(pitches).mean():.1f}"

    warnings = " and ".join(words for name, words in WARNINGS.items() if row[name])
    lines = [f"{change.him.name}: {PITCH_TYPES[pitch_type][0].lower()}"]
    lines += [f"Now: {describe(old)}"] if len(old) else []
    lines += [f"What if: {describe(new)}", *([f"This is {warnings}."] if warnings else [])]
    axes.set(title="\n".join(lines), xlabel="Break to the arm side, inches", ylabel="Ride, inches", aspect="equal")
    reach = "Outlined: within his reach." if plane.within_reach.any() else "No shape is known to be within his reach."
    note = f"Blank: no pitcher throws such a pitch. {reach}\n{footer}"
    figure.supxlabel(note, color=MUTED, size=8, x=0.01, ha="left")
    return figure


def _mean_breaks(pitches: pd.DataFrame) -> dict[str, Point]:
    means = pitches.groupby("pitch_type")[["run_in", "ride_in"]].mean().astype(float).round(1)
    return {pitch_type: (run, ride) for pitch_type, run, ride in means.itertuples()}


def _draw_plane(axes: Axes, plane: Plane) -> ContourSet:
    for line in (axes.axhline, axes.axvline):
        line(0, color=RULE, lw=0.8, zorder=0)
    if plane.within_reach.any():
        axes.contour(PLANE_INCHES, PLANE_INCHES, plane.within_reach, [0.5], colors=INK, linewidths=1)
    steps = np.ceil(np.nanmax(np.abs(plane.stuff_plus - 100), initial=10) / 5)
    levels = 100 + 5 * np.arange(-steps, steps + 0.1, 0.5)
    return axes.contourf(PLANE_INCHES, PLANE_INCHES, np.ma.masked_invalid(plane.stuff_plus), levels, cmap="RdBu")


def _draw_arsenal(axes: Axes, others: dict[str, Point], changed: Point) -> None:
    points = [*others.values(), changed]
    for label, point in (others | {"what if": changed}).items():
        is_changed = point is changed
        axes.plot(*point, "o", ms=10 if is_changed else 7, color=INK if is_changed else "white", mec=INK)
        # A sinker and a changeup often all but coincide, so each label points away from the nearest pitch.
        nearest = min((other for other in points if other is not point), key=partial(dist, point), default=point)
        upward = point[::-1] >= nearest[::-1]
        style: dict[str, Any] = {
            "weight": "bold" if is_changed else "normal",
            "bbox": LABEL_BOX,
            "textcoords": "offset points",
        }
        axes.annotate(label, point, (7, 7 if upward else -14), **style)
