"""One simulated league, built once through the real pipeline. Tests that change it work on a copy."""

import os
import shutil
import socket
from functools import partial

import pytest
from filelock import FileLock
from hypothesis import settings

from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models import bundle as bundles
from stockyard_assets.models.bundle import find_champion
from stockyard_assets.store.folder import Store
from stockyard_tests.helpers import LEAGUE, stand_in, stockyard, write_aprils

# The system tests use POSIX's signals and limits.
collect_ignore = ["system"] if os.name == "nt" else []
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def offline():
    """Both MLB services point at a loopback port that we hold and never listen on."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as environment:
        closed.bind(("127.0.0.1", 0))
        for name in ("STOCKYARD_SAVANT_URL", "STOCKYARD_STATS_API_URL"):
            environment.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        environment.setenv("STOCKYARD_RETRY_SECONDS", "0.001")
        environment.setenv("NO_PROXY", "127.0.0.1")
        for name in ("STOCKYARD_DATA_DIR", "STOCKYARD_TODAY", "STOCKYARD_ON_FAILURE"):
            environment.delenv(name, raising=False)
        yield


def built_once(tmp_path_factory, name, write_files, *options):
    """The first of pytest's workers to need the folder builds it, and any other waits."""
    base = tmp_path_factory.getbasetemp()
    root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(root.with_suffix(".lock")):
        if not (root / "done").exists():
            shutil.rmtree(root, ignore_errors=True)
            root.mkdir()
            write_files(root / "files")
            result = stockyard("run", "--from", root / "files", *options, "--data-dir", root / "data")
            assert result.code == 0, result.text
            (root / "done").touch()
    return Store(root / "data")


@pytest.fixture(scope="session")
def built(tmp_path_factory, offline):
    """Pitches of 2023 and 2024, trained on 2023, with lines back to 2018."""
    write_files = partial(LEAGUE.write_files, pitch_seasons=[2023, 2024], line_seasons=range(2018, 2023))
    return built_once(tmp_path_factory, "built", write_files, "--train-seasons", 2023)


@pytest.fixture(scope="session")
def built_april(tmp_path_factory, offline):
    """Three weeks of 2023 and of 2024, graded by the shipped model. It is quick to rebuild."""
    return built_once(tmp_path_factory, "april", write_aprils)


@pytest.fixture
def april(built_april, tmp_path):
    return Store(shutil.copytree(built_april.root, tmp_path / "data"))


@pytest.fixture
def copy(built, tmp_path):
    return Store(shutil.copytree(built.root, tmp_path / "data"))


@pytest.fixture(scope="session")
def champion(built):
    return find_champion(built)


@pytest.fixture(scope="session")
def grader(champion):
    return Grader.of(champion)


@pytest.fixture(scope="session")
def season():
    """2024 as Savant would give it."""
    return LEAGUE.pitches(2024)


@pytest.fixture
def game(season):
    """One game at sea level, late enough in the month for its date to be unambiguous."""
    games = season[(season["home_team"] != "S01") & (season["game_date"].dt.day > 12)]
    return season[season["game_pk"] == games["game_pk"].iloc[0]].reset_index(drop=True)


@pytest.fixture
def newly_shipped(champion, tmp_path, monkeypatch):
    """Makes the package ship another bundle, as an upgrade would."""

    def ship(**card):
        monkeypatch.setattr(bundles, "SHIPPED", tmp_path / "shipped")
        return stand_in(champion, bundles.SHIPPED, id="shipped-newer", shipped=True, **card)

    return ship
