"""What Dagster is told. stockyard_tests/system/test_dagster_ui.py looks at the same in a browser."""

import re
from pathlib import Path

import dagster as dg
import pytest

from stockyard_assets.check_result import CheckResult
from stockyard_assets.defs.definitions import ASSETS, build_definitions
from stockyard_assets.defs.events import Reporter
from stockyard_assets.defs.housekeeping import DIED, match_the_files, reconcile_statuses
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.jobs import JOBS
from stockyard_assets.defs.previews import IDS
from stockyard_assets.defs.results import result_of, result_of_run
from stockyard_assets.defs.steps import STEPS
from stockyard_assets.projection import backtest
from stockyard_assets.store.fingerprints import PACKAGE, source_files
from stockyard_assets.store.ledger import entry_path, read_entry
from stockyard_assets.store.lock import locked
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.lines import REPORTED_LINES
from stockyard_assets.store.tables.projections import WAR_PROJECTIONS
from stockyard_assets.store.tables.registry import TABLES
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.dagster_runs import evaluations, materialize, shown
from stockyard_tests.helpers import events_of_last_run, latest_metadata, stockyard


def test_every_table_is_an_asset_that_shows_just_the_seasons_it_has(built):
    assert {table.name for table in TABLES} <= {key.to_user_string() for asset in ASSETS for key in asset.keys}
    with open_instance(built) as instance:
        for table in (table for table in TABLES if table.by_season):
            assert shown(instance, table.name) == built.seasons(table), table.name
        assert shown(instance, "season_report") == [2023, 2024] and shown(instance, "reported_lines")[0] == 2018


def test_each_season_has_its_own_rows_path_version_and_preview(built):
    found = {season: latest_metadata(built, "raw_pitches", season) for season in (2023, 2024)}
    for season, metadata in found.items():
        assert metadata["dagster/row_count"] == len(built.read(RAW_PITCHES, season, ["season"]))
        assert metadata["path"] == str(built.path(RAW_PITCHES, season))
        assert metadata["preview"].records[0].data["game_date"].startswith(str(season))
    assert found[2023]["dagster/data_version"] != found[2024]["dagster/data_version"]
    for step in STEPS:
        for metadata in read_entry(built, step.name, 2024).metadata.values():
            assert not IDS & set(metadata.get("preview", [{}])[0])
    assert "stuff_rv" in latest_metadata(built, "pitch_grades", 2024)["preview"].records[0].data


@pytest.mark.parametrize("damage", ["units", "cut short"])
def test_a_bad_file_is_one_red_check_of_its_own_season(april, season, tmp_path, damage):
    path = tmp_path / "more_2024.parquet"
    season[:300].assign(release_speed=season["release_speed"][:300] * 1.609).to_parquet(path)
    if damage == "cut short":
        path.write_bytes(path.read_bytes()[:5000])
    Settings(sources=[*Settings.load(april).sources, str(path)]).save(april)
    events = materialize(april, ["raw_pitches"], 2023, 2024)
    (red,) = [check for check in evaluations(events) if not check.passed]
    (error,) = result_of(events).problems
    assert (red.check_name, red.partition) == ("readable", "2024") and len(evaluations(events)) == 12
    assert "failed its check readable for 2024" in error and path.name in error

    events = materialize(april, ["raw_pitches"], 2023)
    latest = {check.check_name: check for check in evaluations(events)}["readable"]
    assert not result_of(events).problems and (latest.partition, latest.passed) == ("2024", False)
    with open_instance(april) as instance:
        assert shown(instance, "raw_pitches") == [2023]
        assert shown(instance, "raw_pitches", dg.AssetPartitionStatus.FAILED) == [2024]


def test_an_asset_that_cannot_be_built_yet_is_missing_and_says_why(built_april):
    with open_instance(built_april) as instance:
        (record,) = instance.fetch_observations(key := dg.AssetKey("war_projections"), limit=1).records
        assert "three finished seasons" in record.asset_observation.description
        assert not instance.get_latest_materialization_event(key)


def test_an_assets_inputs_are_the_tables_that_it_read(built):
    lines = read_entry(built, "pitching_lines", 2024).inputs
    assert {"tables/pitches/2024.parquet", REPORTED_LINES.relative_path(2024)} <= set(lines)
    assert not [path for path in read_entry(built, "forecasts", 2023).inputs if "2024" in path]


def test_code_versions_follow_what_each_asset_can_run():
    def depending_on(file):
        return {step.name for step in STEPS if PACKAGE / file in source_files(step.function.__module__)}

    assert depending_on("reports/site/templates/site.css") == {"model_quality", "season_report"}
    assert {"evaluation", "pitch_grades"} <= depending_on("grades/pitch_grades.py")
    assert not {"raw_pitches", "pitch_features"} & depending_on("grades/pitch_grades.py")
    assert PACKAGE / "grades/pitch_grades.py" in source_files("registry.candidate") - source_files("models.training")
    assert PACKAGE / "pitches/targets.py" in source_files("models.training")
    # The scan follows imports of one form only.
    assert not [
        p
        for p in PACKAGE.rglob("*.py")
        if re.search(r"^ *(import stockyard|from \.)", p.read_text(encoding="utf-8"), re.M)
    ]


def test_a_coverage_failure_fails_the_run_and_the_reports_go_on(copy, monkeypatch):
    monkeypatch.setattr(backtest, "check_coverage", lambda _: CheckResult(False, "too few were covered"))
    entry_path(copy, "war_projections", None).unlink()
    (report := copy.reports / "2024.html").unlink()
    result = stockyard("run", "--data-dir", copy.root)
    assert result.code == 1 and "war_projections failed its check coverage: too few were covered" in result.err
    assert report.exists() and copy.has(WAR_PROJECTIONS)
    assert [c.check_name for c in evaluations(events_of_last_run(copy)) if not c.passed] == ["coverage"]


@pytest.mark.slow
def test_a_dead_run_is_failed_but_not_while_a_run_holds_the_folder(april):
    with open_instance(april) as instance:
        job = build_definitions(april.root).resolve_job_def("nightly")
        run = instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED)
        with locked(april):
            assert reconcile_statuses(april, instance, on_restart=True) == "A run holds the folder."
        assert reconcile_statuses(april, instance) == "Runs are under way."
        april.path(RAW_PITCHES, 2023).unlink()
        reconcile_statuses(april, instance, on_restart=True)
        assert result_of_run(instance, run.run_id).problems == [DIED] and shown(instance, "raw_pitches") == [2024]
    assert latest_metadata(april, "pitches", 2024)["path"].startswith(str(april.root))


def test_statuses_can_be_corrected_again_and_again(april):
    with open_instance(april) as instance:
        (step,) = (step for step in STEPS if step.name == "movers")
        for _ in range(2):
            Reporter(step, april, instance).forget()
            match_the_files(april, instance)
        match_the_files(april, instance)
        assert [run.is_success for run in instance.get_runs() if run.job_name == "correct_statuses"] == [True, True]


def test_jobs_show_their_config_and_only_one_studies_depths(tmp_path):
    definitions = build_definitions(tmp_path)
    update, challenge = (definitions.resolve_job_def(name).run_config for name in ("update", "challenge"))
    assert "sources" in update["resources"]["folder"]["config"]
    assert "depth = 6" in challenge["ops"]["training_plan"]["config"]["recipe"]
    assert [name for name, job in JOBS.items() if "depth_study" in [step.name for step in job.steps]] == [
        "study_depths"
    ]


def test_no_private_part_of_dagster_is_imported():
    assert not [
        path for path in Path(PACKAGE).rglob("*.py") if re.search(r"dagster\w*\._", path.read_text(encoding="utf-8"))
    ]
