import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stockyard_assets import api
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.any_file import grade_file
from stockyard_assets.sources.savant.loose_rows import NEEDED_FOR_LOCATION, NEEDED_FOR_STUFF
from stockyard_assets.sources.to_grade import read_pitches
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import PLUS_NAMES
from stockyard_tests.helpers import pitches_of

FAULTS = [
    *((name, None) for name in (*NEEDED_FOR_STUFF, *NEEDED_FOR_LOCATION, "batter", "description")),
    *(("description", call) for call in ("foul_bunt", "automatic_ball", "pitchout", "something_new")),
    ("pitch_type", "XX"),
    ("release_speed", 200.0),
]


@settings(max_examples=20)
@given(
    faults=st.lists(st.tuples(st.integers(0, 79), st.sampled_from(FAULTS)), max_size=6),
    repeats=st.lists(st.integers(0, 79), max_size=4),
    dropped=st.sets(st.sampled_from([*NEEDED_FOR_LOCATION, "batter"]), max_size=2),
)
def test_every_row_read_is_graded_or_counted_under_a_reason(season, champion, faults, repeats, dropped):
    rows = season[:80].astype(object)
    for row, (column, value) in faults:
        rows.loc[row, column] = value
    rows = pd.concat([rows, rows.iloc[repeats]]).drop(columns=list(dropped))
    graded = grade_file(read_pitches([rows]), champion, None)
    assert len(graded.grades) + sum(graded.left_out.values()) == len(rows)
    assert graded.grades[["stuff_rv", "command_rv"]].notna().any(axis=1).all()
    assert len(graded.grades) >= 80 - 2 * len(faults)


def test_more_columns_never_mean_fewer_grades(game, champion):
    counts = []
    for known in (0, 1, 6, len(NEEDED_FOR_LOCATION) - 2, len(NEEDED_FOR_LOCATION)):
        graded = grade_file(read_pitches([game[NEEDED_FOR_STUFF + NEEDED_FOR_LOCATION[:known]]]), champion, None)
        counts.append(graded.grades[["stuff_rv", "pitching_rv"]].count().tolist())
        lacking = NEEDED_FOR_LOCATION[known:]
        assert all(name in " ".join(graded.notes) for name in lacking)
    assert counts == [[len(game), 0]] * 4 + [[len(game), len(game)]]


def test_a_pitch_without_its_fastball_gets_no_stuff_until_history_has_one(built, season, tmp_path):
    pitcher = season.loc[season["pitch_type"] == "CH", "pitcher"].mode()[0]
    changeups = season[(season["pitcher"] == pitcher) & (season["pitch_type"] == "CH")]
    alone = api.grade(changeups, tmp_path)
    assert alone[PLUS_NAMES].notna().iloc[0].tolist() == [False, False, True, False]
    assert "Add his fastballs" in alone.attrs["note"]
    with pytest.raises(StockyardError, match="no fastball"):
        api.grade(changeups[NEEDED_FOR_STUFF], tmp_path)
    whole = api.grade(season[season["pitcher"] == pitcher], built.root).set_index("pitch_type")["stuff_plus"]["CH"]
    next_year = changeups.assign(
        game_date=changeups["game_date"] + pd.DateOffset(years=1), game_pk=changeups["game_pk"] + 10_000
    )
    assert api.grade(changeups, built.root)["stuff_plus"].iloc[-1] == pytest.approx(whole, abs=1e-3)
    assert api.grade(next_year, built.root)["stuff_plus"].iloc[-1] == pytest.approx(whole, abs=1)


def test_a_stored_search_by_pitch_type_is_not_graded_but_a_true_junkballer_is(season, game):
    for code in ("CH", "FC"):
        search = season[season["pitch_type"] == "CH"].assign(pitch_type=code)
        assert set(pitches_of(search)["status"]) == {"no fastball"}
    junk = game.assign(pitch_type=game["pitch_type"].replace({"FF": "FS", "SI": "FS"}))
    assert set(pitches_of(junk)["status"]) == {"graded"}


def test_one_pitcher_with_the_wrong_hand_is_counted_and_not_graded(season):
    rows = season[:3000].copy()
    his = rows["pitcher"] == rows["pitcher"].value_counts().index[-1]
    rows.loc[his, "p_throws"] = rows.loc[his, "p_throws"].map({"L": "R", "R": "L"})
    assert np.array_equal(pitches_of(rows)["status"] == "wrong hand", his)


def test_several_files_and_a_folder_grade_as_one_and_say_what_was_skipped(game, tmp_path):
    (folder := tmp_path / "games").mkdir()
    game[:150].to_csv(folder / "a.csv")
    game[100:].to_parquet(tmp_path / "b.parquet")
    (folder / "notes.txt").write_text("Looked sharp.")
    (folder / "photo.jpg").write_bytes(b"")
    rows = api.grade([folder, tmp_path / "b.parquet"], tmp_path)
    pd.testing.assert_frame_equal(rows, api.grade(game, tmp_path))
    assert rows.attrs["left_out"] == {"repeated": 50}
    assert "notes.txt" in rows.attrs["note"] and "photo.jpg" in rows.attrs["note"]


def test_a_day_graded_with_its_stored_season_has_the_stored_features(built, champion, season):
    day = season[season["game_date"] == season["game_date"].max()]
    graded = grade_file(read_pitches([day]), champion, built).pitches
    stored = graded[["pitch_id"]].merge(built.read(PITCH_FEATURES, 2024))
    for name, most in {"zone_z": 1e-6, "usual_zone_z": 1e-6, "fastball_speed_mph": 1e-4, "ride_gap_in": 0.1}.items():
        np.testing.assert_allclose(graded[name], stored[name], atol=most, err_msg=name)


def test_a_season_may_be_one_of_numpys_integers(built):
    assert len(api.leaderboard(np.int64(2023), data_dir=built.root)) == len(api.leaderboard(2023, data_dir=built.root))
