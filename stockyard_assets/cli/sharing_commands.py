"""Commands that make something to pass on."""

from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.cli.options import DEFAULT_DATA_DIR, DataDir, Format, FormatOption, Name, Source
from stockyard_assets.cli.output import WITH_MARGINS, say, show, show_sections

PITCHERS_PRINTED = 40


def summary(
    name: Name,
    date: Annotated[str | None, typer.Option(help="An outing, as 2024-06-15. By default his latest.")] = None,
    season: Annotated[int | None, typer.Option(help="A whole season, in place of an outing.")] = None,
    source: Source = None,
    format: FormatOption = Format.table,
    out: Annotated[Path | None, typer.Option(help="The picture to write: .png, .svg or .pdf.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """One page on an outing or a season: box score, movement, locations, velocity, grades and why."""
    from stockyard_assets import api
    from stockyard_assets.reports.summary.cells import caveat
    from stockyard_assets.reports.summary.contents import RATES

    page = api.summary(name, date, season, source=source or None, out=out, data_dir=data_dir)
    sections = {
        "line": (page.line, ["pitches", "innings", "strikeouts", "walks", "era", *WITH_MARGINS]),
        "pitch_types": (page.pitch_types, ["pitch_type", "pitches", "speed_mph", *RATES[1:], *WITH_MARGINS, "why"]),
    }
    sections = {
        part: (rows, list(rows.filter(names).dropna(axis=1, how="all"))) for part, (rows, names) in sections.items()
    }
    show_sections(page.title, sections, format, " ".join(filter(None, [caveat(page), page.note, page.remarks])))
    say(f"Wrote {out}" if out else "To draw it, add --out FILE.png.")


def report(
    paths: Annotated[list[Path], typer.Argument(help="Files of pitches, from Savant or a device; or folders.")],
    out: Annotated[Path, typer.Option(help="The file to write: .html or .pdf.")],
    team: Annotated[str | None, typer.Option(help="Only this team's pitchers, by its code in the files.")] = None,
    format: FormatOption = Format.table,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """A coach's packet from any files: a staff overview, and a page a pitcher with what to work on."""
    from stockyard_assets import api

    rows = api.report(paths, out, team=team, data_dir=data_dir)
    if format == Format.table and len(rows) > PITCHERS_PRINTED:
        say(rows.attrs["note"])
    else:
        show(rows, format, ["name", "team", "hand", "pitches", "fastball_mph", *WITH_MARGINS, "best_pitch"])
    say(f"Wrote {out}, with {len(rows):,} pitcher{'s' * (len(rows) != 1)}.")
