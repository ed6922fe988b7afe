"""Stuff+ over the movement plane."""

import numpy as np
from matplotlib.figure import Figure

from stockyard_assets.reports.style import INK, MUTED, RULE, styled

Point = tuple[float, float]


@styled
def movement_plane_figure(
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
