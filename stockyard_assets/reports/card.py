"""A waterfall, drawn to publish."""

from itertools import accumulate
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stockyard_assets.reports.style import HELPS, HURTS, INK, MUTED, RULE, styled
from stockyard_assets.reports.waterfall import Bar, Waterfall

WIDTH_IN, ROW_IN, HEAD_IN, FOOT_IN = 9.0, 0.5, 1.15, 1.1
MARGIN, PLOT_LEFT = 0.04, 0.40
BAR_HEIGHT = 0.56
CLEARING = {"fc": "white", "ec": "none", "pad": 1}


@styled
def draw_waterfall(waterfall: Waterfall) -> Figure:
    rows = [waterfall.start, *waterfall.steps, waterfall.end]
    row_in = ROW_IN * (1.2 if any("\n" in bar.detail for bar in rows) else 1)
    height = HEAD_IN + row_in * len(rows) + FOOT_IN
    figure = Figure((WIDTH_IN, height), facecolor="white")
    axes = figure.add_axes((PLOT_LEFT, FOOT_IN / height, 1 - MARGIN - PLOT_LEFT, row_in * len(rows) / height))
    _draw_steps(axes, waterfall)
    for row, bar in enumerate(rows):
        _label_row(figure, axes, row, bar, is_total=row in (0, len(rows) - 1))

    def write(x: float, inches_up: float, text: str, **style: Any) -> None:
        figure.text(x, inches_up / height, text, **style)

    value = f"{waterfall.end.value:z.{waterfall.decimals}f}"
    write(MARGIN, height - 0.52, waterfall.title, size=min(18, 760 / len(waterfall.title)), weight="bold")
    write(MARGIN, height - 0.83, waterfall.subtitle, size=min(10.5, 1050 / len(waterfall.subtitle)), color=MUTED)
    write(
        1 - MARGIN,
        height - 0.55,
        value,
        size=26,
        weight="bold",
        ha="right",
        color=_colour(waterfall, waterfall.end.value - waterfall.start.value),
    )
    write(MARGIN, 0.7, "■ helps the pitcher", size=9, color=HELPS)
    write(MARGIN + 0.16, 0.7, "■ hurts him", size=9, color=HURTS)
    write(MARGIN, 0.33, waterfall.meaning, size=8, color=MUTED)
    write(MARGIN, 0.15, waterfall.footer, size=min(8, 1130 / len(waterfall.footer)), color=MUTED)
    return figure


def _colour(waterfall: Waterfall, change: float) -> str:
    if not round(change, waterfall.decimals):
        return MUTED
    return HELPS if (change >= 0) == waterfall.higher_is_better else HURTS


def _draw_steps(axes: Axes, waterfall: Waterfall) -> None:
    levels = list(accumulate((bar.value for bar in waterfall.steps), initial=waterfall.start.value))
    places = waterfall.decimals
    room = 0.16 * (max(levels) - min(levels)) or 1
    last = len(levels)
    axes.set(xlim=(min(levels) - room, max(levels) + room), ylim=(last + 0.5, -0.5), yticks=[], xlabel=waterfall.unit)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color=RULE, lw=0.6)
    axes.set_axisbelow(True)
    axes.axvline(levels[0], color=MUTED, lw=0.8, ls=(0, (2, 3)))
    for row, level in enumerate(levels):
        axes.plot([level, level], [row, row + 1], color=MUTED, lw=0.8, zorder=1)
    for row, (bar, left) in enumerate(zip(waterfall.steps, levels, strict=False), 1):
        colour, rightward = _colour(waterfall, bar.value), bar.value >= 0
        axes.barh(row, bar.value, BAR_HEIGHT, left, color=colour, zorder=2)
        _beside(axes, f"{bar.value:+z.{places}f}", left + bar.value, row, rightward, colour)
    for row, bar in ((0, waterfall.start), (last, waterfall.end)):
        axes.plot(bar.value, row, "D", color=INK, ms=7)
        _beside(axes, f" {bar.value:z.{places}f}", bar.value, row, True, INK)


def _beside(axes: Axes, text: str, x: float, row: int, rightward: bool, colour: str) -> None:
    side: dict[str, Any] = {"xytext": (5 if rightward else -5, 0), "ha": "left" if rightward else "right"}
    axes.annotate(
        text, (x, row), textcoords="offset points", va="center", weight="bold", color=colour, bbox=CLEARING, **side
    )


def _label_row(figure: Figure, axes: Axes, row: int, bar: Bar, is_total: bool) -> None:
    at: dict[str, Any] = {
        "xy": (MARGIN, row),
        "xycoords": (figure.transFigure, axes.transData),
        "textcoords": "offset points",
        "annotation_clip": False,
    }
    lift = 5.5 * len(bar.detail.splitlines())
    axes.annotate(bar.label, xytext=(0, lift), va="center", size=11, weight="bold" if is_total else "normal", **at)
    axes.annotate(bar.detail, xytext=(0, lift - 7.5), va="top", size=8.5, color=MUTED, **at)
