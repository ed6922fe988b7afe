"""A few shapes, in points from the top left. Charts are drawn with them once, for a figure and for a web page.

Matplotlib takes a third of a second a page, which a report on a whole league could not afford.
"""

from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

import numpy as np

from stockyard_assets.reports.colours import INK, MUTED, RULE

Align = Literal["left", "center", "right"]
ANCHORS = {"left": "start", "center": "middle", "right": "end"}
# So that a page's style sheet can give these other values in dark mode.
CSS_COLOURS = {INK: "var(--ink)", MUTED: "var(--muted)", RULE: "var(--rule)"}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Text(NamedTuple):
    x: float
    y: float
    """Of the baseline."""
    text: str
    size: float = 9
    colour: str = INK
    align: Align = "left"
    bold: bool = False


class Line(NamedTuple):
    x: np.ndarray | list[float]
    y: np.ndarray | list[float]
    colour: str = RULE
    width: float = 0.8


class Dots(NamedTuple):
    x: np.ndarray
    y: np.ndarray
    colour: str
    diameter: float
    opacity: float = 1


class Fill(NamedTuple):
    box: Box
    colour: str
    opacity: float = 1


@dataclass
class Canvas:
    """Later shapes cover earlier ones."""

    shapes: list[Text | Line | Dots | Fill] = field(default_factory=list)

    def add(self, *shapes: Text | Line | Dots | Fill) -> None:
        self.shapes += shapes

    def as_svg(self, box: Box, label: str) -> str:
        view = " ".join(f"{side:.0f}" for side in box)
        return f'<svg viewBox="{view}" role="img" aria-label="{escape(label)}">{"".join(map(_svg, self.shapes))}</svg>'


def _svg(shape: Text | Line | Dots | Fill) -> str:
    colour = CSS_COLOURS.get(shape.colour, shape.colour)
    if isinstance(shape, Text):
        style = f'font-size="{shape.size}" fill="{colour}" text-anchor="{ANCHORS[shape.align]}"'
        bold = ' font-weight="700"' * shape.bold
        return f'<text x="{shape.x:.0f}" y="{shape.y:.0f}" {style}{bold}>{escape(shape.text)}</text>'
    if isinstance(shape, Fill):
        left, top, width, height = shape.box
        outline = f"M{left:.0f} {top:.0f}h{width:.0f}v{height:.0f}H{left:.0f}z"
        return f'<path d="{outline}" fill="{colour}" opacity="{shape.opacity}"/>'
    places = [
        f"{x:.1f} {y:.1f}" for x, y in zip(np.asarray(shape.x).tolist(), np.asarray(shape.y).tolist(), strict=True)
    ]
    if isinstance(shape, Line):
        return f'<path d="M{"L".join(places)}" stroke="{colour}" stroke-width="{shape.width}"/>'
    # A stroke of no length with round ends is a dot, at a quarter of a circle element's bytes.
    style = f'stroke="{colour}" stroke-width="{shape.diameter}" stroke-opacity="{shape.opacity}"'
    return f'<path d="{"".join(f"M{place}h0" for place in places)}" {style}/>'
