"""The packet as one web page, with no script and nothing to fetch. Jinja and `Canvas` escape users' text."""

from collections.abc import Callable
from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stockyard_assets.reports import glossary
from stockyard_assets.reports.colours import PITCH_COLOURS
from stockyard_assets.reports.packet.contents import Packet, overview_cells
from stockyard_assets.reports.summary import cells, charts
from stockyard_assets.reports.summary.canvas import Box, Canvas
from stockyard_assets.reports.summary.contents import Summary

CHART = Box(0, 0, 212, 236)


def packet_html(packet: Packet) -> bytes:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = {"cells": cells, "glossary": glossary, "overview_cells": overview_cells, "charts": _charts}
    return templates.get_template("packet.html").render(packet=packet, colours=PITCH_COLOURS, **helpers).encode()


def _charts(summary: Summary) -> list[Markup]:
    drawings: dict[str, Callable[[Canvas, Box, Summary], None]] = {
        "Movement": charts.draw_movement,
        **{charts.SIDES[stand]: partial(charts.draw_locations, stand=stand) for stand in charts.batter_sides(summary)},
        "Velocity": charts.draw_velocity,
    }
    pictures = []
    for label, draw in drawings.items():
        draw(canvas := Canvas(), CHART, summary)
        pictures.append(Markup(canvas.as_svg(CHART, label)))
    return pictures
