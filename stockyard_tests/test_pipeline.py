import shutil

import duckdb
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.defs.jobs import JOBS
from stockyard_assets.defs.launch import launch
from stockyard_assets.errors import StockyardError
from stockyard_assets.registry.decision import TrainingDecision
from stockyard_assets.store import migrations
from stockyard_assets.store.files import read_json, swapped_in, write_json
from stockyard_assets.store.folder import FORMAT_VERSION, Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.table_checks import check_plausible_values, check_schema, check_unique_key
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCHER_GRADES
from stockyard_assets.store.tables.lines import REPORTED_LINES
from stockyard_assets.store.tables.projections import WAR_PROJECTIONS
from stockyard_assets.store.tables.registry import TABLES
from stockyard_assets.store.tables.sources import RAW_PITCHES
from stockyard_tests.helpers import LEAGUE, as_raw, events_of_last_run, modification_times, published, stockyard

KEY = "game_pk, at_bat_number, pitch_number, season"
GRADES = "season, pitcher, name, pitches, stuff_plus, location_plus, command_plus, pitching_plus, trust, in_sample"
PROMISED = {
    "raw_pitches": f"{KEY}, release_speed",
    "pitch_grades": f"{KEY}, pitcher, pitch_type, stuff_rv, location_rv, command_rv, pitching_rv",
    "pitcher_grades": GRADES,
    "pitch_type_grades": f"{GRADES}, pitch_type",
    "war_projections": "pitcher, name, season, war, war_low, war_high",
    "units_stuff": "season, pitcher, pt, target, exact, league, baseline, season_env, residual, calibration",
    "units_location": "season, pitcher, pt, target, exact, league",
}


def test_the_catalogue_has_what_users_rely_on(built):
    with duckdb.connect(built.root / "stockyard.duckdb", read_only=True) as database:
        assert {name for (name,) in database.sql("show tables").fetchall()} == {table.name for table in TABLES}
        for view, columns in PROMISED.items():
            assert len(database.sql(f"select {columns} from {view} limit 5").fetchall()) == 5
    assert set(read_json(built.root / "constants" / "plus_scale_constants.json")["seasons"]) == {"2023", "2024"}


def test_a_run_with_nothing_new_rewrites_nothing_and_reports_nothing_new(copy):
    stockyard("leaderboard", "--data-dir", copy.root)
    before = modification_times(copy)
    with duckdb.connect(copy.root / "stockyard.duckdb", read_only=True):
        result = stockyard("run", "--data-dir", copy.root)
    assert result.code == 0 and "Training seasons: 2023" in result.text
    assert modification_times(copy) == before
    assert not {event.asset_key.to_user_string() for event in events_of_last_run(copy) if event.asset_key} & {
        table.name for table in TABLES
    }


def test_a_bad_file_fails_its_check_and_changes_nothing(copy, game, tmp_path):
    stockyard("leaderboard", "--data-dir", copy.root)
    before = published(copy)
    game.assign(release_speed=game["release_speed"] * 1.609).to_csv(tmp_path / "kmh.csv")
    result = stockyard("run", "--from", tmp_path / "kmh.csv", "--data-dir", copy.root)
    assert result.code == 1 and "failed its check readable" in result.err and "kmh.csv: release_speed" in result.err
    assert published(copy) == before
    assert stockyard("run", "--data-dir", copy.root).code == 0 and published(copy) == before


@pytest.mark.slow
def test_a_new_season_leaves_the_earlier_ones_as_they_were(copy, tmp_path):
    """Its first day, with a spring game before it."""
    before, projected = published(copy), copy.read(WAR_PROJECTIONS)
    rows = LEAGUE.pitches(2025).query("game_date <= '2025-04-02'")
    is_spring = rows["game_pk"] == rows["game_pk"].min()
    rows.assign(game_type=rows["game_type"].mask(is_spring, "S")).to_parquet(tmp_path / "opening.parquet")
    result = stockyard("run", "--from", tmp_path / "opening.parquet", "--data-dir", copy.root)
    assert result.code == 0, result.text
    after = published(copy)
    assert not [name for name in before if ("2023" in name or "2024" in name) and after[name] != before[name]]
    pd.testing.assert_frame_equal(copy.read(WAR_PROJECTIONS), projected)
    assert len(copy.read(PITCH_GRADES, 2025)) == len(rows)
    assert copy.read(PITCHER_GRADES, 2025)["pitches"].sum() == (~is_spring).sum()
    assert len(api.leaderboard(data_dir=copy.root)) and (copy.root / "reports" / "2025.html").exists()


@pytest.mark.slow
def test_too_few_pitches_to_train_on_are_graded_by_the_shipped_model(game, tmp_path):
    game.to_csv(tmp_path / "game.csv")
    result = stockyard("run", "--from", tmp_path / "game.csv", "--data-dir", tmp_path / "it's [new]")
    assert result.code == 0 and "the shipped model" in result.text, result.text
    with duckdb.connect(tmp_path / "it's [new]" / "stockyard.duckdb", read_only=True) as database:
        assert database.sql("select sum(pitches) from pitcher_grades").fetchall() == [(len(game),)]
        assert database.sql("from war_projections").fetchall() == []
    result = stockyard("project", game["pitcher"][0], "--data-dir", tmp_path / "it's [new]")
    assert "Rest of 2024" in result.out and "under three finished seasons" in result.out


@pytest.mark.slow
def test_files_of_another_champion_are_refused_until_a_run_repairs_them(copy):
    rows, pointer = copy.read(PITCHER_GRADES, 2024), copy.champion_pointer.read_bytes()
    write_json(copy.champion_pointer, {"history": ["another"]})
    copy.write(PITCHER_GRADES, rows.assign(stuff_plus=0.0), 2024)
    copy.champion_pointer.write_bytes(pointer)
    assert "built by model another" in stockyard("pitcher", rows["pitcher"][0], "--data-dir", copy.root).err
    assert stockyard("run", "--data-dir", copy.root).code == 0
    pd.testing.assert_frame_equal(copy.read(PITCHER_GRADES, 2024), rows)


def test_a_moved_folder_opens_and_a_newer_format_is_refused(copy, tmp_path):
    stockyard("leaderboard", "--data-dir", copy.root)
    moved = shutil.move(copy.root, tmp_path / "moved")
    assert len(api.leaderboard(data_dir=moved))
    with duckdb.connect(moved / "stockyard.duckdb", read_only=True) as database:
        assert database.sql("select count(*) from pitcher_grades").fetchall()[0][0]
    write_json(moved / "stockyard.json", {"format_version": FORMAT_VERSION + 1})
    with pytest.raises(StockyardError, match="Upgrade Stockyard"):
        Store(moved)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    (tmp_path / "table").write_text("good")
    with pytest.raises(OSError, match="No space"), swapped_in(tmp_path / "table") as partial:
        partial.write_text("ha")
        raise OSError(28, "No space left on device")
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["good"]


def test_the_checks_on_tables_can_fail(game):
    raw = as_raw(game)
    assert all(check(RAW_PITCHES, raw).passed for check in (check_schema, check_unique_key, check_plausible_values))
    assert not check_schema(RAW_PITCHES, raw.drop(columns="ax")).passed
    assert not check_unique_key(RAW_PITCHES, pd.concat([raw, raw[:1]])).passed
    assert not check_plausible_values(RAW_PITCHES, raw.assign(balls=7)).passed
    assert not check_plausible_values(RAW_PITCHES, raw.assign(plate_x=float("nan"))).passed


def test_the_nightly_job_cannot_train(copy):
    names = {step.name for step in JOBS["nightly"].steps}
    assert {"raw_pitches", "champion", "shap_units", "season_report", "movers"} <= names
    assert not names & {"stuff_model", "evaluation", "promotion"}
    Settings(sources=Settings.load(copy).sources, train_seasons=[2023, 2024]).save(copy)
    assert not launch(copy, "nightly").problems and TrainingDecision.load(copy).plan is None


@pytest.mark.slow
def test_one_pitchers_folder_names_him_forecasts_nothing_and_can_drop_a_season(season, tmp_path):
    earlier = LEAGUE.pitches(2023)
    pitcher = season.loc[season["pitcher"].isin(earlier["pitcher"]), "pitcher"].mode()[0]
    earlier.query("pitcher == @pitcher").drop(columns="player_name").to_parquet(tmp_path / "2023.parquet")
    season.query("pitcher == @pitcher").assign(player_name="Later, Named").to_parquet(tmp_path / "2024.parquet")
    files = [f"--from={tmp_path / f'{year}.parquet'}" for year in (2023, 2024)]
    assert stockyard("run", *files, "--data-dir", tmp_path / "data").code == 0
    profile = api.pitcher("Named Later", 2023, tmp_path / "data")
    assert profile.overall["pitcher"].item() == pitcher and profile.forecast.empty
    assert stockyard("leaderboard", "--data-dir", tmp_path / "data").code == 0
    store = Store(tmp_path / "data")
    store.path(RAW_PITCHES, 2023).unlink()
    assert stockyard("run", files[1], "--data-dir", store.root).code == 0
    assert not [table.name for table in TABLES if table.by_season and store.has(table, 2023)]


def test_the_upgrade_blanks_a_war_that_was_never_known(copy):
    lines = copy.read(REPORTED_LINES, 2022)[:3].assign(
        war=0.0, fip=[None, 4.0, None], source=["stats_api", "stats_api", "fangraphs"]
    )
    copy.write(REPORTED_LINES, lines, 2022)
    migrations.blank_unknown_war(copy)
    assert copy.read(REPORTED_LINES, 2022)["war"].isna().tolist() == [True, False, False]
