"""What to do about a grade."""

from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.cli.daily_commands import FigureFile
from stockyard_assets.cli.options import (
    DEFAULT_DATA_DIR,
    DataDir,
    Format,
    FormatOption,
    Name,
    Out,
    Season,
    Source,
    refuse_to_overwrite,
)
from stockyard_assets.cli.output import say, show, show_records


def whatif(
    name: Name,
    pitch_type: Annotated[str | None, typer.Argument(help="The pitch to change, such as FF.")] = None,
    velo: Annotated[float, typer.Option(help="Change in mph, such as +2.")] = 0,
    ride: Annotated[float, typer.Option(help="Change in inches of ride.")] = 0,
    run: Annotated[float, typer.Option(help="Change in inches to the arm side; negative is more sweep.")] = 0,
    add: Annotated[str | None, typer.Option(help="A pitch type to add, such as ST.")] = None,
    season: Season = None,
    source: Source = None,
    format: FormatOption = Format.table,
    out: FigureFile = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """The arsenal's Stuff+ after a change. --out draws Stuff+ over the movement plane."""
    import pandas as pd

    from stockyard_assets import api

    result = api.whatif(
        name,
        pitch_type,
        velo=velo,
        ride=ride,
        run=run,
        add=add,
        season=season,
        source=source or None,
        data_dir=data_dir,
    )
    say(result.title)
    rows = pd.concat([result.arsenal, result.total], ignore_index=True)
    show(rows, format, [name for name in rows.columns if name not in ("unseen", "out_of_reach")])
    if result.modelled_on:
        say(f"The new pitch is shaped like those of {', '.join(result.modelled_on)}.")
    for row in result.arsenal.itertuples():
        if row.unseen:
            say(f"{row.pitch_type} is outside what the model has seen, so its grade is a guess: {row.unseen}.")
        if row.out_of_reach:
            say(f"{row.pitch_type} is probably out of his reach: {row.out_of_reach}.")
    if out:
        api.save_figure(result.figure(), out)
        say(f"Wrote {out}")


def design(
    name: Name,
    season: Season = None,
    source: Source = None,
    everything: Annotated[bool, typer.Option("--all", help="Also list the changes that would save nothing.")] = False,
    format: FormatOption = Format.table,
    out: Out = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Changes within his reach, ranked by the runs that they would save: shapes, new pitches, usage and targets."""
    from stockyard_assets import api
    from stockyard_assets.reports.advice_tables import DESIGN_LEGEND, NO_DESIGN, design_records

    refuse_to_overwrite(out, source)
    rows = api.design(name, season, source=source or None, everything=everything, data_dir=data_dir)
    if out or format != Format.table:
        show(rows, format, [], out)
    else:
        legend = DESIGN_LEGEND if len(rows) else NO_DESIGN
        show_records(rows.attrs["title"], {"": design_records(rows)}, f"{rows.attrs['note']}\n{legend}")


def plan(
    name: Name,
    vs: Annotated[list[str], typer.Option(help="A team's code, for its recent lineup; or one or more batters.")],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="BATTERS")] = None,
    season: Season = None,
    source: Source = None,
    format: FormatOption = Format.table,
    out: Annotated[Path | None, typer.Option(help="A page to print (.html), or the table (.csv or .json).")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """For each batter and count: what to throw, where to aim, and the runs that it saves."""
    from stockyard_assets import api
    from stockyard_assets.reports.advice_tables import PLAN_LEGEND, plan_records

    refuse_to_overwrite(out, source)
    rows = api.plan(name, [*vs, *(more or [])], season, source=source or None, data_dir=data_dir)
    if out and out.suffix.lower() not in (".csv", ".json"):
        api.save_plan(rows, out)
        say(f"{rows.attrs['note']}\nWrote {out}")
    elif out or format != Format.table:
        show(rows, format, [], out)
    else:
        show_records(rows.attrs["title"], plan_records(rows), f"{rows.attrs['note']}\n{PLAN_LEGEND}")


def comps(
    name: Name,
    pitch_type: Annotated[str | None, typer.Argument(help="Such as SL. With none, whole arsenals.")] = None,
    season: Season = None,
    source: Source = None,
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 10,
    format: FormatOption = Format.table,
    out: Out = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """The nearest MLB pitches or arsenals, with their grades and results."""
    from stockyard_assets import api
    from stockyard_assets.reports.advice_tables import COMPS_LEGEND, comps_records

    refuse_to_overwrite(out, source)
    rows = api.comps(name, pitch_type, season, limit=limit, source=source or None, data_dir=data_dir)
    if out or format != Format.table:
        show(rows, format, [], out)
    else:
        show_records(rows.attrs["title"], {"": comps_records(rows)}, f"{rows.attrs['note']}\n{COMPS_LEGEND}")
