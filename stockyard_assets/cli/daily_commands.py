"""The morning's commands."""

from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.cli.options import DEFAULT_DATA_DIR, DataDir, Day, Format, FormatOption, Name
from stockyard_assets.cli.output import WITH_MARGINS, say, show, show_sections
from stockyard_assets.store.tables.grades import PLUS_NAMES

FigureFile = Annotated[Path | None, typer.Option(help="Also draw the figure, as .png or .svg.")]


def start(
    name: Name,
    date: Day = None,
    format: FormatOption = Format.table,
    out: FigureFile = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """One outing, by default his latest, against his own normal. --out draws what moved his Stuff+."""
    from stockyard_assets import api
    from stockyard_assets.reports.outing_tables import shape_legend, shape_summary

    outing = api.start(name, date, data_dir)
    shapes = shape_summary(outing.shapes) if format == Format.table else outing.shapes
    sections = {
        "grades": (outing.grades, ["outing", "pitches", *WITH_MARGINS]),
        "shapes": (shapes, list(shapes.columns)),
        "pitch_types": (outing.pitch_types, ["pitch_type", "pitches", *PLUS_NAMES]),
        "innings": (outing.innings, ["inning", "pitches", "fastball_mph", *PLUS_NAMES]),
    }
    legend = shape_legend(outing.shapes)
    show_sections(outing.title, sections, format, legend + outing.note if format == Format.table else outing.note)
    if out:
        api.save_figure(outing.figure(), out)
        say(f"Wrote {out}")


def movers(
    date: Day = None,
    days: Annotated[int, typer.Option(min=1, max=365, help="How many days to look back.")] = 1,
    format: FormatOption = Format.table,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Who has really changed, among those who pitched on the last stored day."""
    from stockyard_assets import api

    show(
        api.movers(date, days, data_dir),
        format,
        ["name", "team", "game_date", "change", "pitch_type", "pitches", "before", "now", "unit", "z"],
    )
