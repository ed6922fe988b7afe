import dagster as dg

from stockyard_assets.defs.housekeeping import reconcile_statuses
from stockyard_assets.defs.instance import open_instance
from stockyard_assets.defs.results import result_of
from stockyard_assets.store.ledger import read_entry
from stockyard_assets.store.tables.evaluation import DEPTH_STUDY
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.dagster_runs import materialize, shown
from stockyard_tests.helpers import latest_metadata, stockyard


def test_correcting_one_season_updates_the_next_and_leaves_no_empty_season_green(april):
    rows = april.read(RAW_PITCHES, 2023)
    april.write(RAW_PITCHES, rows.assign(release_speed=rows["release_speed"] - 4), 2023)
    before = {
        name: latest_metadata(april, name, 2024)["dagster/data_version"] for name in ("forecasts", "pitch_grades")
    }
    events = materialize(april, dg.AssetSelection.assets("pitches").downstream(), 2022, 2023)
    after = {name: latest_metadata(april, name, 2024)["dagster/data_version"] for name in before}
    assert not result_of(events).problems and not april.has(DEPTH_STUDY)
    assert before["forecasts"] != after["forecasts"] and before["pitch_grades"] == after["pitch_grades"]
    forecasts = read_entry(april, "forecasts", 2024)
    assert "tables/game_lines/2023.parquet" in forecasts.inputs and forecasts.is_current(april, forecasts.fingerprint)
    with open_instance(april) as instance:
        assert reconcile_statuses(april, instance) == "Every status agrees with the files."
        assert shown(instance, "pitches") == shown(instance, "pitch_grades") == [2023, 2024]
        assert not instance.get_latest_materialization_event(dg.AssetKey("depth_study"))


def test_the_depth_study_runs_when_it_alone_is_asked_for(copy):
    assert not result_of(materialize(copy, ["depth_study"], 2024)).problems and len(copy.read(DEPTH_STUDY)) == 24
    result = stockyard("depth-study", "--data-dir", copy.root)
    assert result.code == 0 and "location_breaking_vs_rhb" in result.out
