"""Plots of the model's quality."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.evaluation.noise import SAMPLE_SIZES, STABLE_AT
from stockyard_assets.grades.surface import REACH
from stockyard_assets.reports.style import INK, MUTED, SERIES, image_bytes, styled
from stockyard_assets.reports.wording import marked

SURFACE_RUNS_PER_100 = 7


@styled
def noise_and_reliability_plot(quality: pd.DataFrame) -> bytes:
    curves = quality[quality["metric"].isin(["noise_curve", "reliability"])]
    season = curves.groupby("season")["n"].sum().idxmax()
    figure = Figure((10, 3.8), layout="constrained")
    noise, reliability = figure.subplots(1, 2)
    for axes, metric, title in (
        (noise, "noise_curve", f"r with actual run value, {season}, out of sample"),
        (reliability, "reliability", "r between two samples of one pitcher"),
    ):
        for grade, rows in curves[(curves["season"] == season) & (curves["metric"] == metric)].groupby("grade"):
            label = GRADE_LABELS.get(grade, "Actual run value")
            axes.plot(rows["slice"].astype(int), rows["value"], "o-", ms=3, color=SERIES[grade], label=label)
        axes.set(xscale="log", title=title, xlabel="Pitches averaged")
        axes.set_xticks(SAMPLE_SIZES, map(str, SAMPLE_SIZES))
        axes.minorticks_off()
    reliability.axhline(STABLE_AT, color=MUTED, lw=0.8, ls=":")
    figure.legend(*reliability.get_legend_handles_labels(), loc="outside right center")
    return image_bytes(figure)


@styled
def depth_surfaces_plot(surfaces: dict[tuple[str, int], np.ndarray], simulated: bool) -> bytes:
    rows = len({name for name, _ in surfaces})
    figure = Figure((10, 7.4), layout="constrained")
    grid = figure.subplots(rows, len(surfaces) // rows)
    for axes, ((name, depth), surface) in zip(grid.ravel(), surfaces.items(), strict=True):
        limits = {"vmin": -SURFACE_RUNS_PER_100, "vmax": SURFACE_RUNS_PER_100}
        image = axes.imshow(surface, origin="lower", extent=(-REACH, REACH) * 2, cmap="RdBu_r", **limits)
        axes.add_patch(Rectangle((-1, -1), 2, 2, fill=False, color=INK))
        axes.set(title=f"{name.split('_')[1].title()}, depth {depth}", xticks=[], yticks=[])
    figure.colorbar(image, ax=grid, shrink=0.6, label="Runs per 100 pitches (blue is good for the pitcher)")
    view = "Right-hander to right-hander, over the league's counts. Catcher's view; the square is the zone."
    figure.suptitle(marked(view, simulated), color=MUTED)
    return image_bytes(figure)
