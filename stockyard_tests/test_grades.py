import numpy as np
import pandas as pd
import pytest

from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.grades import checks
from stockyard_assets.grades.rollups import roll_up
from stockyard_assets.grades.scale import PITCH_TYPE_LEVEL, outing_run_values, scale_of, season_constants
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.fitting import TrainingData, fit_sub_model
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.pitches.targets import LABELS, LAUNCH
from stockyard_assets.simulation.savant_format import savant_flight
from stockyard_assets.store.tables import grades as tables
from stockyard_assets.store.tables.features import PITCH_FEATURES, RUN_VALUE_TARGETS
from stockyard_tests.helpers import LEAGUE, features_of, is_binomial


@pytest.fixture(scope="module")
def plus(built, grader):
    constants = built.read(tables.PLUS_SCALE_CONSTANTS, 2024)

    def of(savant_rows, grade="stuff"):
        return scale_of(constants, PITCH_TYPE_LEVEL, grade).plus(grader.grade(features_of(savant_rows))[f"{grade}_rv"])

    return of


def test_planted_skill_is_recovered_in_a_new_season(built):
    pitchers = built.read(tables.PITCHER_GRADES, 2024).merge(LEAGUE.pitchers(2024), on="pitcher")
    assert not pitchers["in_sample"].any() and built.read(tables.PITCHER_GRADES, 2023)["in_sample"].all()
    r = pitchers.corr(numeric_only=True)
    assert r["stuff_plus"]["power"] > 0.6 and abs(r["command_plus"]["power"]) < 0.25
    assert r["command_plus"]["slider_aim"] > 0.4 and r["command_plus"]["command"] > 0.15
    assert r["pitching_plus"]["power"] > 0.3 and r["pitching_plus"]["slider_aim"] > 0.3


def test_reaiming_a_pitch_leaves_its_stuff(game, plus):
    shift = np.random.default_rng(0).uniform(-1.2, 1.2, (2, len(game)))
    aimed = game.assign(plate_x=game["plate_x"] + shift[0], plate_z=game["plate_z"] + shift[1])
    aimed = aimed.assign(**savant_flight(aimed))
    assert (plus(aimed) - plus(game)).abs().max() < 0.5
    assert (plus(aimed, "command") - plus(game, "command")).abs().median() > 5


def test_the_count_does_not_move_stuff(game, plus):
    other_counts = game.assign(balls=3 - game["balls"], strikes=2 - game["strikes"])
    np.testing.assert_allclose(plus(other_counts), plus(game), atol=1e-3)


def test_a_mirrored_pitcher_grades_alike(season, plus):
    """No effect of the hand is planted, so the models, which see it, must not invent much of one."""
    flip = {"L": "R", "R": "L"}
    mirrored = season.assign(
        **-season[["release_pos_x", "pfx_x", "plate_x", "vx0", "ax"]],
        spin_axis=360 - season["spin_axis"],
        p_throws=season["p_throws"].map(flip),
        stand=season["stand"].map(flip),
    )
    original, mirror = features_of(season), features_of(mirrored)
    inputs = original.select_dtypes("float32").columns.drop("lefty")
    np.testing.assert_allclose(mirror[inputs], original[inputs], atol=1e-3)
    for grade in ("stuff", "pitching"):
        assert (plus(mirrored, grade) - plus(season, grade)).groupby(season["pitcher"]).mean().abs().mean() < 3


def test_a_game_without_arm_angle_or_spin_axis_keeps_its_grades(season, plus):
    newest = season["game_date"] > "2024-09-15"
    blank = season.assign(arm_angle=season["arm_angle"].mask(newest), spin_axis=season["spin_axis"].mask(newest))
    shift = (plus(blank) - plus(season))[newest].groupby(season["pitcher"]).mean()
    assert abs(shift.mean()) < 0.2 and shift.abs().max() < 1


def test_intervals_cover_a_pitchers_long_run_grade(built, champion, grader):
    """His long-run grade is the mean over six replays of the season, with the same players."""
    constants, recalibration = (
        built.read(tables.PLUS_SCALE_CONSTANTS, 2024),
        stored_recalibration(built, champion, 2024),
    )
    replays = [
        outing_run_values(grader.grade(features_of(LEAGUE.pitches(2024, n)), recalibration)) for n in range(1, 7)
    ]
    truth = roll_up(pd.concat(replays), ["pitcher", "pitch_type"], constants)
    both = (
        built.read(tables.PITCH_TYPE_GRADES, 2024)
        .query("pitches >= 30")
        .merge(truth, on=["pitcher", "pitch_type"], suffixes=("", "_true"))
    )
    for grade in tables.PLUS_NAMES:
        covered = (both[grade] - both[f"{grade}_true"]).abs() <= np.hypot(
            both[f"{grade}_margin"], both[f"{grade}_margin_true"]
        )
        assert is_binomial(covered), (grade, covered.mean())


def test_the_scale_is_as_published(built):
    pitchers = built.read(tables.PITCHER_GRADES, 2023).query("pitches >= 100")
    assert np.sqrt(np.cov(pitchers["pitching_plus"], aweights=pitchers["pitches"], ddof=0)) == pytest.approx(
        10, abs=0.5
    )
    sd = np.sqrt(np.cov(pitchers["pitching_runs_per_100"], aweights=pitchers["pitches"], ddof=0))
    np.testing.assert_allclose(pitchers["pitching_plus"] - 100, -10 * pitchers["pitching_runs_per_100"] / sd, rtol=0.05)
    whole = built.read(tables.PITCHER_GRADES, 2024).set_index("pitcher")["stuff_plus"]
    for table in (tables.MONTH_GRADES, tables.GAME_GRADES, tables.PITCHER_SPLIT_GRADES):
        rows = built.read(table, 2024)
        totals = rows.assign(total=rows["stuff_plus"] * rows["pitches"]).groupby("pitcher")[["total", "pitches"]].sum()
        np.testing.assert_allclose(totals["total"] / totals["pitches"], whole)
    assert set(built.read(tables.GAME_GRADES)["trust"]) == {"low", "insufficient"}


def test_the_checks_on_grades_can_fail(built, champion):
    grades, labels = built.read(tables.PITCH_GRADES, 2024), built.read(RUN_VALUE_TARGETS, 2024, LABELS).to_numpy()
    pitchers, constants = built.read(tables.PITCHER_GRADES, 2024), built.read(tables.PLUS_SCALE_CONSTANTS, 2024)
    terms = stored_recalibration(built, champion, 2024)
    assert checks.check_probabilities(grades).passed and checks.check_calibration(grades, labels, terms).passed
    assert not checks.check_probabilities(grades.assign(stuff_p_ball=0.5)).passed
    assert not checks.check_calibration(grades, labels[::-1], terms).passed
    is_flipped = (np.arange(len(labels)) % 20 == 0)[:, None]
    for league, passed in {"mlb": [False, True], "college": [True, False]}.items():
        results = checks.check_against_results(grades, np.where(is_flipped, np.eye(9)[3], labels), terms, league)
        assert [result.passed for result in results] == passed
    assert checks.check_league_mean(pitchers, constants).passed
    assert not checks.check_league_mean(pitchers.assign(stuff_plus=pitchers["stuff_plus"] + 1), constants).passed


def test_a_tighter_zone_is_recalibrated_and_reported(built, grader):
    pitches = read_regular_season(built, 2024, None, LABELS).copy()
    squeezed = (pitches["y_called_strike"] == 1) & (pitches["zone_z"] > 0.75)
    pitches.loc[squeezed, ["y_ball", "y_called_strike"]] = [1, 0]
    grades, recalibration = grader.grade_season(pitches, pitches[LABELS].to_numpy())
    edge = pitches["zone_z"].between(0.75, 1.25)
    errors = [
        abs(rows["pitching_p_ball"][edge].mean() - pitches["y_ball"][edge].mean())
        for rows in (grader.grade(pitches), grades)
    ]
    assert errors[0] > 0.08 and errors[1] < errors[0] / 2
    assert not checks.check_calibration_drift(recalibration).passed


def test_training_is_repeatable_and_follows_its_seed(built):
    pitches = read_regular_season(built, 2023, None, [*LABELS, *LAUNCH, "batter", "catcher"])[:8000]
    stuff = Recipe.from_toml().stuff
    first, again, other = (fit_sub_model(TrainingData.of(pitches, stuff), stuff, seed).files() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("model", ["stuff", "pitching"])
def test_the_model_before_recalibration_is_recovered_from_stored_grades(built, champion, grader, model):
    pitches, grades = built.read(PITCH_FEATURES, 2024)[:5000], built.read(tables.PITCH_GRADES, 2024)[:5000]
    chances, run_value = grader.predict(pitches, model)
    recovered = grader.before_recalibration(pitches, grades, model, stored_recalibration(built, champion, 2024))
    assert np.abs(grades[f"{model}_rv"] - run_value).max() > 1e-4
    np.testing.assert_allclose(recovered[0], chances, atol=1e-5)
    np.testing.assert_allclose(recovered[1], run_value, atol=1e-5)


def test_a_few_aces_are_not_taken_for_the_league(built, champion):
    outings = built.read(tables.OUTING_RUN_VALUES)
    aces = built.read(tables.PITCHER_GRADES, 2024).nlargest(50, "pitching_plus")["pitcher"]
    theirs = outings[outings["pitcher"].isin(aces)]
    assert theirs["pitches"].sum() > 50_000
    sources = [season_constants(champion.card["scale"], 2024, 10, rows)["mean_from"][0] for rows in (outings, theirs)]
    assert sources == ["season", "bundle"]
