"""The UI in Chromium, with its daemon. After each step, every status is compared with the files."""

import os
import re
import shutil
import signal

import pandas as pd
from playwright.sync_api import expect

from stockyard_assets.defs.instance import open_instance
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.store.folder import Store
from stockyard_assets.store.tables.evaluation import DEPTH_STUDY
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCH_TYPE_GRADES
from stockyard_assets.store.tables.projections import FORECASTS
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.helpers import stockyard, write_aprils
from stockyard_tests.mlb_server import MlbServer
from stockyard_tests.system.dagster_ui import Ui
from stockyard_tests.system.processes import BIN, free_port, is_listening, running, serving_ui, wait_until

expect.set_options(timeout=60_000)
TICKS_OF_THE_ALARM = """{ sensorOrError(sensorSelector: {
  repositoryLocationName: "stockyard", repositoryName: "__repository__", sensorName: "tell_of_failure"
}) { ... on Sensor { sensorState { ticks { status } } } } }"""


def finished_runs(store):
    with open_instance(store) as instance:
        return [run for run in instance.get_runs() if run.is_finished]


def launch_from_the_launchpad(page, ui, job, replace, by):
    before = len(ui.runs())
    page.goto(f"{ui.url}/locations/stockyard/jobs/{job}/playground")
    editor = page.locator(".CodeMirror").first
    expect(editor).to_contain_text(replace)
    editor.evaluate("(e, [a, b]) => e.CodeMirror.setValue(e.CodeMirror.getValue().replace(a, b))", [replace, by])
    page.wait_for_timeout(2000)
    page.get_by_role("button", name="Launch Run").click()
    page.wait_for_url("**/runs/*")
    assert len(ui.runs()) == before + 1
    return ui.outcome(ui.runs()[0]["id"])


def settles(ui, store, failed=(), red_checks=()):
    """The daemon puts right what Dagster itself wrote within a few seconds of a run's end."""
    wait_until(lambda: not ui.disagreements(store, failed) and ui.red_checks() == set(red_checks), 120)


def test_from_an_empty_folder_through_a_bad_file_to_every_asset(page, tmp_path):
    store, files = Store(tmp_path / "data"), tmp_path / "files"
    store.create()
    write_aprils(files)
    good = pd.read_parquet(files / "2024.parquet")
    good.assign(release_speed=good["release_speed"] * 1.609).to_parquet(files / "2024.parquet")
    with serving_ui(store.root) as url:
        ui = Ui(url)
        assert launch_from_the_launchpad(page, ui, "update", "sources: []", f"sources: [{files}]") == "FAILURE"
        expect(page.get_by_text(re.compile("failed its check readable for 2024: 2024.parquet")).first).to_be_visible()
        assert ui.seasons()["raw_pitches"] == [2023]
        settles(ui, store, red_checks=["raw_pitches readable"])

        assert ui.outcome(ui.launch(assets=["raw_pitches", "pitches"], seasons=[2015, 2024])) == "FAILURE"
        settles(ui, store, red_checks=["raw_pitches readable"])
        assert ui.outcome(ui.launch(assets=["raw_pitches"], seasons=[2023])) == "SUCCESS"
        page.goto(f"{url}/assets/raw_pitches?view=checks&checkDetail=readable")
        expect(page.get_by_text(re.compile("2024: 2024.parquet: release_speed")).first).to_be_visible()
        assert ui.red_checks() == {"raw_pitches readable"}

        good.to_parquet(files / "2024.parquet")
        page.goto(f"{url}/asset-groups")
        page.get_by_role("button", name="Materialize all").first.click()
        page.get_by_placeholder("ex: ").fill("[2022...2024]")
        page.keyboard.press("Enter")
        page.get_by_role("dialog").get_by_role("button", name="Launch backfill").click()
        backfills = "{ partitionBackfillsOrError { ... on PartitionBackfills { results { status } } } }"
        expect(page.get_by_role("dialog")).to_be_hidden()
        wait_until(lambda: "COMPLETED" in str(ui.ask(backfills)), 900)
        assert "COMPLETED_SUCCESS" in str(ui.ask(backfills)) and not store.has(DEPTH_STUDY)
        settles(ui, store)
        wait_until(lambda: ui.seasons()["season_report"] == [2023, 2024])
        assert not ui.out_of_date("pitch_grades", "2024") and not ui.out_of_date("forecasts", "2024")
        for season in (2023, 2024):
            page.goto(f"{url}/assets/pitch_grades?view=partitions&partition={season}")
            expect(page.get_by_text(str(store.path(PITCH_GRADES, season))).first).to_be_visible()
            expect(page.get_by_role("columnheader", name="stuff_rv").first).to_be_visible()

        # A corrected 2023 puts 2024's forecasts out of date, until they are materialized for any season.
        earlier = pd.read_parquet(files / "2023.parquet")
        earlier.assign(release_speed=earlier["release_speed"] - 3).to_parquet(files / "2023.parquet")
        chain = "raw_pitches pitches pitch_features run_value_targets pitch_grades game_lines held_out_grades"
        assert ui.outcome(ui.launch(assets=chain.split(), seasons=[2023])) == "SUCCESS"
        before = store.read(FORECASTS, 2024)
        assert ui.out_of_date("forecasts", "2024") and not ui.out_of_date("pitch_grades", "2024")
        assert ui.outcome(ui.launch(assets=["forecasts"], seasons=[2023])) == "SUCCESS"
        assert not ui.out_of_date("forecasts", "2024") and not store.read(FORECASTS, 2024).equals(before)
        settles(ui, store)


def test_a_rejection_is_shown_as_a_verdict_and_nothing_turns_red(copy, page):
    champion = copy.champion_id()
    copy.path(PITCH_GRADES, 2024).unlink()
    with serving_ui(copy.root) as url:
        ui = Ui(url)
        assert ui.seasons()["pitch_grades"] == [2023]
        page.goto(f"{url}/assets/pitch_grades")
        page.get_by_role("button", name="Materialize").first.click()
        page.get_by_placeholder("ex: ").fill("2024")
        page.keyboard.press("Enter")
        page.get_by_role("dialog").get_by_role("button", name="Launch 1 run").click()
        expect(page.get_by_text("Launched run")).to_be_visible()
        assert ui.outcome(ui.runs()[0]["id"]) == "SUCCESS" and copy.has(PITCH_GRADES, 2024)

        assert launch_from_the_launchpad(page, ui, "challenge", "depth = 6", "depth = 1") == "SUCCESS"
        for path, text in {
            "promotion": "REJECTED: challenger",
            "promotion?view=checks": "REJECTED: challenger",
            "location_breaking_vs_rhb": f"REJECTED: grades come from {champion}",
        }.items():
            page.goto(f"{url}/assets/{path}")
            expect(page.get_by_text(re.compile(text)).first).to_be_visible()
        again = [
            "run_values",
            "stuff_model",
            "evaluation",
            "promotion",
            "champion",
            "run_value_targets",
            "pitch_grades",
        ]
        assert ui.outcome(ui.launch(assets=again, seasons=[2024])) == "SUCCESS"
        assert len(read_verdicts(copy)) == 2 and copy.champion_id() == champion
        settles(ui, copy)

        page.goto(f"{url}/assets/interval_width_drivers")
        page.get_by_text("Show Markdown").first.click()
        plot = page.locator("img[alt=plot]").first
        assert plot.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
        page.goto(f"{url}/automation")
        for name in ("nightly_update", "yearly_retrain"):
            expect(page.get_by_text(name).first).to_be_visible()


def test_a_winner_launched_for_one_season_regrades_and_reports_every_season(copy):
    first = copy.champion_id()
    with serving_ui(copy.root) as url:
        ui, config = Ui(url), {"resources": {"folder": {"config": {"train_seasons": [2023, 2024]}}}}
        assert ui.outcome(ui.launch(seasons=[2024], config=config)) == "SUCCESS" and copy.champion_id() != first
        assert all(
            copy.champion_id() in (copy.reports / f"{season}.html").read_text(encoding="utf-8")
            for season in (2023, 2024)
        )
        settles(ui, copy)


def test_a_ui_that_a_script_started_in_the_background_stops_when_told(tmp_path):
    port, as_a_background_job = free_port(), lambda: signal.signal(signal.SIGINT, signal.SIG_IGN)
    with running(BIN / "stockyard", "ui", "--port", port, "--data-dir", tmp_path, preexec_fn=as_a_background_job) as ui:
        wait_until(lambda: is_listening(port))
        ui.terminate()
        ui.wait(60)
        wait_until(lambda: not is_listening(port))


def test_a_run_whose_terminal_closed_is_failed_on_restart_and_the_next_one_runs(april, page, tmp_path):
    store, told, port = Store(shutil.move(april.root, tmp_path / "odd? 100%20")), tmp_path / "told.txt", free_port()
    shutil.rmtree(store.ledger)
    with running(BIN / "stockyard", "ui", "--port", port, "--data-dir", store.root) as terminal:
        wait_until(lambda: is_listening(port))
        ui = Ui(f"http://127.0.0.1:{port}")
        wait_until(lambda: "SKIPPED" in str(ui.ask(TICKS_OF_THE_ALARM)))
        dead = ui.launch("nightly")
        wait_until(lambda: (store.ledger / "raw_pitches").exists())
        os.killpg(terminal.pid, signal.SIGHUP)
    assert dead not in [run.run_id for run in finished_runs(store)]
    with serving_ui(store.root, STOCKYARD_ON_FAILURE=f"cat > {told}") as url:
        ui = Ui(url)
        page.goto(f"{url}/runs/{dead}")
        expect(page.get_by_text(re.compile("The process of this run is gone")).first).to_be_visible()
        assert ui.outcome(dead) == "FAILURE" and ui.outcome(ui.launch("nightly")) == "SUCCESS"
        wait_until(lambda: told.exists() and "is gone" in told.read_text(encoding="utf-8"))
        settles(ui, store)
    assert {path.name for path in tmp_path.iterdir()} == {store.root.name, told.name}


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
        with serving_ui(store.root, STOCKYARD_ON_FAILURE=f"cat > {told}") as url:
            assert wait_until(lambda: [run for run in finished_runs(store) if run.job_name == "nightly"])[0].is_success
            assert "update: off" in stockyard("nightly", "off", "--data-dir", store.root).out
            assert "Daemon: running" in stockyard("nightly", "status", "--data-dir", store.root).out
            pd.testing.assert_frame_equal(store.read(PITCH_TYPE_GRADES), rebuilt.read(PITCH_TYPE_GRADES))
            server.forced = {f"2024-04-{day:02d}": "504" for day in range(1, 22)}
            ui, stored = Ui(url), store.read(RAW_PITCHES)
            assert ui.outcome(ui.launch("nightly")) == "FAILURE" and store.read(RAW_PITCHES).equals(stored)
            wait_until(lambda: told.exists() and "Savant sent none" in told.read_text(encoding="utf-8"))
            settles(ui, store, red_checks=["raw_pitches readable"])
