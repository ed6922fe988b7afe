"""What differs from one machine to the next."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from stockyard_assets.errors import StockyardError
from stockyard_assets.explain.compiling import compiled
from stockyard_assets.sources.http import open_client
from stockyard_assets.store import files
from stockyard_tests.helpers import stockyard


def test_the_version_is_printed():
    assert stockyard("--version").out == f"stockyard {version('stockyard')}\n"


def test_a_client_opens_behind_a_socks_proxy(monkeypatch):
    closed = os.environ["STOCKYARD_SAVANT_URL"]
    monkeypatch.setenv("ALL_PROXY", closed.replace("http", "socks5"))
    with open_client(closed) as client:
        assert not client.is_closed


def test_a_kernel_compiles_where_it_cannot_be_cached():
    # A function with no source file has nowhere to cache, as in a read-only install with no writable home.
    assert compiled(eval("lambda value: 2 * value"))(21) == 42


def test_a_file_that_another_program_holds_is_waited_for_and_then_named(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()] * (2 + len(files.PAUSES_S))

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    (path := tmp_path / "table").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    with pytest.raises(StockyardError, match="another program has it open"):
        files.write_bytes(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
    files.write_bytes(path, b"new")
    assert path.read_bytes() == b"new" and not refusals


def test_grading_a_file_imports_neither_xgboost_nor_scikit_learn(game, tmp_path):
    game.to_csv(tmp_path / "game.csv")
    script = "import sys; from stockyard_assets import api; api.grade('game.csv'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout.split()
    assert "pandas" in loaded and not {"xgboost", "sklearn", "dagster"} & set(loaded)
