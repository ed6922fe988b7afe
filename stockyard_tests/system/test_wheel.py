import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx

from stockyard_assets.models.bundle import SHIPPED
from stockyard_tests.system.processes import serving_ui

ROOT = Path(__file__).parents[2]


def test_the_shipped_bundle_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) < 15_000_000


def test_the_installed_package_runs_the_demo_and_the_ui_outside_the_checkout(game, tmp_path):
    """The package is built and installed apart; its dependencies are this environment's."""
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT / "stockyard_assets", source / "stockyard_assets", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source], check=True
    )
    environment = os.environ | {"PYTHONPATH": str(site)}

    def installed(*arguments):
        done = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert str(site) in installed(sys.executable, "-c", "import stockyard_assets as package; print(package.__file__)")
    stockyard = site / "bin" / "stockyard"
    installed(stockyard, "demo")
    assert "SIMULATED" in installed(stockyard, "leaderboard") and not (tmp_path / "data" / "tables").exists()
    game.to_csv(tmp_path / "game.csv")
    assert "the shipped model" in installed(stockyard, "grade", "game.csv")
    with serving_ui(tmp_path / "data", stockyard, PYTHONPATH=str(site)) as url:
        nodes = httpx.post(f"{url}/graphql", json={"query": "{ assetNodes { assetKey { path } } }"}, timeout=60).json()
    assert {"path": ["pitch_grades"]} in [node["assetKey"] for node in nodes["data"]["assetNodes"]]
