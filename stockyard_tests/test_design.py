"""What-ifs, designs and comparables."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from stockyard_assets import api
from stockyard_assets.advice import reference
from stockyard_assets.advice.comps import nearest_arsenals, nearest_pitches
from stockyard_assets.advice.design.ranking import rank_changes
from stockyard_assets.advice.design.shapes import additions
from stockyard_assets.advice.design.standing import measure_standing
from stockyard_assets.advice.mix import MOST_USAGE, best_mix, mix_value
from stockyard_assets.advice.reach import SHAPE, Reach
from stockyard_assets.advice.reference import Reference, shipped_profiles
from stockyard_assets.advice.whatif import PLANE_INCHES, Change, compare_arsenals, movement_plane
from stockyard_assets.simulation.device_formats import as_rapsodo
from stockyard_assets.store.tables.advice import PITCH_PROFILES
from stockyard_assets.store.tables.daily import OUTINGS
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES, PITCHER_GRADES
from stockyard_tests.helpers import LEAGUE, pitcher_season, stockyard


@pytest.fixture(scope="module")
def starter(built):
    return built.read(PITCHER_GRADES, 2024).nlargest(1, "pitches")["pitcher"].item()


@pytest.fixture(scope="module")
def him(built, starter):
    return pitcher_season(built, starter)


def without(him, pitch_type, but=0):
    pitches = him.features
    return replace(him, features=pitches.drop(pitches.index[pitches["pitch_type"] == pitch_type][but:]))


def test_a_whatif_of_zero_changes_nothing(built, starter):
    arsenal = api.whatif(starter, "FF", data_dir=built.root).arsenal.sort_values("pitch_type")
    np.testing.assert_allclose(arsenal["stuff_plus_after"], arsenal["stuff_plus"], atol=1e-3)
    np.testing.assert_allclose(
        arsenal["stuff_plus"], built.read(PITCH_TYPE_GRADES, 2024).query("pitcher == @starter")["stuff_plus"], atol=1e-3
    )


def test_a_harder_fastball_moves_the_whole_arsenal_and_a_wild_one_is_flagged(built, starter):
    fastball = built.read(OUTINGS, 2024).query("pitcher == @starter and primary_fastball")["pitch_type"].iloc[0]
    result = api.whatif(starter, fastball, velo=1.5, data_dir=built.root)
    arsenal = result.arsenal.set_index("pitch_type")
    assert arsenal["change"][fastball] > 1 and (arsenal["change"].drop(fastball).abs() > 0.01).all()
    assert arsenal["unseen"][fastball] == "" and result.figure().axes
    wild = api.whatif(starter, fastball, velo=15, data_dir=built.root)
    assert "mph is outside" in wild.arsenal.set_index("pitch_type")["unseen"][fastball]
    assert "This is a guess" in wild.figure().axes[0].get_title("left") and "guess" not in result.figure().axes[
        0
    ].get_title("left")
    slider_only = api.whatif(starter, "SL", run=-3, data_dir=built.root).arsenal.set_index("pitch_type")["change"]
    assert slider_only["SL"] > 0 and slider_only.drop("SL").abs().max() < 1e-3


def test_a_new_pitch_is_borrowed_from_named_pitchers(copy, starter):
    pitches = copy.read(PITCH_FEATURES, 2024)
    copy.write(PITCH_FEATURES, pitches[(pitches["pitcher"] != starter) | (pitches["pitch_type"] != "SL")], 2024)
    result = api.whatif(starter, add="SL", data_dir=copy.root)
    added = result.arsenal.set_index("pitch_type").loc["SL"]
    assert added["run_in"] < 0 and 7 < result.arsenal["speed_mph"].max() - added["speed_mph"] < 12
    assert len(result.modelled_on) == 5 and np.isnan(added["stuff_plus"]) and 50 < added["stuff_plus_after"] < 150


def test_the_total_is_his_own_grade_and_moves_with_the_pitch(built, starter):
    total = api.whatif(starter, "SL", run=-2, data_dir=built.root).total.iloc[0]
    stored = built.read(PITCHER_GRADES, 2024).set_index("pitcher").loc[starter]
    assert total["stuff_plus"] == pytest.approx(stored["stuff_plus"], abs=1e-2) and total["change"] > 0
    shown = stockyard("whatif", starter, "SL", "--run", -2, "--format", "json", "--data-dir", built.root).table()
    assert shown.iloc[-1][["pitch_type", "pitches"]].tolist() == ["All", stored["pitches"]]


def test_a_shape_that_no_one_throws_is_flagged_and_left_blank_though_each_break_alone_is_common(him):
    him, sinker = replace(him, reference=Reference.load(None, 2024)), him.profiles.loc["SI"]

    def towards(ride, run):
        return Change(him, "SI", np.array([0, ride - sinker["ride_in"], run - sinker["run_in"]]), None)

    warnings = compare_arsenals(towards(19, 19))[0].set_index("pitch_type")
    assert "no pitcher throws" in warnings["unseen"]["SI"] and "changed that much" in warnings["out_of_reach"]["SI"]
    assert (warnings["out_of_reach"].drop("SI") == "").all()
    plane = movement_plane(towards(19, 19))
    plus, within = (pd.DataFrame(each, PLANE_INCHES, PLANE_INCHES) for each in vars(plane).values())
    assert np.isnan(plus.loc[19, 19]) and np.isfinite([plus.loc[19, 8], plus.loc[8, 19]]).all()
    assert not within.loc[19, 8] and within.loc[round(sinker["ride_in"]), round(sinker["run_in"])]


def test_the_picture_of_a_whatif_has_its_grade_under_its_dot(him):
    change = Change(without(him, "SL"), "SL", np.zeros(3), "SL")
    pitch = compare_arsenals(change)[0].set_index("pitch_type").loc["SL"]
    to_the_grid = np.array([0, round(pitch["ride_in"]) - pitch["ride_in"], round(pitch["run_in"]) - pitch["run_in"]])
    change = replace(change, amounts=to_the_grid)
    pitch = compare_arsenals(change)[0].set_index("pitch_type").loc["SL"]
    plus = pd.DataFrame(movement_plane(change).stuff_plus, PLANE_INCHES, PLANE_INCHES)
    assert plus.loc[round(pitch["ride_in"]), round(pitch["run_in"])] == pytest.approx(
        pitch["stuff_plus_after"], abs=0.1
    )


def test_one_lineup_hardly_moves_the_batters_that_a_design_expects(him):
    pitches = him.features
    shares = [
        measure_standing(replace(him, features=pitches[pitches["same_hand"] == same][:80])).batters[0]
        for same in (0, 1)
    ]
    assert 0.05 < shares[1] - shares[0] < 0.15


def test_the_pitchers_named_for_a_shape_throw_harder_if_he_does():
    reference = Reference.load(None, 2024)
    fastballs = reference.profiles.groupby("name")["fastball_speed_mph"].mean()
    pitch = reference.families["SL"].nlargest(1, "pitches").iloc[0]
    named = {}
    for speed in (91, 97):
        reach = Reach(reference, pitch.where(pitch.index != "fastball_speed_mph", speed))
        named[speed] = fastballs[reach.thrown_by(pitch[SHAPE].to_numpy(float)).split(", ")].mean()
    assert named[97] > named[91] + 2


def test_a_stray_does_not_block_adding_its_type_and_a_real_pitch_does(him):
    rows = compare_arsenals(Change(without(him, "SL", but=1), "SL", np.zeros(3), "SL"))[0].set_index("pitch_type")
    assert rows["pitches"]["SL"] == 0 and np.isfinite(rows["stuff_plus_after"]["SL"])
    with pytest.raises(api.StockyardError, match="already throws"):
        Change(him, "SL", np.zeros(3), "SL")


def test_a_withheld_slider_is_predicted_from_his_curveball(built):
    """The league plants one talent for sweep in both pitches."""
    sweep = LEAGUE.pitchers(2024).set_index("pitcher")["sweep"]
    sweep = sweep[built.read(PITCH_PROFILES, 2024).query("pitch_type == 'CU' and pitches > 50")["pitcher"]]
    added = []
    for pitcher in sweep.sort_values().index[[2, -3]]:
        him = without(pitcher_season(built, pitcher), "SL")
        added += [each for each in additions(him, measure_standing(him)) if each.pitch_type == "SL"]
    flat, sweeping = (each.details for each in added)
    assert sweeping["run_in"] < flat["run_in"] - 3


def test_a_design_is_ranked_reachable_and_agrees_with_whatif(him):
    rows = rank_changes(him)
    assert rows["runs_per_100"].is_monotonic_increasing and (rows["runs_per_100"] < 0).all()
    assert (rows["runs_per_100_low"] < rows["runs_per_100"]).all() and (rows["thrown_by"] != "").all()
    assert (rows["runs_per_100_high"] > rows["runs_per_100"]).all() and him.name not in " ".join(rows["thrown_by"])
    sides = rows[["runs_per_100_vs_left", "runs_per_100_vs_right"]]
    assert rows["runs_per_100"].between(sides.min(axis=1) - 1e-9, sides.max(axis=1) + 1e-9).all()
    reshapes = rows[rows["change"] == "reshape"]
    assert len(reshapes)
    for advice in reshapes.itertuples():
        change = Change(him, advice.pitch_type, np.array([advice.velo, advice.ride, advice.run]), None)
        pitch = compare_arsenals(change)[0].set_index("pitch_type").loc[advice.pitch_type]
        assert pitch["out_of_reach"] == "" and pitch["change"] > 0
        assert pitch["stuff_plus_after"] == pytest.approx(advice.stuff_plus_after, abs=0.01)


@pytest.mark.parametrize("advantage", [0.2, 1, 50])
def test_the_best_mix_leans_to_the_better_pitch_and_is_never_all_of_it(advantage):
    usual, values = np.array([0.62, 0.3, 0.08]), np.array([-advantage, 0, 0])
    mix = best_mix(values, usual, reach=0.12)
    assert mix.sum() == pytest.approx(1, abs=1e-4) and mix.max() <= MOST_USAGE and (mix >= usual / 2).all()
    assert mix_value(mix, values, usual) < mix_value(usual, values, usual)
    nearby = mix + np.random.default_rng(0).normal(0, 0.01, (200, 3)) @ (np.eye(3) - 1 / 3)
    allowed = (np.abs(nearby - usual) <= np.minimum(0.12, usual / 2)).all(axis=1) & (nearby[:, 0] <= MOST_USAGE)
    assert (mix_value(nearby[allowed], values, usual) >= mix_value(mix, values, usual) - 1e-3).all()


def test_a_copy_of_a_pitcher_is_his_nearest_comparable_with_his_grades(built, him, starter):
    double = replace(him, features=him.features.assign(pitcher=1))
    pitch, arsenal = nearest_pitches(double, "SL", 5), nearest_arsenals(double, 5)
    for rows, table in ((pitch, PITCH_TYPE_GRADES), (arsenal, PITCHER_GRADES)):
        assert rows["pitcher"].iloc[0] == starter and rows["pitcher"].is_unique and len(rows) == 5
        assert rows["distance"].is_monotonic_increasing
        stored = rows[:1].filter(["season", "pitcher", "pitch_type"]).merge(built.read(table, 2024))
        assert rows["stuff_plus"].iloc[0] == pytest.approx(stored["stuff_plus"].item(), abs=1)
    assert starter not in {*nearest_pitches(him, "SL", 5)["pitcher"], *nearest_arsenals(him, 5)["pitcher"]}


def test_profiles_match_the_raw_pitches(built, season, starter):
    thrown = season[season["pitcher"] == starter]
    sliders = thrown[thrown["pitch_type"] == "SL"]
    swings = sliders["description"][~sliders["description"].isin(["ball", "called_strike"])]
    profile = built.read(PITCH_PROFILES, 2024).set_index(["pitcher", "pitch_type"]).loc[(starter, "SL")]
    assert profile["misses_a_swing"] == pytest.approx((swings == "swinging_strike").mean(), abs=0.005)
    assert profile["usage_same"] == pytest.approx(
        (thrown.query("stand == p_throws")["pitch_type"] == "SL").mean(), abs=0.005
    )


def test_the_reference_prefers_a_whole_stored_season_and_knows_nothing_later(built, monkeypatch):
    def seasons_of_own(season):
        profiles = Reference.load(built, season).profiles
        return profiles["name"].str.startswith("Sim ").groupby(profiles["season"]).mean().to_dict()

    assert seasons_of_own(2024) == {2023: 0, 2024: 0}
    monkeypatch.setattr(reference, "MIN_PROFILES_A_SEASON", 100)
    assert seasons_of_own(2023) == {2023: 1} and seasons_of_own(2025) == {2023: 1, 2024: 1, 2025: 0}
    assert set(PITCH_PROFILES.names) - set(shipped_profiles()) == {"stuff_plus"}, "Run `make profiles`."


def test_a_bullpen_gets_a_design_and_mlb_comparables_with_no_folder(season, starter, tmp_path):
    thrown = season[(season["pitcher"] == starter) & (season["pitch_type"] != "CH")][:60]
    (bullpen := as_rapsodo(thrown)).to_csv(tmp_path / "bullpen.csv", index=False)
    name = bullpen["Player Name"].iloc[0]
    given = ["--from", tmp_path / "bullpen.csv", "--data-dir", tmp_path / "none"]
    designed = stockyard("design", name, "--all", "--format", "csv", *given)
    assert set(pd.read_csv(io.StringIO(designed.out))["change"]) == {"reshape", "add"}
    assert "No pitch had a batter" in designed.err and "MLB" in designed.err
    nearest = stockyard("comps", name, "FF", "--format", "json", *given).table()
    assert nearest["stuff_plus"].between(50, 150).all() and set(nearest["pitcher"]) <= set(
        shipped_profiles()["pitcher"]
    )
    assert "Arsenal" in stockyard("comps", name, *given).out and "Runs/100" in stockyard("design", name, *given).out
    assert stockyard("comps", name, "SL", "--format", "csv", *given).err.startswith("This rests on only")
    assert "threw no KN" in stockyard("comps", name, "KN", *given).err and not (tmp_path / "none").exists()
