import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.baseball.vocabulary import PITCH_TYPES
from stockyard_assets.errors import StockyardError
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.bundle import shipped_bundle
from stockyard_assets.pitches.eligibility import UNSCORED, check_share_graded
from stockyard_assets.pitches.table import build_pitch_tables
from stockyard_assets.simulation.device_formats import FORMATS, as_rapsodo, as_trackman
from stockyard_assets.sources.devices.rows import read_device_rows
from stockyard_assets.sources.files.frames import frame_sheet
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.pitches import PITCH_COUNTS
from stockyard_assets.store.tables.sources import DEVICE_PITCHES
from stockyard_tests.helpers import features_of, stockyard


@pytest.fixture(autouse=True)
def no_data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def week(season):
    rows = season[season["game_date"].between("2024-04-13", "2024-04-19") & (season["home_team"] != "S01")]
    return rows.sort_values(["game_pk", "at_bat_number", "pitch_number"], ignore_index=True)


def beside_savant(savant, exported):
    """Each pitch as graded from Savant's row, and from the device's."""
    key = ["game_pk", "at_bat_number", "pitch_number"]
    ids = savant.sort_values(key)[key].assign(uid=as_trackman(savant)["PitchUID"].to_numpy())
    device = api.grade_pitches(exported).rename(columns={"source_pitch_id": "uid"})
    return api.grade_pitches(savant).merge(ids).merge(device, on="uid", suffixes=("", "_device"))


@pytest.mark.parametrize("device", FORMATS)
def test_a_device_gives_the_same_pitches_nearly_the_same_stuff(week, device, tmp_path):
    FORMATS[device](week).to_csv(tmp_path / "export.csv", index=False)
    both = beside_savant(week, tmp_path / "export.csv")
    assert len(both) > 0.97 * len(week)
    units = both.groupby(["pitcher", "pitch_type"]).filter(lambda rows: len(rows) >= 15)
    units = units.groupby(["pitcher", "pitch_type"])[["stuff_plus", "stuff_plus_device"]].mean()
    assert units.corr().iloc[0, 1] > 0.9
    assert abs((units["stuff_plus"] - units["stuff_plus_device"]).mean()) < 2.5
    if device == "rapsodo":
        assert both["pitching_plus_device"].isna().all()
    else:
        assert both["command_plus"].corr(both["command_plus_device"]) > 0.95


def test_a_bullpen_pitch_meets_the_batters_that_its_type_usually_does(week):
    pitches = features_of(week).assign(stand=None)
    grader = Grader.of(shipped_bundle())
    same, opposite = (grader.predict(pitches.assign(same_hand=hand), "stuff")[1] for hand in (1, 0))
    shares = pd.Series((grader.stuff(pitches)[1] - opposite) / (same - opposite))
    shares = shares.groupby([pitches["pitch_type"], pitches["lefty"]]).median()
    assert shares["CH", 1] < shares["CH", 0] < 0.35 < 0.6 < shares["SL", 0]


def test_estimates_are_marked_and_widen_the_interval(game):
    savant, device = (
        api.grade(rows).query("pitch_type == 'All'").set_index("pitcher") for rows in (game, as_trackman(game))
    )
    assert savant["estimated"].isna().all() and set(device["estimated"]) == {"arm angle, seam shift"}
    assert (device["stuff_plus_margin"] > savant["stuff_plus_margin"].reindex(device.index)).all()
    assert set(api.grade(as_rapsodo(game))["estimated"]) == {"arm angle, seam shift, extension"}


def test_the_overall_row_holds_every_pitch_and_percentiles_follow_the_grades(week):
    rows = api.grade(as_trackman(week))
    overall, types = rows[rows["pitch_type"] == "All"], rows[rows["pitch_type"] != "All"]
    assert overall.set_index("pitcher")["pitches"].to_dict() == types.groupby("pitcher")["pitches"].sum().to_dict()
    fastballs = types[types["pitch_type"] == "FF"].sort_values("stuff_plus")["stuff_percentile"]
    assert fastballs.is_monotonic_increasing and 1 <= fastballs.min() < 40 < 60 < fastballs.max() <= 99


def test_a_metric_rapsodo_file_grades_as_the_imperial_one(game):
    imperial, metric = api.grade(as_rapsodo(game)), api.grade(as_rapsodo(game, metric=True))
    np.testing.assert_allclose(metric["stuff_plus"], imperial["stuff_plus"], atol=0.2)
    assert "is metric" in metric.attrs["note"] and "is metric" not in imperial.attrs["note"]


def test_a_missing_hand_comes_from_the_release(week):
    listed = api.grade(as_trackman(week))
    inferred = api.grade(as_trackman(week).drop(columns="PitcherThrows"))
    np.testing.assert_allclose(inferred["stuff_plus"], listed["stuff_plus"])
    assert "taken from the release" in inferred.attrs["note"]


def test_untagged_pitches_get_their_group(week):
    both = beside_savant(week, as_trackman(week).assign(TaggedPitchType="Undefined"))
    groups = both[["pitch_type", "pitch_type_device"]].map(lambda code: PITCH_TYPES[code][1])
    assert (groups["pitch_type"] == groups["pitch_type_device"]).mean() > 0.9


def test_a_slow_pitchers_fastball_is_still_a_fastball(game):
    rows = as_rapsodo(game).assign(**{"Pitch Type": None})
    fast, slow = (api.grade_pitches(rows.assign(Velocity=rows["Velocity"] * share)) for share in (1, 0.85))
    was_fastball = fast["pitch_type"].isin(["FF", "SI"])
    assert slow["pitch_type"][was_fastball].isin(["FF", "SI"]).mean() > 0.95


def test_a_tag_stands_unless_the_physics_contradicts_it(game):
    rows = as_trackman(game)
    slips = rows.index[rows["TaggedPitchType"] == "Fastball"][:5]
    rows.loc[slips, "TaggedPitchType"] = "Curveball"
    graded = api.grade_pitches(rows.replace({"TaggedPitchType": {"Slider": "Sweeper"}})).set_index("source_pitch_id")
    assert graded["pitch_type"].reindex(rows["PitchUID"][slips]).dropna().isin(["FF", "SI"]).all()
    assert (graded.loc[graded["tagged_type"] == "ST", "pitch_type"] == "ST").mean() > 0.9
    assert "that the physics contradicts were changed" in graded.attrs["note"]


@pytest.mark.parametrize("column", ["HorzBreak", "RelSide", "InducedVertBreak", "PlateLocSide"])
def test_a_flipped_sign_is_refused(week, column):
    rows = as_trackman(week)
    with pytest.raises(StockyardError, match=column):
        api.grade(rows.assign(**{column: -rows[column]}))


def test_a_file_in_the_wrong_unit_is_refused_among_good_ones(week, tmp_path):
    for number, (_, rows) in enumerate(as_trackman(week).groupby("GameID")):
        rows.assign(RelSpeed=rows["RelSpeed"] * (1.609 if number == 3 else 1)).to_csv(tmp_path / f"game{number}.csv")
    with pytest.raises(StockyardError, match=r"game3\.csv: RelSpeed"):
        api.grade(tmp_path)


def test_softball_is_refused_and_a_lob_is_a_guess(game):
    rows = as_rapsodo(game)
    softball = rows.assign(Velocity=rows["Velocity"] * 0.65, **{"Release Height": rows["Release Height"] / 3})
    with pytest.raises(StockyardError, match="softball"):
        api.grade(softball)
    assert api.grade(rows.assign(Velocity=rows["Velocity"] * 0.65))["guess"].all()
    assert not api.grade(rows)["guess"].any()


def test_a_pitch_added_by_hand_stays_in_its_game(game):
    rows = as_trackman(game)
    rows.loc[[0, 50], ["GameID", "PitchUID", "PitcherTeam"]] = None
    assert api.grade_pitches(rows)["game_pk"].nunique() == 1


def test_yakkertechs_month_stays_first_among_decimal_commas(game, tmp_path):
    FORMATS["yakkertech"](game).assign(Date="04/06/2024").to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    assert set(api.grade(tmp_path / "a.csv")["last_game"]) == {pd.Timestamp("2024-04-06")}


def test_a_corrected_game_replaces_its_unverified_one_in_either_order(game, tmp_path):
    rows = as_trackman(game)
    corrected = rows[:-3]
    rows.assign(SpinRate=rows["SpinRate"] - 300).to_csv(tmp_path / "game_unverified.csv", index=False)
    corrected.to_csv(tmp_path / "game.csv", index=False)
    for names in (["game.csv", "game_unverified.csv"], ["game_unverified.csv", "game.csv"]):
        both = api.grade([tmp_path / name for name in names])
        pd.testing.assert_series_equal(both["stuff_plus"], api.grade(corrected)["stuff_plus"])


@pytest.mark.parametrize("device", ["trackman", "rapsodo"])
def test_card_and_whatif_work_from_a_file(game, device, tmp_path):
    FORMATS[device](game).to_csv(path := tmp_path / "export.csv", index=False)
    his = api.grade(path).query("pitch_type in ('FF', 'SI')").nlargest(1, "pitches").iloc[0]
    card = stockyard("card", his["name"], his["pitch_type"], "--from", path, "--out", tmp_path / "card.svg")
    assert card.code == 0 and (tmp_path / "card.svg").stat().st_size > 5000, card.text
    result = api.whatif(his["name"], his["pitch_type"], velo=3, source=path).arsenal.set_index("pitch_type")
    changed = result.loc[his["pitch_type"]]
    assert changed["stuff_plus"] == pytest.approx(his["stuff_plus"], abs=0.05)
    assert changed["stuff_plus_after"] > changed["stuff_plus"]


@pytest.mark.parametrize(("column", "unknown"), [("PlayResult", "hits"), ("RunsScored", "runs")])
def test_a_game_that_nobody_scored_is_graded_but_has_no_such_count_and_is_not_stored(game, column, unknown, tmp_path):
    rows = as_trackman(game)
    whole, lacking = (
        api.summary(rows["PitcherId"][0], source=each).overall for each in (rows, rows.drop(columns=column))
    )
    assert whole[unknown] >= 0 and np.isnan(lacking[unknown])
    assert lacking["stuff_plus"] == pytest.approx(whole["stuff_plus"])
    other = rows.assign(GameID=rows["GameID"] + "b", PitchUID=rows["PitchUID"] + "b").drop(columns=column)
    store = Store(tmp_path / "data")
    Settings(league="college").save(store)
    store.write(DEVICE_PITCHES, pd.concat(read_device_rows([frame_sheet(rows), frame_sheet(other)])[0]), 2024)
    counts = build_pitch_tables(store, 2024)[PITCH_COUNTS]
    assert counts.set_index("status")["pitches"].to_dict() == {"graded": len(rows), UNSCORED: len(rows)}
    assert column in check_share_graded(counts).detail


def test_untracked_pitches_with_no_id_are_told_apart_by_their_day(game):
    rows = as_trackman(game).drop(columns=["PitchUID", "GameID"])
    rows.loc[5, ["RelSpeed", "RelSide", "RelHeight", "HorzBreak", "InducedVertBreak"]] = np.nan
    later = rows.assign(Date="2024-08-30", RelSpeed=rows["RelSpeed"] + 0.5)
    assert api.grade([rows, later]).attrs["left_out"] == {"untracked": 2}


def test_a_row_or_a_file_with_no_date_is_read(game):
    rows = as_trackman(game)
    rows.loc[[0, 50], ["GameID", "Date"]] = None
    assert read_device_rows([frame_sheet(rows)])[0][0]["season"].tolist() == [2024] * len(rows)
    assert "have no date" in api.grade(FORMATS["yakkertech"](game).drop(columns=["GameID", "Date"])).attrs["note"]


@pytest.mark.parametrize("command", ["design", "comps", "grade"])
def test_a_table_is_never_written_over_the_pitches(game, command, tmp_path):
    (folder := tmp_path / "games").mkdir()
    as_trackman(game).to_csv(path := folder / "game.csv")
    before, start = path.read_bytes(), [command] if command == "grade" else [command, game["pitcher"][0], "--from"]
    for given in (path, folder):
        assert "would overwrite" in stockyard(*start, given, "--out", path).err and path.read_bytes() == before
