import os
import random
import resource
import signal
import subprocess
import time

import duckdb
import pytest

from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.registry import TABLES
from stockyard_tests.helpers import stockyard, tables
from stockyard_tests.system.processes import BIN, running

KILLS = int(os.environ.get("KILLS", 20))


@pytest.fixture
def folders(season, tmp_path):
    """A folder holding April, a file that adds May, and what an undisturbed run makes of the two."""
    for month in (4, 5):
        season[season["game_date"].dt.month == month].to_parquet(tmp_path / f"{month}.parquet")
    store, calm = Store(tmp_path / "data"), Store(tmp_path / "calm")
    for folder, month in ((store, 4), (calm, 4), (calm, 5)):
        assert stockyard("run", "--from", tmp_path / f"{month}.parquet", "--data-dir", folder.root).code == 0
    return store, [BIN / "stockyard", "run", "--from", tmp_path / "5.parquet", "--data-dir", store.root], tables(calm)


def assert_readable(store):
    with duckdb.connect(store.root / "stockyard.duckdb", read_only=True) as database:
        sizes = {table.name: len(database.table(table.name).fetchall()) for table in TABLES}
    assert sizes["raw_pitches"] and sizes["pitcher_grades"] and sizes["units_stuff"]


def test_runs_killed_at_random_moments(folders):
    store, command, expected = folders
    killed = 0
    for moment in (random.Random(kill).uniform(0.5, 9) for kill in range(KILLS)):
        # Without its ledger every run has the whole season to rebuild, so each kill lands in real work.
        for entry in (store.root / "ledger").glob("*/2024.json"):
            entry.unlink()
        with running(*command, stderr=subprocess.DEVNULL) as process:
            time.sleep(moment)
            killed += process.poll() is None
        assert_readable(store)
    assert killed >= KILLS / 2
    assert subprocess.run(command).returncode == 0 and tables(store) == expected


def test_a_disk_that_fills(folders):
    store, command, expected = folders

    def no_large_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    failed = subprocess.run(command, preexec_fn=no_large_files, capture_output=True, text=True)
    assert failed.stderr.splitlines()[-1].startswith("Error: The disk is full") and "Traceback" not in failed.stderr
    assert failed.returncode == 1 and not list(store.root.rglob("*.partial"))
    assert_readable(store)
    assert subprocess.run(command).returncode == 0 and tables(store) == expected


def test_ctrl_c_is_one_line(folders):
    store, command, expected = folders
    with running(*command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if " built in " in line)
        process.send_signal(signal.SIGINT)
        said = [line for line in process.stderr if " built in " not in line]
        assert process.wait() == 130 and len(said) == 1 and said[0].startswith("Interrupted."), said
    assert_readable(store)
    assert subprocess.run(command).returncode == 0 and tables(store) == expected


def test_two_runs_at_once_with_the_catalogue_held_open(folders):
    store, command, expected = folders
    with duckdb.connect(store.root / "stockyard.duckdb") as analyst:
        runs = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
        said = "".join(run.communicate()[1] for run in runs)
        assert [run.returncode for run in runs] == [0, 0] and "Waiting for another run" in said
        assert analyst.sql("select max(month) from month_grades").fetchall() == [(5,)]
    assert tables(store) == expected
