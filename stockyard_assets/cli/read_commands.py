"""Commands that print a table or draw a figure. Each is a thin layer over the Python API."""

from pathlib import Path
from typing import Annotated

import typer

from stockyard_assets.cli.options import DEFAULT_DATA_DIR, DataDir, Day, Format, FormatOption, Name, Out, Season
from stockyard_assets.cli.output import WITH_MARGINS, say, show, show_sections
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.tables.grades import PLUS_NAMES

PERCENTILES = ["stuff_percentile", "command_percentile", "pitching_percentile"]
PROJECTION = ["name", "season", "role", "war", "war_low", "war_p25", "war_p75", "war_high", "actual_war"]
ROWS_IN_A_TABLE = 25


def leaderboard(
    season: Season = None,
    since: Day = None,
    until: Day = None,
    pitch_type: Annotated[str | None, typer.Option(help="Such as FF or SL.")] = None,
    role: Annotated[str | None, typer.Option(help="starter or reliever.")] = None,
    team: Annotated[str | None, typer.Option(help="Counts only the pitches thrown for it.")] = None,
    hand: Annotated[str | None, typer.Option(help="L or R.")] = None,
    min_pitches: Annotated[int | None, typer.Option(min=0, help="By default 100, or fewer in small samples.")] = None,
    sort: Annotated[
        str, typer.Option(help="stuff, location, command, pitching, pitches or an ERA column.")
    ] = "pitching",
    limit: Annotated[int | None, typer.Option(min=1, help="By default 25 in a table, else all.")] = None,
    format: FormatOption = Format.table,
    out: Out = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Pitchers ranked by a grade. Forecast ERA, the last column, is not a grade: it also uses results."""
    from stockyard_assets import api

    filters = {"since": since, "until": until, "pitch_type": pitch_type, "role": role, "team": team, "hand": hand}
    rows = api.leaderboard(season, **filters, min_pitches=min_pitches, sort=sort, data_dir=data_dir)
    limit = limit or (ROWS_IN_A_TABLE if format == Format.table and not out else len(rows))
    sorted_era = [sort] if sort in ("stuff_era", "pitching_era") else []
    columns = [
        "name",
        "team",
        "pitch_type",
        "pitches",
        *PLUS_NAMES,
        "pitching_runs_per_100",
        *sorted_era,
        "trust",
        "forecast_era",
    ]
    show(rows[:limit], format, columns, out)


def pitcher(
    name: Name, season: Season = None, format: FormatOption = Format.table, data_dir: DataDir = DEFAULT_DATA_DIR
) -> None:
    """One pitcher: arsenal, grades with 90% intervals, percentiles, platoon splits, months and projection."""
    from stockyard_assets import api

    profile = api.pitcher(name, season, data_dir)
    him = profile.overall.iloc[0]
    sections = {
        "overall": (
            profile.overall,
            ["pitches", *WITH_MARGINS, *PERCENTILES, "pitching_runs_per_100", "stuff_era", "pitching_era", "trust"],
        ),
        "arsenal": (
            profile.arsenal,
            ["pitch_type", "pitches", "usage", "speed_mph", "ride_in", "run_in", *WITH_MARGINS, *PERCENTILES],
        ),
        "splits": (profile.splits, ["stand", "pitches", *WITH_MARGINS, "trust"]),
        "months": (profile.months, ["month", "pitches", *WITH_MARGINS, "trust"]),
        "forecast": (
            profile.forecast,
            ["as_of", "forecast_era", "forecast_era_low", "forecast_era_high", "horizon_pitches"],
        ),
        "projection": (profile.projection, PROJECTION[1:]),
    }
    title = f"{him['name']} ({him['pitcher']}), {him['hand']}HP {him['role']}, {him['team']}, {him['season']}"
    show_sections(title, sections, format, profile.note)


def project(
    names: Annotated[list[str], typer.Argument(help="One pitcher, or two to compare.")],
    season: Annotated[int | None, typer.Option(help="The season projected; by default the latest.")] = None,
    format: FormatOption = Format.table,
    out: Annotated[Path | None, typer.Option(help="Also draw the intervals, as .png or .svg.")] = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Projected WAR with its 90% interval."""
    from stockyard_assets import api

    if len(names) > 2:
        raise StockyardError('Give one name or two, each in quotes: stockyard project "Chris Bassitt" "George Kirby".')
    rows = api.project(*names, season=season, data_dir=data_dir)
    show(rows, format, PROJECTION)
    if out:
        from stockyard_assets.reports.projection_plots import projection_figure

        api.save_figure(projection_figure(rows, rows.attrs["note"]), out)
        say(f"Wrote {out}")
