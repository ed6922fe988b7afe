import numpy as np
import pandas as pd
import pytest

from stockyard_assets.baseball import physics
from stockyard_assets.errors import StockyardError
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.pitches.eligibility import check_share_graded, count_statuses
from stockyard_assets.pitches.game_lines import build_game_lines
from stockyard_assets.pitches.run_values import fit_run_values
from stockyard_assets.pitches.targets import LABELS, build_targets
from stockyard_assets.store.tables.features import MODEL_INPUTS
from stockyard_tests.helpers import features_of, pitches_of

INPUTS = [column.name for column in MODEL_INPUTS]


@pytest.fixture(scope="module")
def features(season):
    return features_of(season)


def test_no_outcome_changes_an_input(season, features):
    results = ["description", "events", "des", "bb_type", "launch_speed", "launch_angle", "post_bat_score"]
    shuffled = season.assign(**season[results].sample(frac=1, random_state=0).reset_index(drop=True))
    pd.testing.assert_frame_equal(features_of(shuffled), features)


def test_the_zone_does_not_reveal_the_swing(season, features):
    """Moving a batter's listed zones among his pitches, swings and takes alike, must change nothing."""
    zones = season.groupby("batter")[["sz_top", "sz_bot"]].transform(lambda edge: edge.to_numpy()[::-1])
    np.testing.assert_allclose(features_of(season.assign(**zones))[INPUTS], features[INPUTS], atol=1e-5)


@pytest.mark.parametrize(
    "column", ["launch_speed", "sz_top", "pitcher", "batter", "outcome", "rv", "xrv", "y_home_run"]
)
def test_no_recipe_can_ask_for_an_outcome_or_an_identity(column):
    with pytest.raises(StockyardError, match=f"may not see {column}"):
        Recipe.from_toml(f'[pitching]\nfeatures = ["speed_mph", "{column}"]')


def test_stuff_may_not_see_location():
    with pytest.raises(StockyardError, match="may not see zone_x"):
        Recipe.from_toml('[stuff]\nfeatures = ["zone_x"]')


def test_every_row_left_out_is_counted_under_its_reason(game):
    reliever = game["pitcher"] == game["pitcher"].iloc[-1]
    game.loc[reliever, "pitch_type"] = "EP"
    game.loc[0, "description"], game.loc[1, "pfx_x"], game.loc[2, "pitch_type"] = "foul_bunt", np.nan, "XX"
    game.loc[3, "description"], game.loc[4, "description"] = "automatic_ball", "something_new"
    features, counts = features_of(game), count_statuses(pitches_of(game))
    expected = {"bunt": 1, "untracked": 1, "unknown type": 1, "not a pitch": 1, "unknown description": 1}
    assert counts.set_index("status")["pitches"].to_dict() == expected | {
        "position player": reliever.sum(),
        "graded": len(features),
    }
    assert counts["pitches"].sum() == len(game) and {"XX", "something_new"} < set(counts["value"])
    assert not check_share_graded(counts).passed and check_share_graded(counts.query("status == 'graded'")).passed


def test_thin_air_is_corrected(season, features):
    def at_altitude_over_elsewhere(ride, rows):
        four_seam = ride[rows["pitch_type"] == "FF"]
        means = four_seam.groupby([rows["pitcher"], season["home_team"] == "S01"]).mean().unstack().dropna()
        return means[True].mean() / means[False].mean()

    assert at_altitude_over_elsewhere(season["pfx_z"], season) < 0.85
    assert at_altitude_over_elsewhere(features["ride_in"], features) == pytest.approx(1, abs=0.03)


def test_the_2026_plate_plane_is_converted(game):
    front, middle = (physics.seconds_to(y, game["vy0"], game["ay"]) for y in (17 / 12, 8.5 / 12))
    listed = game.assign(
        game_date=pd.Timestamp("2026-06-15"),
        plate_z=game["plate_z"] + physics.travel(game["vz0"], game["az"], front, middle),
    )
    assert (game["plate_z"] - listed["plate_z"]).mean() > 0.05
    np.testing.assert_allclose(features_of(listed)["height_ft"], game["plate_z"], atol=1e-4)


def test_a_cutter_is_a_fastball_only_when_it_is_the_primary_one(season):
    his = season[season["pitcher"] == season["pitcher"].iloc[0]]
    for share, group in ((0.1, 1), (0.8, 0)):
        rows = features_of(his.assign(pitch_type=np.where(np.arange(len(his)) < share * len(his), "FC", "FF")))
        assert set(rows.loc[rows["pitch_type"] == "FC", "group"]) == {group}


def test_spring_games_change_nothing_in_the_regular_season(season, features):
    spring = season[:5000].assign(
        game_type="S", game_pk=lambda rows: rows["game_pk"] + 5000, pitch_type="SI", sz_top=3.9
    )
    both = features_of(pd.concat([season, spring]))
    np.testing.assert_allclose(both.loc[both["game_type"] == "R", INPUTS], features[INPUTS], atol=1e-5)
    assert (both["game_type"] == "S").sum() == 5000


def test_run_values_follow_baseball_and_one_sign(season):
    raw = pitches_of(season)
    values = fit_run_values([raw])
    ball, called, _, foul, out, single, double, _, home_run = values.by_count.T
    assert (ball > 0).all() and (called < 0).all() and (out < 0).all()
    assert (single < double).all() and (double < home_run).all() and (foul[2::3] == 0).all()
    assert values.expectancy[7, 0] > values.expectancy[0, 0] > values.expectancy[16, 0] > 0
    targets = build_targets(raw, values)
    np.testing.assert_allclose(targets[LABELS].sum(axis=1), 1, atol=1e-5)
    assert abs(targets["rv"].mean()) < 0.004 and abs(targets["xrv"].mean()) < 0.002
    assert targets["xrv"].std() < targets["rv"].std()


def test_a_pitch_that_leaves_the_hand_like_no_other_is_recognised(season):
    rows = season[season["game_date"] < "2024-05-01"]
    lofted = rows.assign(
        vz0=rows["vz0"] + 9 * (rows["pitch_type"] == "CH"), plate_z=rows["plate_z"] + 3.5 * (rows["pitch_type"] == "CH")
    )
    hidden, shown = (features_of(each).query("pitch_type == 'CH'").mean(numeric_only=True) for each in (rows, lofted))
    assert hidden["recognisable"] < 0.6 < 0.75 < shown["recognisable"]
    assert hidden["speed_surprise_mph"] < shown["speed_surprise_mph"] - 1


def test_box_scores_add_up(season):
    lines = build_game_lines(pitches_of(season))
    # Outs are read from the next pitch, so one made on a walk-off play goes uncounted.
    walk_off = ~season["game_pk"].duplicated(keep="last") & (season["post_bat_score"] > season["bat_score"])
    assert lines["outs"].sum() == season.loc[~walk_off, "events"].isin(["strikeout", "field_out"]).sum()
    assert lines["runs"].sum() == (season["post_bat_score"] - season["bat_score"]).sum()
    assert (lines.groupby("game_pk")["started"].sum() == 2).all()
