"""Plots of projections."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from stockyard_assets.projection.width_drivers import DRIVERS
from stockyard_assets.reports.projection_tables import FORMATS, LABELS, period, projected_part, side_names
from stockyard_assets.reports.results import BOX_SCORE
from stockyard_assets.reports.style import HELPS, HURTS, INK, MUTED, RULE, image_bytes, styled
from stockyard_assets.reports.wording import HEADINGS, cell
from stockyard_assets.store.tables.grades import PLUS_NAMES
from stockyard_assets.store.tables.projections import RATES, STATS

POINTS_DRAWN = 500
SIDES = (HELPS, HURTS)


@styled
def width_beeswarm(inputs: pd.DataFrame, shap_values: pd.DataFrame) -> bytes:
    figure = Figure((8, 4.2), layout="constrained")
    axes, order = figure.subplots(), shap_values.abs().mean().sort_values().index
    shown, random = inputs.index[-POINTS_DRAWN:], np.random.default_rng(0)
    for row, name in enumerate(order):
        values = shap_values.loc[shown, name]
        crowd = values.groupby(pd.cut(values, 25), observed=True).transform("size")
        height = row + 0.38 * random.uniform(-1, 1, len(values)) * crowd / crowd.max()
        points = axes.scatter(
            values, height, c=inputs.loc[shown, name].rank(pct=True), s=6, cmap="coolwarm", vmin=0, vmax=1
        )
    axes.axvline(0, color=MUTED, lw=0.8)
    axes.set_yticks(range(len(order)), [DRIVERS[name] for name in order])
    axes.set(title="What widens a starter's 90% WAR interval", xlabel="SHAP value, in WAR of width")
    figure.colorbar(points, ax=axes, shrink=0.7).set_ticks([0, 1], labels=["low", "high"])
    return image_bytes(figure)


@styled
def projection_figure(projections: pd.DataFrame, footer: str) -> Figure:
    """A panel for each figure, and in it a bar for each pitcher and horizon."""
    rows, pitchers = projections.to_dict("records"), list(dict.fromkeys(projections["pitcher"]))
    labels = [f"{row['name']}, {period(row).lower()}" for row in rows]
    figure = Figure((11, 2.6 + 1.0 * len(rows)), layout="constrained")
    _draw_projections(figure, rows, labels, [SIDES[pitchers.index(row["pitcher"]) % 2] for row in rows])
    return _with_footer(figure, footer)


@styled
def draw_comparison(comparison: pd.DataFrame, footer: str) -> Figure:
    """Grades with their intervals, results, and then the two projections."""
    rows, names = comparison.to_dict("records"), side_names(comparison)
    heights = [3.6, 5] if comparison["projected_season"].notna().any() else [3.9]
    figure = Figure((11, sum(heights)), layout="constrained")
    above, *below = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0]
    grades, results = above.subplots(1, 2, width_ratios=[3, 2])
    shown = [*BOX_SCORE, "actual_runs_per_100", "gap_per_100"]
    for side, (row, colour) in enumerate(zip(rows, SIDES, strict=True)):
        for line, grade in enumerate(PLUS_NAMES):
            if pd.notna(row[grade]):
                height = line + 0.36 * side - 0.18
                grades.errorbar(row[grade], height, xerr=row[f"{grade}_margin"], fmt="o", color=colour)
                end = (row[grade] + row[f"{grade}_margin"], height)
                grades.annotate(f"{row[grade]:.0f}", end, (5, 0), textcoords="offset points", va="center", color=colour)
        for line, name in enumerate(shown):
            results.text(side + 1, line, cell(name, row) or "n/a", ha="right", va="center", color=colour)
    grades.axvline(100, color=RULE, zorder=0)
    grades.margins(x=0.12)
    grades.set_yticks(range(len(PLUS_NAMES)), [HEADINGS[grade] for grade in PLUS_NAMES], color=INK)
    grades.set(ylim=(len(PLUS_NAMES) - 0.5, -0.5), title="Grades, with 90% intervals")
    results.set_yticks(range(len(shown)), [HEADINGS[name] for name in shown], color=INK)
    results.set(xlim=(0.3, 2.3), ylim=(len(shown) - 0.5, -0.5), xticks=[], title="Results", frame_on=False)
    results.tick_params(length=0)
    above.legend([Patch(color=colour) for colour in SIDES], names, loc="outside upper left", ncols=2, fontsize=13)
    projected = [(projected_part(row), row["name"], colour) for row, colour in zip(rows, SIDES, strict=True)]
    if projected := [side for side in projected if pd.notna(side[0]["season"])]:
        labels = [f"{name}, for {period(row).lower()}" for row, name, _ in projected]
        _draw_projections(below[0], [row for row, *_ in projected], labels, [colour for *_, colour in projected])
    return _with_footer(figure, footer)


def _draw_projections(figure: Figure | SubFigure, rows: list[Any], labels: list[str], colours: list[str]) -> None:
    stats = [stat for stat in STATS if any(pd.notna(row[stat]) for row in rows)]
    across = 2 if len(stats) == len(RATES) else min(len(stats), 3)
    panels = figure.subplots(len(stats) // across, across, sharey=True, squeeze=False)
    for axes, stat in zip(panels.flat, stats, strict=True):
        inner = ("war_p25", "war_p75") if stat == "war" else (f"true_{stat}_low", f"true_{stat}_high")
        for line, (row, colour) in enumerate(zip(rows, colours, strict=True)):
            for low, high in ((f"{stat}_low", f"{stat}_high"), *([inner] if inner[0] in row else [])):
                axes.barh(line, row[high] - row[low], 0.36, row[low], color=colour, alpha=0.3)
            axes.plot(row[stat], line, "o", color=INK, ms=5)
            axes.text(row[stat], line - 0.24, f"{row[stat]:{FORMATS[stat]}}", ha="center", size=9)
        axes.use_sticky_edges = False
        axes.margins(x=0.06)
        axes.set_yticks(range(len(rows)), labels, color=INK)
        axes.set(ylim=(len(rows) - 0.55, -0.7), title=LABELS[stat])
        if stat.endswith("rate"):
            axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    key = "Projections. Light bars: 90% intervals for the result. Dark: for his true level, or WAR's middle half."
    figure.suptitle(key, x=0.01, ha="left", size=10, color=MUTED)


def _with_footer(figure: Figure, footer: str) -> Figure:
    figure.supxlabel(textwrap.fill(footer, 170), color=MUTED, size=8, x=0.01, ha="left")
    return figure
