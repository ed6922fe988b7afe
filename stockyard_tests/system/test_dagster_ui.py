import re

import pandas as pd
from playwright.sync_api import expect

from stockyard_assets.defs.instance import open_instance
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCH_TYPE_GRADES
from stockyard_tests.helpers import stockyard
from stockyard_tests.mlb_server import MlbServer
from stockyard_tests.system.processes import serving_ui, wait_until

expect.set_options(timeout=60_000)


def finished_runs(store):
    with open_instance(store) as instance:
        return [run for run in instance.get_runs() if run.is_finished]


def test_an_analyst_materializes_a_season_and_reads_checks_plots_and_a_verdict(copy, page, tmp_path):
    (tmp_path / "stumps.toml").write_text("[location]\ndepth = 1")
    assert stockyard("challenge", tmp_path / "stumps.toml", "--data-dir", copy.root).code == 3
    copy.path(PITCH_GRADES, 2024).unlink()
    with serving_ui(copy.root) as url:
        page.goto(f"{url}/assets/promotion?view=checks")
        expect(page.get_by_text(re.compile("REJECTED: challenger")).first).to_be_visible()
        page.goto(f"{url}/assets/interval_width_drivers")
        expect(page.get_by_text("beeswarm").first).to_be_visible()
        page.get_by_text("Show Markdown").first.click()
        assert (
            page.locator("img[alt=plot]").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
        )
        page.goto(f"{url}/automation")
        for name in ("nightly_update", "yearly_retrain"):
            expect(page.get_by_text(name).first).to_be_visible()

        before = len(finished_runs(copy))
        page.goto(f"{url}/assets/pitch_grades")
        page.get_by_role("button", name="Materialize").first.click()
        page.get_by_placeholder("ex: ").fill("2024")
        page.keyboard.press("Enter")
        page.get_by_role("dialog").get_by_role("button", name="Launch 1 run").click()
        expect(page.get_by_text("Launched run")).to_be_visible()
        wait_until(lambda: len(finished_runs(copy)) > before)
        assert finished_runs(copy)[0].is_success and copy.has(PITCH_GRADES, 2024)
        page.goto(f"{url}/assets/pitch_grades?view=checks")
        expect(page.get_by_text("probabilities_sum_to_1").first).to_be_visible()


def test_the_daemon_runs_a_night_that_equals_a_rebuild_and_tells_of_a_failure(season, tmp_path, monkeypatch):
    store, rebuilt, told = Store(tmp_path / "nightly"), Store(tmp_path / "rebuilt"), tmp_path / "told.txt"
    with MlbServer(season[season["game_date"] <= "2024-04-20"]) as server:
        for name, url in server.environment.items():
            monkeypatch.setenv(name, url)
        for folder, today in ((store, "2024-04-19"), (rebuilt, "2024-04-21")):
            monkeypatch.setenv("STOCKYARD_TODAY", today)
            assert stockyard("run", "--seasons", 2024, "--data-dir", folder.root).code == 0
        assert "update: off" in stockyard("nightly", "status", "--data-dir", store.root).out
        monkeypatch.setenv("STOCKYARD_NIGHTLY_CRON", "* * * * *")
        assert "update: on" in stockyard("nightly", "on", "--data-dir", store.root).out
        with serving_ui(store.root, STOCKYARD_ON_FAILURE=f"cat > {told}"):
            assert wait_until(lambda: [run for run in finished_runs(store) if run.job_name == "nightly"])[0].is_success
            assert "update: off" in stockyard("nightly", "off", "--data-dir", store.root).out
            assert "Daemon: running" in stockyard("nightly", "status", "--data-dir", store.root).out
            pd.testing.assert_frame_equal(store.read(PITCH_TYPE_GRADES), rebuilt.read(PITCH_TYPE_GRADES))
            assert stockyard("retrain", "--data-dir", store.root).code == 1
            wait_until(lambda: told.exists() and "No complete season is stored" in told.read_text())
