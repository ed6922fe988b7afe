"""Stuff+ over the movement plane."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stockyard_assets.daily.whatif import PLANE_INCHES, StuffGrader, movement_plane
from stockyard_assets.reports.style import INK, MUTED, RULE, styled
from stockyard_assets.store.vocabulary import PITCH_TYPES

Point = tuple[float, float]


def whatif_figure(
    grader: StuffGrader, name: str, before: pd.DataFrame, after: pd.DataFrame, pitch_type: str, footer: str
) -> Figure:
    pitches, ranges = after[after["pitch_type"] == pitch_type], grader.bundle.card["ranges"].get(pitch_type, {})
    title = f"{name}: {PITCH_TYPES[pitch_type][0].lower()} at {pitches['speed_mph'].mean():.1f} mph"
    was, others = _mean_breaks(before).get(pitch_type), _mean_breaks(after)
    now = others.pop(pitch_type)
    return _draw(PLANE_INCHES, movement_plane(grader, pitches), ranges, was, now, others, title, footer)


def _mean_breaks(pitches: pd.DataFrame) -> dict[str, Point]:
    means = pitches.groupby("pitch_type")[["run_in", "ride_in"]].mean().astype(float).round(1)
    return {pitch_type: (run, ride) for pitch_type, run, ride in means.itertuples()}


@styled
def _draw(
    inches: np.ndarray,
    plane: np.ndarray,
    ranges: dict[str, list[float]],
    before: Point | None,
    after: Point,
    others: dict[str, Point],
    title: str,
    footer: str,
) -> Figure:
    """Points are (run, ride). The plane is drawn only within `ranges`, where the model has seen such pitches."""
    figure = Figure((7.4, 6.8), layout="constrained")
    axes, step = figure.subplots(), inches[1] - inches[0]
    (left, right), (bottom, top) = (ranges.get(name, [inches[0], inches[-1]]) for name in ("run_in", "ride_in"))
    seen = np.outer(
        (inches >= bottom - step) & (inches <= top + step), (inches >= left - step) & (inches <= right + step)
    )
    reach = max(np.abs(plane[seen] - 100).max(), 10)
    levels = 100 + np.arange(-np.ceil(reach / 5), np.ceil(reach / 5) + 0.1, 0.5) * 5
    filled = axes.contourf(inches, inches, np.ma.masked_where(~seen, plane), levels, cmap="RdBu")
    figure.colorbar(filled, ax=axes, shrink=0.75, label="Stuff+")
    for line in (axes.axhline, axes.axvline):
        line(0, color=RULE, lw=0.8, zorder=0)
    marks = {
        **others,
        **({"now": before} if before and before != after else {}),
        "what if" if before != after else "now": after,
    }
    for label, point in marks.items():
        is_changed = point is after
        axes.plot(*point, "o", ms=10 if is_changed else 7, color=INK if is_changed else "white", mec=INK)
        offset = (9, 5) if is_changed else (9, -10)
        box = {"fc": "white", "ec": "none", "alpha": 0.75, "pad": 1}
        axes.annotate(
            label, point, offset, textcoords="offset points", weight="bold" if is_changed else "normal", bbox=box
        )
    axes.set(title=title, xlabel="Break to the arm side, inches", ylabel="Ride, inches", aspect="equal")
    figure.supxlabel(
        f"Blank: the model has seen hardly any such pitch of this type.\n{footer}",
        color=MUTED,
        size=8,
        x=0.01,
        ha="left",
    )
    return figure
