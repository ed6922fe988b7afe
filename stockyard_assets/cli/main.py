"""The entry point. Commands import what they need when they run, so that a table prints in a second."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from stockyard_assets.baseball.calendar import today
from stockyard_assets.cli import (
    advice_commands,
    build_commands,
    daily_commands,
    file_commands,
    read_commands,
    service_commands,
    sharing_commands,
)
from stockyard_assets.cli.output import say
from stockyard_assets.errors import INTERRUPTED, StockyardError, in_one_line

INTERRUPTED_EXIT_CODE = 130
PANELS: dict[str, list[Callable[..., None]]] = {
    "Build": [build_commands.demo, build_commands.run, service_commands.ui, service_commands.nightly],
    "Read": [
        file_commands.grade,
        read_commands.leaderboard,
        read_commands.pitcher,
        file_commands.card,
        read_commands.project,
        read_commands.compare,
    ],
    "Each morning": [daily_commands.start, daily_commands.movers],
    "Advice": [advice_commands.design, advice_commands.whatif, advice_commands.plan, advice_commands.comps],
    "To pass on": [sharing_commands.summary, sharing_commands.report],
    "Models": [
        build_commands.challenge,
        build_commands.retrain,
        build_commands.rollback,
        build_commands.adopt,
        build_commands.depth_study,
    ],
}

app = typer.Typer(
    help="Grades, explanations and projections for every tracked pitch.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"stockyard {version('stockyard')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Imports make millions of objects that never die, and collecting among them costs a fifth of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        today()  # A bad STOCKYARD_TODAY is refused before anything starts.
        app()
    except (StockyardError, OSError) as error:
        sys.exit(f"Error: {in_one_line(error)}")
    except SystemExit as stop:
        if stop.code == INTERRUPTED_EXIT_CODE:
            say(INTERRUPTED)
        raise
