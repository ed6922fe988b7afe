"""The packet as pages to print."""

import io
from collections.abc import Iterator

from matplotlib.backends.backend_pdf import PdfPages

from stockyard_assets.reports.colours import INK, MUTED, RULE
from stockyard_assets.reports.packet.contents import Advice, Packet, overview_cells
from stockyard_assets.reports.style import styled
from stockyard_assets.reports.summary import cells
from stockyard_assets.reports.summary.canvas import Box, Canvas, Line, Text
from stockyard_assets.reports.summary.contents import Summary
from stockyard_assets.reports.summary.figures import as_figure, fitted, wrapped
from stockyard_assets.reports.summary.picture import (
    GRADE_WIDTH,
    INNER,
    MARGIN,
    WIDTH,
    draw_banner,
    draw_page,
    draw_paragraph,
    tinted,
)

# In the proportions of US Letter. A page that needs more grows, and prints smaller.
HEIGHT = 932
ROW_HEIGHT, NAME_WIDTH, CELL_WIDTH, WORTH_WIDTH = 25, 142, 41, 180

Page = tuple[Canvas, float]


@styled
def packet_pdf(packet: Packet) -> bytes:
    file = io.BytesIO()
    with PdfPages(file, metadata={"Title": f"Pitching report: {packet.subtitle}", "CreationDate": None}) as pdf:
        for canvas, bottom in _pages(packet):
            pdf.savefig(as_figure(canvas, WIDTH, max(HEIGHT, bottom + MARGIN)))
    return file.getvalue()


def _pages(packet: Packet) -> Iterator[Page]:
    yield from _overview(packet)
    for summary in packet.summaries:
        canvas = Canvas()
        y = _advice(canvas, draw_page(canvas, summary), packet.advice[summary.overall["pitcher"]])
        footer = [packet.key, "The overview explains every other number.", cells.source(summary)]
        yield canvas, draw_paragraph(canvas, y + 8, " ".join(footer))


def _overview(packet: Packet) -> Iterator[Page]:
    grades, canvas = packet.grades, Canvas()
    y = draw_banner(canvas, "Pitching report", packet.subtitle, packet.summaries[0].league)
    for team, staff in packet.staffs.items():
        for position, summary in enumerate(staff):
            if page_is_full := y + ROW_HEIGHT * (1 if position else 3) > HEIGHT - MARGIN:
                yield canvas, y
                canvas, y = Canvas(), 0
            if page_is_full or not position:
                y = _headings(canvas, y + 28, team, summary, grades)
            y = _staff_row(canvas, y, summary, grades)
    paragraphs = [*packet.explanations, packet.note]
    if y + 40 + sum(3 + 11 * len(wrapped(text, 8, 0.98 * INNER)) for text in paragraphs) > HEIGHT - MARGIN:
        yield canvas, y
        canvas, y = Canvas(), 0
    canvas.add(Text(MARGIN, y := y + 28, "How to read this report", 10.5, bold=True))
    for text in paragraphs:
        y = draw_paragraph(canvas, y + 3, text, 8)
    yield canvas, y


def _column(position: int) -> float:
    return MARGIN + NAME_WIDTH + CELL_WIDTH * (position + 0.5)


def _grade_column(position: int) -> float:
    return WIDTH - MARGIN - GRADE_WIDTH * (3.5 - position)


def _headings(canvas: Canvas, y: float, team: str, first: Summary, grades: list[str]) -> float:
    canvas.add(
        Text(MARGIN, y, team, fitted(team, 12, NAME_WIDTH, True), bold=True),
        *(Text(_column(i), y, heading, 7.5, MUTED, "center") for i, heading in enumerate(overview_cells(first))),
        *(Text(_grade_column(i), y, f"{grade.title()}+", 7.5, MUTED, "center") for i, grade in enumerate(grades)),
        Line([MARGIN, WIDTH - MARGIN], [y + 6, y + 6], INK),
    )
    return y + 6


def _staff_row(canvas: Canvas, y: float, summary: Summary, grades: list[str]) -> float:
    name = f"{summary.name} ({summary.overall['hand']})"
    canvas.add(
        Text(MARGIN, y + 16, name, fitted(name, 9.5, NAME_WIDTH)),
        *(Text(_column(i), y + 16, text, 9, INK, "center") for i, text in enumerate(overview_cells(summary).values())),
    )
    for position, grade in enumerate(cells.grade_of(summary.overall, grade) for grade in grades):
        x = _grade_column(position)
        canvas.add(
            tinted(Box(x - GRADE_WIDTH / 2 + 1, y + 1, GRADE_WIDTH - 2, ROW_HEIGHT - 2), grade),
            Text(x, y + 12, grade.value, 10, INK, "center", True),
            Text(x, y + 21, f"{grade.margin} {grade.settled}", 6.5, INK, "center"),
        )
    canvas.add(Line([MARGIN, WIDTH - MARGIN], [y + ROW_HEIGHT] * 2, RULE))
    return y + ROW_HEIGHT


def _advice(canvas: Canvas, y: float, advice: Advice) -> float:
    canvas.add(Text(MARGIN, y := y + 22, "What to work on", 10.5, bold=True))
    for change, worth in advice.lines:
        canvas.add(Text(WIDTH - MARGIN, y + 15, worth, 8.5, MUTED, "right"))
        y += 3
        for line in wrapped(change, 9, INNER - WORTH_WIDTH):
            canvas.add(Text(MARGIN, y := y + 12, line, 9))
    return draw_paragraph(canvas, y + 3, advice.remark, 8.5)
