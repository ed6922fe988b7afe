"""The summary's layout, from top to bottom. Each part takes where it starts, and returns where it ends."""

from collections.abc import Sequence
from math import isnan

import numpy as np
from matplotlib.figure import Figure

from stockyard_assets.reports.colours import HELPS, HURTS, INK, MUTED, PANEL, PITCH_COLOURS, RULE
from stockyard_assets.reports.glossary import IN_BRIEF
from stockyard_assets.reports.summary import cells, charts
from stockyard_assets.reports.summary.canvas import Box, Canvas, Dots, Fill, Line, Text
from stockyard_assets.reports.summary.contents import Summary
from stockyard_assets.reports.summary.figures import as_figure, fitted, text_width, wrapped

WIDTH, MARGIN, GAP = 720, 26, 10
INNER = WIDTH - 2 * MARGIN
NAME_WIDTH, GRADE_WIDTH, ROW_HEIGHT = 88, 58, 32
FINE_PRINT = 7
WHITE, ON_INK = "#ffffff", "#c3ccd6"


def draw_summary(summary: Summary) -> Figure:
    canvas = Canvas()
    y = draw_page(canvas, summary)
    y = draw_paragraph(canvas, y + 6, " ".join(cells.explanations(summary)))
    return as_figure(canvas, WIDTH, draw_paragraph(canvas, y + 4, cells.source(summary)) + 18)


def draw_page(canvas: Canvas, summary: Summary) -> float:
    y = draw_banner(canvas, summary.name, summary.subtitle, summary.league, cells.release(summary))
    y = _box_score(canvas, y, summary)
    y = _grades(canvas, y, summary)
    y = _charts(canvas, y + 12, summary)
    return _pitch_table(canvas, y + 8, summary)


def draw_banner(canvas: Canvas, title: str, subtitle: str, league: str, aside: str = "") -> float:
    canvas.add(
        Fill(Box(0, 0, WIDTH, 74), INK),
        Text(MARGIN, 38, title, fitted(title, 25, INNER - 140, True), WHITE, bold=True),
        Text(MARGIN, 59, subtitle, fitted(subtitle, 11.5, INNER - text_width(aside, 8.5) - GAP), WHITE),
        Text(WIDTH - MARGIN, 27, "STOCKYARD", 10, ON_INK, "right", True),
        Text(WIDTH - MARGIN, 40, f"100 is {league}'s average", 8.5, ON_INK, "right"),
        Text(WIDTH - MARGIN, 59, aside, 8.5, ON_INK, "right"),
    )
    return 74


def draw_paragraph(canvas: Canvas, y: float, text: str, size: float = FINE_PRINT, colour: str = MUTED) -> float:
    for line in wrapped(text, size, 0.98 * INNER):
        y += 1.35 * size
        canvas.add(Text(MARGIN, y, line, size, colour))
    return y


def tinted(box: Box, grade: cells.Grade) -> Fill:
    return Fill(box, HELPS if grade.tint > 0 else HURTS, round(0.42 * abs(grade.tint), 2))


def _box_score(canvas: Canvas, y: float, summary: Summary) -> float:
    line = cells.box_score(summary)
    for column, (heading, text) in enumerate(line.items()):
        x = MARGIN + (column + 0.5) * INNER / max(len(line), 4)
        canvas.add(Text(x, y + 28, text, 17, INK, "center", True), Text(x, y + 41, heading, 8.5, MUTED, "center"))
    if caveat := cells.caveat(summary):
        y = draw_paragraph(canvas, y + 44, caveat, 8.5, HURTS) - 44
    return y + 52


def _grades(canvas: Canvas, y: float, summary: Summary) -> float:
    shown = cells.shown_grades(summary)
    width = (INNER - 3 * GAP) / 4
    for column, name in enumerate(shown):
        grade, left = cells.grade_of(summary.overall, name), MARGIN + column * (width + GAP)
        x, box = left + 10, Box(left, y, width, 76)
        after = x + text_width(grade.value, 27, True) + 6
        canvas.add(
            Fill(box, PANEL),
            tinted(box, grade),
            Text(x, y + 16, grade.label, 10.5, bold=True),
            Text(left + width - 8, y + 16, cells.on_mlb_scale(summary, name), 8.5, INK, "right"),
            Text(x, y + 27, IN_BRIEF[name], 7.5),
            Text(x, y + 56, grade.value, 27, bold=True),
            Text(after, y + 44, grade.margin, 9.5),
            Text(after, y + 56, grade.settled, 9.5),
        )
        if not isnan(grade.percentile):
            track = width - 68
            canvas.add(
                Fill(Box(x, y + 65, track, 4), WHITE),
                Fill(Box(x, y + 65, track * grade.percentile / 100, 4), INK),
                Text(left + width - 8, y + 70, f"{grade.rank} pct", 8.5, INK, "right", True),
            )
    if shown == ["stuff"]:
        canvas.add(
            Text(MARGIN + width + 2 * GAP, y + 41, "The other grades need a batter, a count and a location.", 9, MUTED)
        )
    return y + 76


def _charts(canvas: Canvas, y: float, summary: Summary) -> float:
    sides, height, width = charts.batter_sides(summary), 236, 212
    charts.draw_movement(canvas, Box(MARGIN, y, width, height), summary)
    for column, stand in enumerate(sides, 1):
        charts.draw_locations(canvas, Box(MARGIN + column * (INNER - width) / 2, y, width, height), summary, stand)
    if len(sides) < 2:
        left = MARGIN + (len(sides) + 1) * (INNER - width) / 2
        charts.draw_velocity(canvas, Box(left, y, WIDTH - MARGIN - left, height), summary)
        return y + height
    charts.draw_velocity(canvas, Box(MARGIN, y + height + 10, INNER, 120), summary)
    return y + height + 130


def _pitch_table(canvas: Canvas, y: float, summary: Summary) -> float:
    columns, grades = cells.shown_columns(summary), cells.shown_grades(summary)
    grades_from = WIDTH - MARGIN - GRADE_WIDTH * len(grades)
    centres = _centres(
        MARGIN + NAME_WIDTH - 8, grades_from, [1.25 if "%" in cells.PITCH_TABLE[c][0] else 1 for c in columns]
    )
    grade_centres = _centres(grades_from, WIDTH - MARGIN, [1] * len(grades))
    headings = [*(cells.PITCH_TABLE[name][0] for name in columns), *(f"{grade.title()}+" for grade in grades)]
    canvas.add(
        *(
            Text(x, y + 10, text, 8, MUTED, "center")
            for x, text in zip([*centres, *grade_centres], headings, strict=True)
        )
    )
    y += 16
    canvas.add(Line([MARGIN, WIDTH - MARGIN], [y, y], INK))
    for row in summary.types:
        name = cells.pitch_name(row["pitch_type"])
        canvas.add(
            Dots(np.array([MARGIN + 5]), np.array([y + 10.5]), PITCH_COLOURS[row["pitch_type"]], 9),
            Text(MARGIN + 14, y + 14, name, fitted(name, 9.5, NAME_WIDTH - 20, True), bold=True),
            *(
                Text(x, y + 14, cells.pitch_cell(row, c), 9, align="center")
                for x, c in zip(centres, columns, strict=True)
            ),
        )
        if why := row["why"] and f"Why its Stuff+: {row['why']}":
            canvas.add(Text(MARGIN + 14, y + 26.5, why, fitted(why, 7.5, grades_from - MARGIN - 20), MUTED))
        for x, grade in zip(grade_centres, (cells.grade_of(row, grade) for grade in grades), strict=True):
            canvas.add(
                tinted(Box(x - GRADE_WIDTH / 2 + 1, y + 1.5, GRADE_WIDTH - 2, ROW_HEIGHT - 3), grade),
                Text(x, y + 15.5, grade.value, 11.5, INK, "center", True),
                Text(x, y + 26.5, " · ".join(filter(None, [grade.margin, grade.rank])), 7.5, INK, "center"),
            )
        y += ROW_HEIGHT
        canvas.add(Line([MARGIN, WIDTH - MARGIN], [y, y], RULE))
    return y


def _centres(left: float, right: float, weights: Sequence[float]) -> list[float]:
    return list(left + (right - left) * (np.cumsum(weights) - np.array(weights) / 2) / max(sum(weights), 1))
