"""Files cut short, odd paths, and other trouble that must be mended or named in one line."""

import errno
import os
import shutil
import socket

import duckdb
import pytest

from stockyard_assets.evaluation.held_out import evaluate
from stockyard_assets.sources.league import with_league
from stockyard_assets.store import folder
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_tests.helpers import published, stockyard

DERIVED = [
    *("tables/pitchers/*", "tables/pitcher_grades/2024.parquet", "shap/meta.json", "constants/run_values.json"),
    *("constants/recalibration_2024.json", "reports/2024.html", "stockyard.duckdb", "models/plan.json"),
    *("ledger/movers/*", "ledger/*.json", "dagster/reported/movers.json", "models/bundles/*/surrogates/fidelity.json"),
]


def cut_short(store, pattern):
    paths = sorted(store.root.glob(pattern))
    assert paths, pattern
    for path in paths:
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return paths[0]


@pytest.mark.slow
def test_whatever_is_derived_is_rebuilt(april):
    before = published(april) | {"stockyard.duckdb": None}
    for pattern in DERIVED:
        cut_short(april, pattern)
    result = stockyard("leaderboard", "--data-dir", april.root)
    assert result.code == 1 and result.text.endswith("2024.parquet is damaged. `stockyard run` rebuilds it.")
    result = stockyard("run", "--data-dir", april.root)
    assert result.code == 0 and published(april) | {"stockyard.duckdb": None} == before, result.text
    with duckdb.connect(april.root / "stockyard.duckdb", read_only=True) as database:
        assert len(database.table("pitcher_grades")) == len(april.read(PITCHER_GRADES))


def test_a_damaged_fit_is_fitted_again(copy, champion):
    before = evaluate(copy, champion.plan).units
    for pattern in ("evaluations/*/units.parquet", "fits/location_offspeed_vs_lhb-*/trees.npz", "fits/labels-*/*"):
        cut_short(copy, f"models/{pattern}")
    assert evaluate(copy, champion.plan).units.equals(before)


@pytest.mark.parametrize(
    ("pattern", "remedy"),
    [
        ("tables/raw_pitches/2024.parquet", "loads that season again"),
        ("settings.json", "its options again"),
        ("stockyard.json", "writes it again"),
        ("models/champion.json", "stockyard adopt ID"),
        ("models/bundles/*/card.json", "stockyard rollback"),
        ("models/verdicts/*", "only the record"),
    ],
)
def test_what_is_not_derived_is_named_with_its_remedy(copy, pattern, remedy):
    path = cut_short(copy, pattern)
    result = stockyard("run", "--data-dir", copy.root)
    line = result.err.splitlines()[-1]
    assert result.code == 1 and line.startswith("Error: ") and f"{path} is damaged" in line and remedy in line


def test_a_damaged_history_is_named(april):
    (april.root / "dagster" / "history" / "runs.db").write_bytes(b"no database" * 100)
    assert "Delete that folder, which holds no data" in stockyard("run", "--data-dir", april.root).err


def test_an_odd_path_works_and_nothing_is_written_beside_it(april, tmp_path):
    name = "what 100" if os.name == "nt" else "what? 100%20"
    store = Store(shutil.move(april.root, tmp_path / name))
    store.path(PITCHER_GRADES, 2024).unlink()
    result = stockyard("run", "--data-dir", store.root)
    assert result.code == 0 and [path.name for path in tmp_path.iterdir()] == [name], result.text
    with duckdb.connect(store.root / "stockyard.duckdb", read_only=True) as database:
        assert len(database.table("pitcher_grades")) == len(store.read(PITCHER_GRADES, [2023, 2024]))


def test_a_full_disk_is_one_line(april, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "Error writing bytes to file")

    april.path(PITCHER_GRADES, 2024).unlink()
    monkeypatch.setattr(folder, "write_parquet", no_room)
    result = stockyard("run", "--data-dir", april.root)
    assert result.code == 1 and result.err.splitlines()[-1].startswith("Error: The disk is full.")


def test_a_busy_port_and_a_bad_date_are_one_line_each(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = stockyard("ui", "--port", busy.getsockname()[1], "--data-dir", tmp_path)
    assert result.code == 1 and "--port" in result.text and len(result.text.splitlines()) == 1
    monkeypatch.setenv("STOCKYARD_TODAY", "tomorrow")
    assert stockyard("run", "--data-dir", tmp_path).text == (
        "Error: STOCKYARD_TODAY is 'tomorrow', which is not a date. Write it as 2024-06-15."
    )


def test_a_damaged_source_in_a_moved_folder_is_named_and_lost_settings_can_name_the_league_again(april):
    path = cut_short(april, "tables/raw_pitches/2023.parquet")
    assert f"{path} is damaged" in stockyard("run", "--data-dir", april.root).err.splitlines()[-1]
    april.settings_file.unlink()
    assert with_league(april, Settings.load(april), "aaa").league == "aaa"
