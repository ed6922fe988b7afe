import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.store.tables.grades import GAME_GRADES, PITCH_GRADES, PITCHER_GRADES, PLUS_NAMES
from stockyard_tests.helpers import stockyard


def test_a_file_is_graded_with_no_data_folder(game, tmp_path):
    game.to_csv(tmp_path / "game.csv")
    result = stockyard("grade", tmp_path / "game.csv", "--format", "json", "--data-dir", tmp_path / "none")
    rows = result.table()
    assert "the shipped model" in result.err and "the file alone" in result.err and not (tmp_path / "none").exists()
    assert (
        rows.query("pitch_type != 'All'").set_index(["pitcher", "pitch_type"])["pitches"].to_dict()
        == game.value_counts(["pitcher", "pitch_type"]).to_dict()
    )
    assert rows["stuff_plus"].between(40, 160).all() and rows[PLUS_NAMES].notna().all().all()


def test_a_start_agrees_with_the_pipeline(built, copy, game):
    start = game[game["pitcher"] == game["pitcher"][0]]
    pipeline = built.read(PITCH_GRADES, 2024).merge(start[["game_pk", "at_bat_number", "pitch_number"]])
    with_history = api.grade_pitches(start, built.root)
    assert "champion" in with_history.attrs["note"] and "stored history" in with_history.attrs["note"]
    assert with_history["stuff_rv"].corr(pipeline["stuff_rv"]) > 0.995
    (copy.root / "tables" / "pitches" / "2024.parquet").unlink()
    assert abs(api.grade_pitches(start, copy.root)["stuff_plus"].mean() - with_history["stuff_plus"].mean()) < 2


def test_a_bullpen_gets_stuff_alone(built, game):
    tracked = ["pitcher", "player_name", "p_throws", "pitch_type", "release_speed", "release_pos_x", "release_pos_z"]
    tracked += ["pfx_x", "pfx_z", "release_spin_rate", "release_extension", "spin_axis", "arm_angle"]
    bullpen, in_game = api.grade(game[tracked], built.root), api.grade(game, built.root)
    assert bullpen[PLUS_NAMES[1:]].isna().all().all() and bullpen["name"].tolist() == in_game["name"].tolist()
    assert bullpen["stuff_plus"].corr(in_game["stuff_plus"]) > 0.9


def test_a_missing_column_is_one_line_and_a_failure(game, tmp_path):
    game.drop(columns="pfx_z").to_csv(tmp_path / "game.csv")
    result = stockyard("grade", tmp_path / "game.csv", "--data-dir", tmp_path)
    assert (
        result.code == 1
        and result.text == "Error: game.csv has no column pfx_z. Export it from Savant with every column."
    )


def test_a_name_stays_text(game, tmp_path):
    game.assign(player_name="=1+1 [bold]" + game["pitcher"].astype(str) + "\x1b[2J").to_csv(tmp_path / "game.csv")
    exported = pd.read_csv(
        io.StringIO(stockyard("grade", tmp_path / "game.csv", "--format", "csv", "--data-dir", tmp_path).out)
    )
    assert exported["name"].str.startswith("'=1+1").all()
    printed = stockyard("grade", tmp_path / "game.csv", "--data-dir", tmp_path).out
    assert "[bold]" in printed and "\x1b" not in printed


def test_the_api_imports_no_dagster(game, tmp_path):
    game.to_parquet(tmp_path / "game.parquet")
    script = "import sys; from stockyard_assets import api; api.grade('game.parquet'); print('dagster' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout == "False\n"
    )


def test_the_leaderboard_filters_and_sorts(built, season):
    def board(*flags):
        return stockyard("leaderboard", "--format", "json", "--data-dir", built.root, *flags).table()

    everyone, stored = board("--min-pitches", 0), built.read(PITCHER_GRADES, 2024)
    assert everyone["pitching_plus"].is_monotonic_decreasing and everyone["forecast_era"].notna().all()
    np.testing.assert_allclose(everyone.sort_values("pitcher")["stuff_plus"], stored["stuff_plus"], atol=1e-6)
    rows = board(
        *[
            "--team",
            "s02",
            "--pitch-type",
            "sl",
            "--hand",
            "R",
            "--since",
            "2024-06-01",
            "--until",
            "2024-08-31",
            "--min-pitches",
            "0",
            "--sort",
            "stuff+",
        ]
    )
    for_team = season["home_team"].where(season["inning_topbot"] == "Top", season["away_team"]) == "S02"
    thrown = season[for_team & season["game_date"].between("2024-06-01", "2024-08-31")].query(
        "pitch_type == 'SL' and p_throws == 'R'"
    )
    assert rows.set_index("pitcher")["pitches"].to_dict() == thrown["pitcher"].value_counts().to_dict()
    assert rows["stuff_plus"].is_monotonic_decreasing and set(board("--role", "starter")["role"]) == {"starter"}
    assert "Use one of S01" in stockyard("leaderboard", "--team", "XX", "--data-dir", built.root).err
    assert "Nothing to list" in stockyard("leaderboard", "--since", "2024-12-01", "--data-dir", built.root).out


@pytest.mark.parametrize(
    "command", ["pitcher", "project", "start", "whatif FF --velo +1", "leaderboard", "movers --days 60"]
)
def test_every_table_prints_in_every_format_and_says_its_date(built, command):
    name, *flags = command.split()
    pitcher = (
        []
        if name in ("leaderboard", "movers")
        else [built.read(GAME_GRADES, 2024).nlargest(1, "pitches")["name"].item()]
    )
    results = {
        f: stockyard(name, *pitcher, *flags, "--format", f, "--data-dir", built.root) for f in ("table", "csv", "json")
    }
    assert all(result.code == 0 and "Data through" in result.text for result in results.values()), results
    assert json.loads(results["json"].out) and len(pd.read_csv(io.StringIO(results["csv"].out)))


def test_a_table_is_the_users_to_edit(built):
    grades = api.table("pitcher_grades", 2024, built.root)
    grades.loc[0, "stuff_plus"] = 0.0
    assert api.table("pitcher_grades", 2024, built.root)["stuff_plus"][0] > grades["stuff_plus"][0]
