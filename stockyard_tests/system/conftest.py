"""Tests of whole processes: the browser, the daemon, a cluster, a wheel, and runs that die."""

import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from stockyard_tests.system.processes import run

ROOT = Path(__file__).parents[2]


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.slow)


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.set_default_timeout(60_000)
        page.route("**/*", lambda route: route.continue_() if _is_local(route.request.url) else route.abort())
        yield page
        browser.close()


def _is_local(url):
    return url.startswith(("file:", "http://127.0.0.1:"))


@pytest.fixture(scope="session")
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


@pytest.fixture(scope="session")
def environment(tmp_path_factory, repository):
    """A new environment with the package from a git URL, and only the dependencies that it declares."""
    root = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", root)
    run(root / "bin" / "pip", "install", "--constraint", ROOT / "constraints.txt", f"git+{repository.as_uri()}")
    return root


@pytest.fixture(scope="session")
def installed_demo(tmp_path_factory, environment):
    """The installed command, and a folder outside the checkout in which it has run the demo."""
    demo = SimpleNamespace(stockyard=environment / "bin" / "stockyard", folder=tmp_path_factory.mktemp("demo"))
    run(demo.stockyard, "demo", cwd=demo.folder)
    return demo
