import numpy as np
import pandas as pd
import pytest

from stockyard_assets.baseball.outcomes import FIELD_OUT, SINGLE
from stockyard_assets.grades.checks import check_bias_by_pitch_type
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.models.fitting import TrainingData, fit_sub_model
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.pitches.contact import contact_cells, fit_contact, usual_outcomes
from stockyard_assets.pitches.run_values import fit_run_values
from stockyard_assets.pitches.targets import LABELS, build_targets
from stockyard_tests.helpers import features_of, pitches_of

HOME_RUN = 8
PRICES = np.array([0, 0, 0, 0, -0.25, 0.45, 0.75, 1.0, 1.5])


def balls(spray, stand="R", angle=28):
    return contact_cells(
        pd.DataFrame({"launch_speed": 98, "launch_angle": angle, "spray_angle_deg": spray, "stand": stand})
    )


def test_a_pulled_fly_is_worth_more_from_either_side_and_an_unknown_direction_is_the_mean():
    cells = balls(np.repeat([-35.0, 5.0], 200))
    contact = fit_contact(cells, np.repeat([HOME_RUN, FIELD_OUT], 200), np.zeros(400), PRICES)
    home_runs = usual_outcomes(contact, balls([-35, 35, 5, np.nan], ["R", "L", "R", "R"]))[:, -1]
    np.testing.assert_allclose(home_runs, [1, 1, 0, 0.5], atol=0.02)


def test_double_plays_make_a_ground_ball_worth_what_it_scored():
    cells, outcomes = balls(np.zeros(4000), angle=-10), np.repeat([SINGLE, FIELD_OUT], [1000, 3000])
    double_plays = np.where(np.arange(4000) >= 3600, -0.5, 0)
    contact = fit_contact(cells, outcomes, double_plays, PRICES)
    worth = usual_outcomes(contact, cells[:1]) @ PRICES[FIELD_OUT:]
    assert worth[0] == pytest.approx((PRICES[outcomes] + double_plays).mean(), abs=0.005)


def test_a_season_without_hit_coordinates_trains_and_grades(season):
    rows = season[season["game_date"] < "2024-05-01"]
    blind, aimed = (
        pitches_of(rows),
        pitches_of(rows.assign(hc_x=np.resize([70.0, 130.0, 180.0], len(rows)), hc_y=100.0)),
    )
    assert blind["spray_angle_deg"].isna().all() and aimed["spray_angle_deg"].notna().any()
    values = fit_run_values([blind])
    pitches = features_of(rows).merge(build_targets(blind, values))
    np.testing.assert_allclose(pitches[LABELS].sum(axis=1), 1, atol=1e-5)
    stuff = Recipe.from_toml("[stuff.network]\nmembers = 1").stuff
    model = fit_sub_model(TrainingData.of(pitches, stuff), stuff, 0)
    run_value = Grader({"stuff_model": model}, values).predict(pitches, "stuff")[1]
    assert np.isfinite(run_value).all() and np.corrcoef(run_value, pitches["y_swinging_strike"])[0, 1] < -3 / np.sqrt(
        len(rows)
    )
    # The same run values still label a season that has them.
    assert build_targets(aimed, values)["xrv"].corr(pitches["xrv"]) > 0.99


def test_the_check_by_pitch_type_finds_a_planted_bias_and_seldom_cries_wolf():
    random = np.random.default_rng(0)
    grades = pd.DataFrame({"game_type": "R", "pitch_type": np.repeat(["FF", "SI", "ST"], 20_000), "pitching_rv": 0.0})
    grades["pitcher"] = grades.index // 100
    fair = [check_bias_by_pitch_type(grades, random.normal(0, 0.22, len(grades))).passed for _ in range(20)]
    assert sum(fair) >= 19
    result = check_bias_by_pitch_type(grades, random.normal(0.012 * (grades["pitch_type"] == "ST"), 0.22))
    assert not result.passed and "ST, which it overrates" in result.detail
