import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from stockyard_assets.models.bundle import SHIPPED
from stockyard_tests.system.processes import serving_ui

ROOT = Path(__file__).parents[2]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working copy as a commit, so that whatever git ignores is left out."""
    source = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "stockyard_assets", source / "stockyard_assets")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Snapshot"]):
        run(*git, *step)
    return source


@pytest.fixture(scope="module")
def environment(tmp_path_factory, repository):
    """A new environment with the package from a git URL, and only the dependencies that it declares."""
    root = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", root)
    run(root / "bin" / "pip", "install", "--constraint", ROOT / "constraints.txt", f"git+{repository.as_uri()}")
    return root


def test_the_shipped_bundle_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) < 15_000_000


def test_a_wheel_holds_what_the_git_url_installs(repository, environment, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    (site,) = environment.glob("lib/python*/site-packages")
    tracked = run("git", "-C", repository, "ls-files", "stockyard_assets").splitlines()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert len(tracked) > 200 and all(wheel.read(name) == (site / name).read_bytes() for name in tracked)


def test_the_installed_package_runs_the_demo_and_the_ui_outside_the_checkout(environment, game, tmp_path):
    stockyard = environment / "bin" / "stockyard"
    run(stockyard, "demo", cwd=tmp_path)
    assert "SIMULATED" in run(stockyard, "leaderboard", cwd=tmp_path) and not (tmp_path / "data" / "tables").exists()
    game.to_csv(tmp_path / "game.csv")
    assert "the shipped model" in run(stockyard, "grade", "game.csv", cwd=tmp_path)
    with serving_ui(tmp_path / "data", stockyard) as url:
        nodes = httpx.post(f"{url}/graphql", json={"query": "{ assetNodes { assetKey { path } } }"}, timeout=60).json()
    assert {"path": ["pitch_grades"]} in [node["assetKey"] for node in nodes["data"]["assetNodes"]]
