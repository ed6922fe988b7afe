"""Plots of WAR projections."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stockyard_assets.projection.width_drivers import DRIVERS
from stockyard_assets.reports.style import HELPS, HURTS, INK, MUTED, RULE, image_bytes, styled

POINTS_DRAWN = 500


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
    """Each pitcher's 90%, 80% and 50% intervals, with his mean."""
    figure = Figure((8, 1.6 + 0.8 * len(projections)), layout="constrained")
    axes = figure.subplots()
    axes.use_sticky_edges = False
    for row, (pitcher, colour) in enumerate(zip(projections.to_dict("records"), (HELPS, HURTS), strict=False)):
        for low, high in (("low", "high"), ("p10", "p90"), ("p25", "p75")):
            start, end = pitcher[f"war_{low}"], pitcher[f"war_{high}"]
            axes.barh(row, end - start, 0.45, start, color=colour, alpha=0.3)
        axes.plot(pitcher["war"], row, "o", color=INK)
        label = f"{pitcher['war']:.1f}  ({pitcher['war_low']:.1f} to {pitcher['war_high']:.1f})"
        axes.text(pitcher["war"], row - 0.28, label, ha="center")
    axes.axvline(0, color=RULE, zorder=0)
    axes.set_yticks(range(len(projections)), projections["name"], color=INK)
    axes.set(ylim=(len(projections) - 0.5, -0.6), xlabel="WAR: the mean, with 50%, 80% and 90% intervals")
    axes.set_title(f"Projected {projections['season'].iloc[0]} WAR")
    figure.supxlabel(footer, color=MUTED, size=8, x=0.01, ha="left")
    return figure
