import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

from stockyard_assets.defs.instance import dagster_home, open_instance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_assets.store.tables.registry import TABLES
from stockyard_tests.helpers import events_of_last_run, tables
from stockyard_tests.system.processes import BIN, free_port, is_listening, running, wait_until

pytest.importorskip("dagster_dask")
pytest.importorskip("dagster_postgres")


@pytest.fixture
def postgres():
    initdb = next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None) or shutil.which("initdb")
    if not initdb:
        pytest.skip("Postgres is not installed")
    # Postgres refuses to run as root.
    as_user, port = {"user": "postgres"} if os.geteuid() == 0 else {}, free_port()
    with tempfile.TemporaryDirectory() as folder:
        if as_user:
            shutil.chown(folder, "postgres")
        subprocess.run(
            [initdb, "-A", "trust", "-U", "stockyard", "-E", "UTF8", folder], check=True, cwd=folder, **as_user
        )
        server = [Path(initdb).with_name("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder]
        with running(*server, cwd=folder, **as_user):
            wait_until(lambda: is_listening(port))
            yield f"postgresql+psycopg2://stockyard@127.0.0.1:{port}/postgres"


@pytest.fixture
def two_workers(tmp_path):
    port, one_thread = free_port(), os.environ | {"OMP_NUM_THREADS": "1"}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as processes:
        processes.enter_context(running(BIN / "dask", "scheduler", "--port", port, *local, cwd=tmp_path))
        wait_until(lambda: is_listening(port))
        for _ in range(2):
            worker = [
                BIN / "dask",
                "worker",
                f"tcp://127.0.0.1:{port}",
                "--nthreads",
                1,
                "--no-nanny",
                "--memory-limit",
                0,
            ]
            processes.enter_context(running(*worker, *local, env=one_thread, cwd=tmp_path))
        yield f"tcp://127.0.0.1:{port}"


def share_history(store, postgres):
    with (dagster_home(store) / "dagster.yaml").open("a") as settings:
        settings.write(f"storage:\n  postgres:\n    postgres_url: {postgres}\n")


def test_two_workers_build_the_same_tables(built, postgres, two_workers, tmp_path):
    store = Store(tmp_path / "shared")
    share_history(store, postgres)
    files = ["--from", built.root.parent / "files", "--train-seasons", "2023"]
    assert (
        subprocess.run(
            [BIN / "stockyard", "run", *files, "--cluster", two_workers, "--data-dir", store.root]
        ).returncode
        == 0
    )
    for table in TABLES:
        pd.testing.assert_frame_equal(store.read(table), built.read(table), atol=1e-6, obj=table.name)
    with open_instance(store) as instance:
        (run,) = instance.get_runs()
        steps = [entry.dagster_event for entry in instance.all_logs(run.run_id) if entry.dagster_event]
        assert "Postgres" in type(instance.run_storage).__name__
    assert len({event.pid for event in steps if event.is_step_success}) == 2


def test_the_children_of_a_failed_step_write_nothing(april, postgres, two_workers, game, tmp_path):
    share_history(april, postgres)
    april.path(PITCHER_GRADES, 2024).unlink()
    before = tables(april)
    game.assign(release_speed=game["release_speed"] * 1.609).to_csv(tmp_path / "kmh.csv")
    command = ["run", "--from", tmp_path / "kmh.csv", "--cluster", two_workers, "--data-dir", april.root]
    failed = subprocess.run([BIN / "stockyard", *command], capture_output=True, text=True)
    assert failed.returncode == 1 and failed.stderr.splitlines()[-1].startswith("Error: raw_pitches failed its check")
    assert tables(april) == before
    assert {e.step_key for e in events_of_last_run(april) if e.is_step_success} == {
        "schedule",
        "reported_lines",
        "device_pitches",
    }
