from datetime import date

import dagster as dg
import pandas as pd
import pytest

from stockyard_assets.defs.definitions import build_definitions
from stockyard_assets.defs.launch import launch
from stockyard_assets.defs.resources import StatsApi
from stockyard_assets.defs.results import result_of
from stockyard_assets.defs.schedules import nightly_update, yearly_retrain
from stockyard_assets.sources.savant.download import SeasonDownload
from stockyard_assets.sources.savant.download_log import mark_for_refresh
from stockyard_assets.sources.savant.freshness import check_freshness
from stockyard_assets.sources.stats_api import refresh as stats_refresh
from stockyard_assets.sources.urls import savant_url, stats_api_url
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.grades import PITCH_GRADES
from stockyard_assets.store.tables.lines import REPORTED_LINES, SCHEDULE
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.helpers import as_raw, stockyard
from stockyard_tests.mlb_server import SAVANT_FAULTS, MlbServer

LATER = date(2024, 12, 1)


@pytest.fixture
def april(season):
    rows = season[season["game_date"] <= "2024-04-25"]
    return rows.assign(game_type=rows["game_type"].mask(rows["game_date"] == "2024-04-01", "S"))


@pytest.fixture
def server(april, monkeypatch):
    monkeypatch.setattr(stats_refresh, "SECONDS_LEFT_ALONE", 0)
    with MlbServer(april) as server:
        for name, url in server.environment.items():
            monkeypatch.setenv(name, url)
        yield server


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def sync(store, today=LATER, progress=lambda _: None):
    """What the two source assets do, without Dagster."""
    tables, answered = stats_refresh.refresh_schedule(store, 2024, stats_api_url())
    for table, rows in tables.items():
        store.write(table, rows, 2024)
    download = SeasonDownload(store, 2024, today, savant_url(), progress, schedule_is_stale=not answered.passed)
    pitches = download.update()
    store.write(RAW_PITCHES, pitches, 2024)
    download.finish()
    return download.check_every_game(pitches)


def assert_stored(store, rows):
    pd.testing.assert_frame_equal(store.read(RAW_PITCHES), as_raw(rows), check_dtype=False)


def test_a_flaky_service_still_yields_the_exact_season(server, store, april):
    server.fault_rate = 0.45
    assert sync(store).passed and len(server.faults) > 6
    assert_stored(store, april)
    assert all(agent.startswith("stockyard/") for agent in server.agents)
    server.requests.clear()
    assert sync(store).passed and not server.days_asked


@pytest.mark.parametrize("fault", [fault for fault in SAVANT_FAULTS if fault not in ("429", "capped")])
def test_no_bad_reply_erases_stored_pitches(server, store, april, fault):
    server.pitches = april = april[april["game_date"] <= "2024-04-03"]
    sync(store, date(2024, 4, 4))
    server.forced["2024-04-03"] = fault
    sync(store, date(2024, 4, 4))
    assert_stored(store, april)
    assert server.requests["2024-04-03"] <= 25


@pytest.mark.slow
def test_a_late_game_is_reported_and_fetched_on_a_later_run(server, store, april):
    late = april["game_pk"].iloc[3000]
    server.pitches = april[april["game_pk"] != late]
    result = sync(store)
    assert not result.passed and str(late) in result.detail
    server.pitches = april
    server.requests.clear()
    assert sync(store).passed and len(server.days_asked) == 1
    assert_stored(store, april)


@pytest.mark.slow
def test_revisions_arrive_within_the_window_or_on_a_refresh(server, store, april):
    sync(store, date(2024, 4, 26))
    revised = april.assign(pitch_type=april["pitch_type"].replace("SL", "ST")).drop(april.index[-50])
    server.pitches = revised
    sync(store, date(2024, 4, 27))
    is_recent = revised["game_date"] > "2024-04-16"
    assert_stored(store, pd.concat([april[april["game_date"] <= "2024-04-16"], revised[is_recent]]))
    mark_for_refresh(store, 2024)
    sync(store)
    assert_stored(store, revised)


@pytest.mark.slow
def test_a_suspended_game_is_fetched_again_under_its_first_date(server, store, april):
    suspended = april.loc[april["game_date"] == "2024-04-03", "game_pk"].iloc[0]
    server.resumed[suspended] = "2024-04-24"
    server.pitches = april[(april["game_pk"] != suspended) | (april["inning"] < 4)]
    assert sync(store, date(2024, 4, 20)).passed
    server.pitches = april
    assert sync(store, date(2024, 4, 26)).passed
    assert_stored(store, april)


def test_an_interrupted_download_resumes(server, store, april):
    def interrupt(message):
        if "(10 of" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sync(store, progress=interrupt)
    sync(store)
    assert {server.requests[day] for day in server.days_asked} == {1}
    assert_stored(store, april)


def test_every_line_arrives_despite_ties_and_an_outage_leaves_them(server, store, april):
    server.lines = {pitcher: pitcher / 1000 for pitcher in range(1, 1201)}
    tables, result = stats_refresh.refresh_lines(store, 2024, stats_api_url())
    lines = tables[REPORTED_LINES]
    assert result.passed and lines.set_index("pitcher")["war"].to_dict() == server.lines
    assert (lines["innings"][0], lines["age"][0], lines["strikeout_rate"][0]) == (pytest.approx(100 / 3), 27, 0.25)
    store.write(REPORTED_LINES, lines, 2024)
    server.forced["/stats"] = "504"
    tables, result = stats_refresh.refresh_lines(store, 2024, stats_api_url())
    assert REPORTED_LINES not in tables and not result.passed and "reported_lines is as of" in result.detail


def test_a_reply_that_lacks_pitchers_is_refused_and_a_missing_war_is_unknown(server, store):
    server.lines = {1: 0.5, 2: None, 3: 0.0}
    war = stats_refresh.refresh_lines(store, 2024, stats_api_url())[0][REPORTED_LINES].set_index("pitcher")["war"]
    assert war.isna().tolist() == [False, True, False]
    server.longest_page = 2
    tables, result = stats_refresh.refresh_lines(store, 2024, stats_api_url())
    assert REPORTED_LINES not in tables and "2 of its 3 pitchers" in result.detail


def test_broken_lines_do_not_hold_back_the_schedule_or_the_players(server, store, monkeypatch):
    monkeypatch.setattr(stats_refresh, "SECONDS_LEFT_ALONE", 60)
    server.lines, server.forced["/stats"] = {1: 0.5}, "504"
    tables, result = stats_refresh.refresh_lines(store, 2024, stats_api_url())
    assert [table.name for table in tables] == ["players"] and not result.passed
    assert stats_refresh.refresh_schedule(store, 2024, stats_api_url())[1].passed


def test_new_days_arrive_while_the_schedule_is_stale(server, store, april):
    games, server.games = server.games, server.games[server.games["game_date"] <= "2024-04-05"]
    sync(store, date(2024, 4, 6))
    server.games, server.forced["/schedule"] = games, "504"
    sync(store, date(2024, 4, 12))
    assert_stored(store, april[april["game_date"] < "2024-04-12"])


def test_a_reply_that_lost_its_tracking_replaces_nothing(server, store, april):
    server.pitches = april = april[april["game_date"] <= "2024-04-03"]
    sync(store, date(2024, 4, 4))
    server.pitches = april.assign(release_speed=april["release_speed"].mask(april["inning"] > 3))
    sync(store, date(2024, 4, 4))
    assert_stored(store, april)


@pytest.mark.slow
def test_grading_completes_while_the_stats_api_is_down(server, store, april, monkeypatch):
    monkeypatch.setenv("STOCKYARD_TODAY", "2024-04-04")
    server.forced = dict.fromkeys(["/seasons", "/sports/1/players"], "504")
    result = stockyard("run", "--seasons", 2024, "--data-dir", store.root)
    assert result.code == 0 and "the Stats API failed" in result.err, result.text
    assert len(store.read(PITCH_GRADES)) == (april["game_date"] < "2024-04-04").sum()


def test_a_night_on_which_savant_answers_nothing_fails_and_keeps_what_is_stored(server, store, monkeypatch):
    sync(store, date(2024, 4, 6))
    before = store.read(RAW_PITCHES)
    server.forced = {f"2024-04-{day:02d}": "504" for day in range(1, 8)}
    monkeypatch.setenv("STOCKYARD_TODAY", "2024-04-07")
    (problem,) = launch(store, "nightly", load_seasons=[2024]).problems
    assert "failed its check readable for 2024: Savant sent none" in problem and "504" in problem
    assert store.read(RAW_PITCHES).equals(before)


def test_stale_data_is_reported(server, store):
    sync(store, date(2024, 4, 20))
    pitches, schedule = store.read(RAW_PITCHES), store.read(SCHEDULE)
    assert check_freshness(pitches, schedule, date(2024, 4, 20)).passed
    assert not check_freshness(pitches, schedule, date(2024, 4, 26)).passed
    assert not check_freshness(pitches, schedule[:0], date(2024, 6, 1)).passed


def test_with_no_network_the_error_names_the_alternatives(tmp_path):
    result = stockyard("run", "--seasons", 2024, "--data-dir", tmp_path)
    assert result.code == 1 and "--from" in result.err and "stockyard demo" in result.err


@pytest.mark.slow
def test_the_schedule_follows_the_calendar_and_catches_up(server, store, monkeypatch):
    monkeypatch.setenv("STOCKYARD_DATA_DIR", str(store.root))

    def seasons_loaded(day):
        monkeypatch.setenv("STOCKYARD_TODAY", day)
        tick = nightly_update(dg.build_schedule_context(), stats_api=StatsApi(url=stats_api_url()))
        return (
            tick.skip_message
            if isinstance(tick, dg.SkipReason)
            else tick.run_config["resources"]["folder"]["config"]["load_seasons"]
        )

    assert seasons_loaded("2024-03-28") == [2024]
    assert "Off-season" in seasons_loaded("2025-01-01")
    sync(store, date(2024, 4, 20))
    assert seasons_loaded("2025-01-01") == [2024]
    sync(store, date(2025, 1, 1))
    assert "Off-season" in seasons_loaded("2025-01-02")
    assert yearly_retrain.default_status == dg.DefaultScheduleStatus.STOPPED


def test_a_missing_source_file_does_not_stop_the_night_in_silence(copy, monkeypatch):
    monkeypatch.setenv("STOCKYARD_DATA_DIR", str(copy.root))
    Settings(sources=["gone"]).save(copy)
    tick = nightly_update(dg.build_schedule_context(), stats_api=StatsApi(url=stats_api_url()))
    job = build_definitions(copy.root).resolve_job_def("nightly")
    events = job.execute_in_process(tick.run_config, raise_on_error=False).all_events
    assert "gone is not there" in " ".join(result_of(events).problems)
