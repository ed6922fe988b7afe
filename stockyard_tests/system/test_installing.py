import sys
import zipfile

import httpx

from stockyard_assets.models.bundle import SHIPPED
from stockyard_assets.simulation.device_formats import as_trackman
from stockyard_tests.system.processes import run, serving_ui


def test_the_shipped_bundle_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) < 15_000_000


def test_a_wheel_holds_what_the_git_url_installs(repository, environment, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    (site,) = environment.glob("lib/python*/site-packages")
    tracked = run("git", "-C", repository, "ls-files", "stockyard_assets").splitlines()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert len(tracked) > 200 and all(wheel.read(name) == (site / name).read_bytes() for name in tracked)


def test_the_installed_package_runs_the_demo_a_report_and_the_ui_outside_the_checkout(installed_demo, game, tmp_path):
    stockyard, folder = installed_demo.stockyard, installed_demo.folder
    assert "SIMULATED" in run(stockyard, "leaderboard", cwd=folder) and not (folder / "data" / "tables").exists()
    as_trackman(game).to_csv(tmp_path / "game.csv")
    assert "the shipped model" in run(stockyard, "report", "game.csv", "--out", "staff.html", cwd=tmp_path)
    assert (tmp_path / "staff.html").read_text(encoding="utf-8").count('class="pitcher"') == game["pitcher"].nunique()
    with serving_ui(folder / "data", stockyard) as url:
        nodes = httpx.post(f"{url}/graphql", json={"query": "{ assetNodes { assetKey { path } } }"}, timeout=60).json()
    assert {"path": ["pitch_grades"]} in [node["assetKey"] for node in nodes["data"]["assetNodes"]]
