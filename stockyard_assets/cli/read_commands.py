"""Commands that print a table or draw a figure. Each is a thin layer over the Python API."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stockyard_assets.cli.options import DEFAULT_DATA_DIR, DataDir, Day, Format, FormatOption, Name, Out, Season
from stockyard_assets.cli.output import WITH_MARGINS, print_prose, print_records, say, show, show_sections, with_legend
from stockyard_assets.errors import StockyardError
from stockyard_assets.reports.glossary import meanings
from stockyard_assets.store.tables.grades import PLUS_NAMES

if TYPE_CHECKING:
    import pandas as pd

PERCENTILES = ["stuff_percentile", "command_percentile", "pitching_percentile"]
BOX_SCORE = ["innings", "era", "fip", "strikeout_rate", "walk_rate", "whiff_rate"]
RUN_VALUES = ["pitching_runs_per_100", "actual_runs_per_100", "gap_per_100"]
Picture = Annotated[Path | None, typer.Option(help="Also draw it, as .png or .svg.")]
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
        str, typer.Option(help="A grade; gap or change, to find breakouts; or a result, such as fip.")
    ] = "pitching",
    reverse: Annotated[bool, typer.Option("--reverse", help="Turn the order round.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="By default 25 in a table, else all.")] = None,
    format: FormatOption = Format.table,
    out: Out = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Pitchers' grades and results, ranked. Gap is results less grades, in runs per 100: positive is unlucky."""
    from stockyard_assets import api
    from stockyard_assets.api.tables import sort_column

    filters = {"since": since, "until": until, "pitch_type": pitch_type, "role": role, "team": team, "hand": hand}
    rows = api.leaderboard(season, **filters, min_pitches=min_pitches, sort=sort, reverse=reverse, data_dir=data_dir)
    limit = limit or (ROWS_IN_A_TABLE if format == Format.table and not out else len(rows))
    columns = ["name", "team", "pitch_type", "pitches", *PLUS_NAMES, *RUN_VALUES, *BOX_SCORE, "forecast_era"]
    # All four intervals would not fit a screen, so the one shown is of the grade that ranks the list.
    columns.append(f"{sort_column(sort) if sort_column(sort) in PLUS_NAMES else 'pitching_plus'}_margin")
    columns = [
        name for name in dict.fromkeys([*columns, sort_column(sort)]) if name in rows and rows[name].notna().any()
    ]
    show(rows[:limit], format, columns, out)


def pitcher(
    name: Name, season: Season = None, format: FormatOption = Format.table, data_dir: DataDir = DEFAULT_DATA_DIR
) -> None:
    """One pitcher: grades with 90% intervals, results, arsenal, platoon splits, months and projection."""
    from stockyard_assets import api
    from stockyard_assets.reports.results import RESULTS

    profile = api.pitcher(name, season, data_dir)
    him = profile.overall.iloc[0]
    sections = {
        "overall": (
            profile.overall,
            ["pitches", *WITH_MARGINS, *PERCENTILES, "pitching_runs_per_100", "stuff_era", "pitching_era"],
        ),
        "results": (profile.overall[["season", "pitcher", *RESULTS]], RESULTS),
        "arsenal": (
            profile.arsenal,
            ["pitch_type", "pitches", "usage", "speed_mph", "ride_in", "run_in", *WITH_MARGINS, *PERCENTILES],
        ),
        "splits": (profile.splits, ["stand", "pitches", *WITH_MARGINS]),
        "months": (profile.months, ["month", "pitches", *WITH_MARGINS]),
    }
    title = f"{him['name']} ({him['pitcher']}), {him['hand']}HP {him['role']}, {him['team']}, {him['season']}"
    if format == Format.table:
        show_sections(
            title, sections, format, profile.note, lambda: _print_projections(profile.projection, "Projection")
        )
    else:
        sections |= {"forecast": (profile.forecast, []), "projection": (profile.projection, [])}
        show_sections(title, sections, format, profile.note)


def project(
    names: Annotated[list[str], typer.Argument(help="One pitcher, or two to compare.")],
    season: Annotated[int | None, typer.Option(help="The season projected; by default this one and the next.")] = None,
    as_of: Annotated[str | None, typer.Option(help="Use nothing after this day's games, as 2024-06-15.")] = None,
    format: FormatOption = Format.table,
    out: Picture = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Projected ERA, FIP, strikeouts, walks, innings and WAR, with 90% intervals and what drives them."""
    from stockyard_assets import api

    if len(names) > 2:
        raise StockyardError('Give one name or two, each in quotes: stockyard project "Chris Bassitt" "George Kirby".')
    rows = api.project(*names, season=season, as_of=as_of, data_dir=data_dir)
    if format == Format.table:
        for _, his in rows.drop_duplicates(["pitcher", "season", "horizon"]).groupby("pitcher", sort=False):
            _print_projections(his, his["name"].iloc[-1])
        typer.echo(f"\n{rows.attrs['note']}")
    else:
        show(rows, format, [])
    if out:
        from stockyard_assets.reports.projection_plots import projection_figure

        api.save_figure(projection_figure(rows, rows.attrs["note"]), out)
        say(f"Wrote {out}")


def compare(
    first: Annotated[str, typer.Argument(help='A pitcher. A season may follow, as in "Tarik Skubal 2023".')],
    second: Annotated[str, typer.Argument(help="Another, or only a season for the same pitcher.")],
    format: FormatOption = Format.table,
    out: Picture = None,
    data_dir: DataDir = DEFAULT_DATA_DIR,
) -> None:
    """Two pitchers, or two seasons: grades, results and projections side by side."""
    from stockyard_assets import api
    from stockyard_assets.reports.projection_tables import comparison_records, side_names

    rows = api.compare(first, second, data_dir)
    if format == Format.table:
        for title, records in comparison_records(rows).items():
            print_records(records, title)
        print_prose(meanings([*WITH_MARGINS, *RUN_VALUES, *BOX_SCORE]))
        _print_drivers(dict(zip(side_names(rows), rows["projected_drivers"].fillna(""), strict=True)))
        typer.echo(f"\n{with_legend(rows.attrs['note'], [rows])}")
    else:
        show(rows, format, [])
    if out:
        api.save_figure(api.comparison_figure(rows), out)
        say(f"Wrote {out}")


def _print_projections(rows: "pd.DataFrame", title: str) -> None:
    from stockyard_assets.reports.projection_tables import period, projection_records

    print_records(projection_records(rows), title)
    _print_drivers({period(row): row["drivers"] for row in rows.to_dict("records")})


def _print_drivers(drivers: dict[str, str]) -> None:
    from stockyard_assets.reports.projection_tables import LEGEND

    if records := [{"": label, "What drives the ERA": text} for label, text in drivers.items() if text]:
        typer.echo(f"{LEGEND}\n")
        print_records(records)
