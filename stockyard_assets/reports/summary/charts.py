"""Movement, locations and velocity. Left and right are as the pitcher sees them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stockyard_assets.reports.colours import INK, MUTED, PITCH_COLOURS, RULE
from stockyard_assets.reports.summary.canvas import Box, Canvas, Dots, Line, Text
from stockyard_assets.reports.summary.contents import Summary

HEADING, SMALL = 10.5, 8
BREAK_REACH_IN = 26
# In halves of the zone's width and height.
REACH_ACROSS, REACH_UP = 2.15, 2.3
FEW_DOTS, MOST_DOTS, USUAL_SHARE = 200, 600, 0.05
# The diameter of a dot among hundreds.
FAINT = 4.5
SIDES = {"L": "To left-handed batters", "R": "To right-handed batters", "": "Locations"}


def draw_movement(canvas: Canvas, box: Box, summary: Summary) -> None:
    plot = _headed(canvas, box, "Movement", "inches, pitcher's view")
    centre_x, centre_y = plot.left + plot.width / 2, plot.top + plot.height / 2
    half = min(plot.width, plot.height) / 2
    scale, arm = half / BREAK_REACH_IN, 1 if summary.overall["hand"] == "R" else -1
    circle = np.linspace(0, 2 * np.pi, 41)
    for inches in (12, 24):
        canvas.add(Line(centre_x + inches * scale * np.cos(circle), centre_y + inches * scale * np.sin(circle)))
        canvas.add(Text(centre_x + 3, centre_y + inches * scale - 3, str(inches), SMALL, MUTED))
    canvas.add(
        Line([centre_x - half, centre_x + half], [centre_y] * 2),
        Line([centre_x] * 2, [centre_y - half, centre_y + half]),
        Text(centre_x + 3, centre_y - half + 3, "ride", SMALL, MUTED),
        Text(centre_x + arm * half, centre_y + half, "arm side", SMALL, MUTED, "right" if arm > 0 else "left"),
        Text(centre_x - arm * half, centre_y + half, "glove side", SMALL, MUTED, "left" if arm > 0 else "right"),
    )

    def place(run: np.ndarray, ride: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return centre_x + np.clip(arm * run * scale, -half, half), centre_y - np.clip(ride * scale, -half, half)

    x, y = place(summary.points["run_in"], summary.points["ride_in"])
    _scatter(canvas, summary, x, y, np.ones(len(x), bool), 7 if len(x) < FEW_DOTS else FAINT)
    for row in reversed(summary.types):
        if row["pitches"] > 2:
            _badge(canvas, *place(np.array([row["run_in"]]), np.array([row["ride_in"]])), row["pitch_type"])


def batter_sides(summary: Summary) -> list[str]:
    """The location charts that he has: one a side, or one in all for a bullpen."""
    if np.isnan(summary.points["zone_right"]).all():
        return []
    return ["L", "R"] if summary.overall["faced_batters"] else [""]


def draw_locations(canvas: Canvas, box: Box, summary: Summary, stand: str) -> None:
    points = summary.points
    thrown = points["stand"] == stand
    shown = thrown & ~np.isnan(points["zone_right"] + points["zone_z"])
    mix = [(row["pitch_type"], (points["pitch_type"][thrown] == row["pitch_type"]).sum()) for row in summary.types]
    most = [f"{code} {count / thrown.sum():.0%}" for code, count in sorted(mix, key=lambda m: -m[1])[:3] if count]
    plot = _headed(canvas, box, SIDES[stand], f"{thrown.sum():,} pitches: {', '.join(most)}" if most else "none")
    scale = min(plot.width / 2 / REACH_ACROSS, plot.height / 2 / REACH_UP / 1.07)
    centre_x, centre_y, wide, tall = plot.left + plot.width / 2, plot.top + plot.height / 2, scale, 1.07 * scale
    plate = centre_y + (REACH_UP - 0.15) * tall + np.array([6, 6, 0, -5, 0, 6])
    canvas.add(Line(centre_x + 0.77 * wide * np.array([-1, 1, 1, 0, -1, -1]), plate, RULE, 1.2))
    if stand:
        edge = centre_x + (1 if stand == "R" else -1) * 1.55 * wide
        canvas.add(Text(edge, plate[0], "batter", SMALL, MUTED, "center"))
    x = centre_x + wide * points["zone_right"].clip(-REACH_ACROSS, REACH_ACROSS)
    y = centre_y - tall * points["zone_z"].clip(-REACH_UP, REACH_UP)
    few = max((points["stand"] == side).sum() for side in SIDES) < FEW_DOTS
    _scatter(canvas, summary, x, y, shown, 7 if few else FAINT, points["whiff"] if few else None)
    if few and (points["whiff"] & shown).any():
        key = np.array([box.left + box.width - 40]), np.array([box.top + 7])
        canvas.add(Dots(*key, INK, 8), Dots(*key, RULE, 5.5), Text(key[0][0] + 7, box.top + 10, "whiff", SMALL, MUTED))
    canvas.add(
        Line(centre_x + wide * np.array([-1, 1, 1, -1, -1]), centre_y + tall * np.array([-1, -1, 1, 1, -1]), INK, 1)
    )
    if not few:
        _usual_spots(canvas, summary, x, y, shown)


def draw_velocity(canvas: Canvas, box: Box, summary: Summary) -> None:
    """Pitch by pitch while they are few, and otherwise outing by outing."""
    points = summary.points
    games, speed = pd.factorize(points["game_pk"])[0], points["speed_mph"].astype(float)
    one_game = not games.any()
    by_pitch = one_game or len(speed) < FEW_DOTS
    plot = _headed(canvas, box, "Velocity", "mph, pitch by pitch" if by_pitch else "mph, by outing")
    left, width, bottom = plot.left + 22, plot.width - 28, plot.top + plot.height - 13
    low, high = np.percentile(speed, [0, 100] if by_pitch else [0.5, 99.5]) + np.array([-1, 1])
    order = points["number"] - 1 if one_game else np.arange(len(speed)) if by_pitch else games
    x = left + width * (order + 0.5) / (order.max() + 1)

    def height(mph: np.ndarray) -> np.ndarray:
        return bottom - (bottom - plot.top) * ((mph - low) / (high - low)).clip(0, 1)

    step = 5 if high - low > 10 else 2 if high - low > 4 else 1
    ticks = np.arange(np.ceil(low / step) * step, high, step)
    for mph, y in zip(ticks, height(ticks), strict=True):
        canvas.add(
            Line([left, left + width], [y, y], RULE, 0.6), Text(left - 4, y + 3, f"{mph:.0f}", SMALL, MUTED, "right")
        )
    free_from = left - 1
    for first, label in _time_labels(summary, one_game):
        if free_from <= (at := x[first] - width / 2 / (order.max() + 1)) <= left + width - 5 * len(label):
            canvas.add(
                Line([at, at], [plot.top, bottom + 11], RULE, 0.6), Text(at + 3, bottom + 11, label, SMALL, MUTED)
            )
            free_from = at + 5 * len(label) + 8
    if by_pitch:
        _scatter(canvas, summary, x, height(speed), np.ones(len(x), bool), diameter=5)
        return
    for row in reversed(summary.types):
        own, colour = points["pitch_type"] == row["pitch_type"], PITCH_COLOURS[row["pitch_type"]]
        _, firsts, game = np.unique(order[own], return_index=True, return_inverse=True)
        y = height(np.bincount(game, speed[own]) / np.bincount(game))
        canvas.add(Line(x[own][firsts], y, colour, 1.2), Dots(x[own][firsts], y, colour, 4))


def _time_labels(summary: Summary, one_game: bool) -> Iterator[tuple[int, str]]:
    """Each with the position of its first pitch."""
    points = summary.points
    if one_game and summary.overall["faced_batters"]:
        innings, firsts = np.unique(points["inning"], return_index=True)
        yield from zip(firsts, (f"inn. {inning:.0f}" for inning in innings), strict=True)
    elif not one_game:
        days, firsts = np.unique(points["game_date"].astype("datetime64[D]"), return_index=True)
        yield from ((first, f"{day:%b} {day.day}") for first, day in zip(firsts, days.tolist(), strict=True) if day)


def _headed(canvas: Canvas, box: Box, heading: str, detail: str) -> Box:
    canvas.add(
        Text(box.left, box.top + 10, heading, HEADING, bold=True), Text(box.left, box.top + 22, detail, SMALL, MUTED)
    )
    return Box(box.left, box.top + 30, box.width, box.height - 32)


def _scatter(
    canvas: Canvas,
    summary: Summary,
    x: np.ndarray,
    y: np.ndarray,
    shown: np.ndarray,
    diameter: float,
    ringed: np.ndarray | None = None,
) -> None:
    """A long season is thinned at random, which keeps its mix."""
    if (count := shown.sum()) > MOST_DOTS:
        shown = shown & (np.random.default_rng(0).random(len(x)) < MOST_DOTS / count)
    opacity = 0.45 if diameter == FAINT else 0.85
    for row in summary.types:
        own = shown & (summary.points["pitch_type"] == row["pitch_type"])
        if ringed is not None and (whiffs := own & ringed).any():
            canvas.add(Dots(x[whiffs], y[whiffs], INK, diameter + 2.6))
            canvas.add(Dots(x[whiffs], y[whiffs], PITCH_COLOURS[row["pitch_type"]], diameter))
        if own.any():
            canvas.add(Dots(x[own], y[own], PITCH_COLOURS[row["pitch_type"]], diameter, opacity))


def _usual_spots(canvas: Canvas, summary: Summary, x: np.ndarray, y: np.ndarray, shown: np.ndarray) -> None:
    """Hundreds of dots hide where each pitch goes, so each that he leans on is named at its centre."""
    for row in reversed(summary.types):
        if (own := shown & (summary.points["pitch_type"] == row["pitch_type"])).sum() > USUAL_SHARE * shown.sum():
            _badge(canvas, np.median(x[own], keepdims=True), np.median(y[own], keepdims=True), row["pitch_type"])


def _badge(canvas: Canvas, x: np.ndarray, y: np.ndarray, pitch_type: str) -> None:
    canvas.add(Dots(x, y, "#ffffff", 17), Dots(x, y, PITCH_COLOURS[pitch_type], 15))
    canvas.add(Text(x[0], y[0] + 2.6, pitch_type, 7, "#ffffff", "center", True))
