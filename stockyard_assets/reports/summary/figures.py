"""A canvas as a matplotlib figure."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from stockyard_assets.reports.summary.canvas import Canvas, Dots, Fill, Line, Text

POINTS_AN_INCH = 72
SHIFTS = {"left": 0, "center": 0.5, "right": 1}


def as_figure(canvas: Canvas, width: float, height: float) -> Figure:
    figure = Figure((width / POINTS_AN_INCH, height / POINTS_AN_INCH), facecolor="white")
    figure.add_artist(Drawing(canvas.shapes, height))
    return figure


class Drawing(Artist):
    """Hands the shapes straight to the renderer. An artist for each would take several times as long."""

    def __init__(self, shapes: Sequence[Text | Line | Dots | Fill], height: float) -> None:
        super().__init__()
        self.shapes, self.height = shapes, height

    def draw(self, renderer: RendererBase) -> None:
        pixels = np.asarray(renderer.points_to_pixels(1.0)).item()
        to_page = Affine2D().scale(1, -1).translate(0, self.height).scale(pixels).frozen()
        for shape in self.shapes:
            pen = renderer.new_gc()
            pen.set_foreground(shape.colour)
            pen.set_linewidth(shape.width if isinstance(shape, Line) else 0)
            if isinstance(shape, Text):
                font = font_of(shape.size, shape.bold)
                x = shape.x - (
                    SHIFTS[shape.align] and SHIFTS[shape.align] * text_width(shape.text, shape.size, shape.bold)
                )
                y = shape.y if renderer.flipy() else self.height - shape.y
                renderer.draw_text(pen, x * pixels, y * pixels, shape.text, font, 0)
            elif isinstance(shape, Line):
                pen.set_joinstyle("round")
                renderer.draw_path(pen, Path(np.column_stack([shape.x, shape.y])), to_page)
            elif isinstance(shape, Dots):
                pen.set_snap(False)
                size, centres = Affine2D().scale(pixels * shape.diameter / 2), Path(np.column_stack([shape.x, shape.y]))
                renderer.draw_markers(
                    pen, Path.unit_circle(), size, centres, to_page, to_rgba(shape.colour, shape.opacity)
                )
            else:
                left, top, width, height = shape.box
                corners = Path.unit_rectangle().transformed(Affine2D().scale(width, height).translate(left, top))
                renderer.draw_path(pen, corners, to_page, to_rgba(shape.colour, shape.opacity))
            pen.restore()


@cache
def font_of(size: float, bold: bool) -> FontProperties:
    return FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal", size=size)


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


@cache
def _advance(letter: str, bold: bool) -> float:
    font = get_font(findfont(font_of(10, bold)))
    font.set_size(100, POINTS_AN_INCH)
    # FreeType counts in 65,536ths of a pixel.
    return font.load_char(ord(letter)).linearHoriAdvance / 65_536 / 100


def wrapped(text: str, size: float, width: float) -> list[str]:
    lines, used = [], width
    for word in text.split():
        if used + (needed := text_width(f" {word}", size)) > width:
            lines.append(word)
            used = needed
        else:
            lines[-1], used = f"{lines[-1]} {word}", used + needed
    return lines


def fitted(text: str, size: float, width: float, bold: bool = False) -> float:
    """The size, or as much less as it takes."""
    return min(size, round(width / max(text_width(text, 1, bold), 1), 1))
