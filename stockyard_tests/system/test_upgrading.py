"""A folder written by the release of format version 1, opened by today's code."""

import io
import os
import random
import shutil
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import dagster as dg
import duckdb
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.defs.asset_graph import SEASONS
from stockyard_assets.defs.housekeeping import reconcile_statuses
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.models.plan import tables_digest
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.simulation.device_formats import as_trackman
from stockyard_assets.store.folder import FORMAT_VERSION, Store
from stockyard_assets.store.tables.grades import PITCH_GRADES
from stockyard_assets.store.tables.pitches import PITCHES
from stockyard_tests.helpers import LEAGUE, stockyard
from stockyard_tests.system.processes import BIN, running

RELEASE = "371cd3c"


def every_view(folder):
    with duckdb.connect(folder / "stockyard.duckdb", read_only=True) as database:
        return {name: database.table(name).df() for (name,) in database.sql("show tables").fetchall()}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The folder, whose source files are gone, and what its views held."""
    root = tmp_path_factory.mktemp("released")
    source = subprocess.run(
        ["git", "archive", RELEASE, "stockyard_assets"], cwd=Path(__file__).parents[2], capture_output=True
    )
    if source.returncode:
        pytest.skip("The checkout lacks the release's commit")
    with tarfile.open(fileobj=io.BytesIO(source.stdout)) as archive:
        archive.extractall(root, filter="data")
    LEAGUE.write_files(root / "files", [2023, 2024], range(2018, 2023))
    command = "from stockyard_assets.cli.main import main; main()"
    flags = ["run", "--from", "files", "--train-seasons", "2023"]
    subprocess.run(
        [sys.executable, "-c", command, *flags], cwd=root, env=os.environ | {"PYTHONPATH": str(root)}, check=True
    )
    shutil.rmtree(root / "files")
    assert Store(root / "data").format_version == 1
    return root / "data", every_view(root / "data")


def test_it_opens_whole_through_kills_and_keeps_its_grades(released, tmp_path):
    original, before = released
    store = Store(shutil.copytree(original, tmp_path / "data"))
    champion, killed_midway = store.champion_id(), 0
    for kill in range(8):
        with running(BIN / "stockyard", "leaderboard", "--data-dir", store.root, stderr=subprocess.PIPE) as process:
            process.stderr.readline()  # It says that it is upgrading.
            time.sleep(random.Random(kill).uniform(0, 0.25))
        killed_midway += store.format_version == 1
    assert killed_midway and stockyard("leaderboard", "--data-dir", store.root).code == 0
    after = every_view(store.root)
    for name, rows in before.items():
        pd.testing.assert_frame_equal(after[name][rows.columns], rows, obj=name)
    assert len(after["pitches"]) == len(before["raw_pitches"]) and store.format_version == FORMAT_VERSION

    (verdict,) = read_verdicts(store)
    assert verdict.candidate == champion and verdict.data == tables_digest(store, [PITCHES], [2023])
    with open_instance(store) as instance:
        reconcile_statuses(store, instance, on_restart=True)
        for asset in ("pitch_grades", "pitches", "season_report"):
            statuses = instance.get_status_by_partition(dg.AssetKey(asset), SEASONS.get_partition_keys(), SEASONS)
            assert {season for season, status in statuses.items() if status} == {"2023", "2024"}

    game = LEAGUE.pitches(2024)[:300]
    assert champion in api.grade(game, store.root).attrs["note"].split(",")[0]
    assert "from the shipped model" in api.grade(as_trackman(game), store.root).attrs["note"]

    grades = store.read(PITCH_GRADES)[before["pitch_grades"].columns]
    result = stockyard("run", "--data-dir", store.root)
    assert result.code == 0 and store.champion_id() == champion, result.text
    assert "`stockyard adopt` regrades with it" in result.text
    pd.testing.assert_frame_equal(store.read(PITCH_GRADES)[grades.columns], grades, atol=1e-6)
