"""Tests of whole processes: the browser, the daemon, a cluster, a wheel, and runs that die."""

import shutil

import pytest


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
