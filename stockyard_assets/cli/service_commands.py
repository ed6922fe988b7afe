"""The Dagster UI, and the nightly schedule that its daemon runs."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer

from stockyard_assets.cli.options import DEFAULT_DATA_DIR, DataDir
from stockyard_assets.cli.output import say
from stockyard_assets.errors import StockyardError
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import GAME_GRADES
from stockyard_assets.upgrade import upgraded


class Switch(StrEnum):
    on = "on"
    off = "off"
    status = "status"


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000, data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Serve the Dagster UI on loopback, with the daemon that runs schedules."""
    from stockyard_assets.defs.housekeeping import reconcile_statuses
    from stockyard_assets.defs.instance import open_instance

    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise StockyardError(
            f"Port {port} cannot be used ({error.strerror}). "
            "The UI may be running already; if not, choose another with --port."
        ) from error
    store = upgraded(Store.for_reading(data_dir))
    with _dagster(store, "dev", "--host", "127.0.0.1", "--port", str(port), "--log-level", "warning") as (command, env):
        with open_instance(store) as instance:
            reconcile_statuses(store, instance, on_restart=True)
        marked = f"{store.root}{' (SIMULATED)' if store.simulated else ''}"
        say(f"Serving {marked} at http://127.0.0.1:{port}. Ctrl-C stops it.")
        if os.name == "nt":  # Windows cannot hand a process over to another program.
            raise typer.Exit(subprocess.call(command, env=env))
        # A script's background job ignores SIGINT, and Dagster would then ignore SIGTERM too.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execve(command[0], command, env)


def nightly(switch: Switch, data_dir: DataDir = DEFAULT_DATA_DIR) -> None:
    """Turn the nightly update on or off, or see how it stands. It runs while `stockyard ui` does."""
    from stockyard_assets.api.folders import season_note
    from stockyard_assets.defs.schedules import nightly_status

    store = upgraded(Store.for_reading(data_dir))
    if switch != Switch.status:
        with _dagster(store, "schedule", "start" if switch == Switch.on else "stop", "nightly_update") as (
            command,
            env,
        ):
            done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = done.stderr.strip().rpartition("\n")[2] or f"it exited with code {done.returncode}"
            raise StockyardError(f"Dagster could not switch the schedule: {reason}")
    for line in nightly_status(store):
        typer.echo(line)
    if seasons := store.seasons(GAME_GRADES):
        typer.echo(season_note(store, seasons[-1]))


@contextmanager
def _dagster(store: Store, *arguments: str) -> Iterator[tuple[list[str], dict[str, str]]]:
    """One of Dagster's commands for this folder, and the environment to run it in."""
    from stockyard_assets.defs.instance import usable_home, workspace_file

    store.create()
    with usable_home(store) as home:
        folder = {"DAGSTER_HOME": str(home), "STOCKYARD_DATA_DIR": str(store.root)}
        # Dagster's own commands warn that `dg` supersedes them, which is nothing that a user here can act on.
        environment = os.environ | folder | {"PYTHONWARNINGS": "ignore"}
        yield [sys.executable, "-m", "dagster", *arguments, "--workspace", str(workspace_file(store))], environment
