import numpy as np
import pytest

from stockyard_assets.evaluation.bootstrap import Estimate
from stockyard_assets.evaluation.collapse import judge_location_model
from stockyard_assets.evaluation.depth_study import at_depth
from stockyard_assets.evaluation.held_out import evaluate, held_out_pitches
from stockyard_assets.features.stored import read_regular_season
from stockyard_assets.grades.checks import calibration_error
from stockyard_assets.models.plan import LOCATION_PARTS, STUFF
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.models.stages import log_loss
from stockyard_assets.models.training import training_pitches
from stockyard_assets.pitches.targets import LABELS
from stockyard_assets.registry import gate
from stockyard_assets.registry.decision import pending_candidate
from stockyard_assets.registry.gate import MeasureChange, rule_on_challenge, rule_on_floors, rule_on_refresh
from stockyard_assets.registry.planning import decide
from stockyard_assets.registry.promotion import compare_recipes, try_promotion
from stockyard_assets.registry.verdicts import read_verdicts, save_verdict
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.evaluation import MODEL_QUALITY, SEASON_ACCURACY
from stockyard_assets.store.tables.grades import PITCHER_GRADES
from stockyard_tests.helpers import events_of_last_run, latest_metadata, published, stockyard


@pytest.fixture(scope="module")
def evaluation(built, champion):
    return evaluate(built, champion.plan)


def test_held_out_pitches_are_never_trained_on(built, champion):
    judged = []
    for split in champion.plan.held_out_splits:
        trained, held_out = (
            training_pitches(built, champion.plan, STUFF, split, ["season"]),
            held_out_pitches(built, champion.plan, split, ["season"]),
        )
        assert not set(trained["pitcher"]) & set(held_out["pitcher"])
        judged.append(len(held_out))
    assert sum(judged) == built.read(PITCHER_GRADES, 2023)["pitches"].sum()
    (split,) = champion.plan.model_copy(update={"seasons": (2023, 2024)}).held_out_splits
    assert (split.seasons, split.held_out_season) == ((2023,), 2024)


def test_no_figure_comes_from_in_sample_grades(built):
    assert built.seasons(SEASON_ACCURACY) == [2024]
    quality = built.read(MODEL_QUALITY)
    assert quality.groupby("season")["sample"].unique().map(list).to_dict() == {
        2023: ["held out"],
        2024: ["new season"],
    }
    curves = quality.query("season == 2024").set_index(["metric", "grade", "slice"])["value"]
    assert curves["noise_curve", "pitching", "1"] < curves["noise_curve", "pitching", "200"]
    assert (
        curves["reliability", "stuff", "25"]
        > curves["reliability", "command", "25"]
        > curves["reliability", "results", "25"]
    )


def test_a_new_seasons_fit_is_reported_before_its_recalibration_too(built, grader):
    measures = built.read(SEASON_ACCURACY).set_index(["metric", "grade", "slice"])["value"]
    pitches = read_regular_season(built, 2024, None, LABELS)
    chances, labels = grader.predict(pitches, "pitching")[0], pitches[LABELS].to_numpy()
    before = measures["log_loss_before_recalibration", "pitching", ""]
    assert before == pytest.approx(log_loss(chances, labels).mean(), abs=1e-5)
    assert before > measures["log_loss", "pitching", ""] + 1e-5
    ball = measures["calibration_error_before_recalibration", "pitching", "ball"]
    assert ball == pytest.approx(calibration_error(chances, labels)[0], abs=1e-4)


def test_a_rejection_is_a_verdict_and_nothing_that_users_read_changes(copy, tmp_path, monkeypatch):
    monkeypatch.setattr(gate, "SEEDS", 1)
    stockyard("leaderboard", "--data-dir", copy.root)
    before = published(copy)
    (tmp_path / "stumps.toml").write_text("[location]\ndepth = 1")
    result = stockyard("challenge", tmp_path / "stumps.toml", "--data-dir", copy.root)
    assert result.code == 3 and "REJECTED" in result.out and "Command+ log loss" in result.out
    assert published(copy) == before and not read_verdicts(copy)[-1].passed and pending_candidate(copy) is None
    assert not any(event.is_failure for event in events_of_last_run(copy))
    assert latest_metadata(copy, "location_fastball_vs_rhb")["standing"].startswith("REJECTED")
    assert stockyard("run", "--data-dir", copy.root).code == 0
    assert published(copy) == before and len(read_verdicts(copy)) == 2
    assert latest_metadata(copy, "promotion")["verdict"].startswith("REJECTED")
    assert latest_metadata(copy, "location_fastball_vs_rhb")["standing"].startswith("CHAMPION")


def test_another_seed_never_passes_and_a_challenger_must_clear_the_floors(copy, champion, monkeypatch):
    reseeded = champion.plan.with_recipe(Recipe.from_toml("seed = 2"))
    assert "only in its seed" in compare_recipes(copy, champion.plan, reseeded).reasons[0]
    monkeypatch.setitem(gate.FLOORS, ("r_pitcher", "pitching"), 0.99)
    verdict = try_promotion(copy, at_depth(champion.plan, 1), check_faithful=None)
    assert (verdict.kind, verdict.passed) == ("challenger", False) and "under its floor" in verdict.reasons[0]


def test_luck_in_the_fits_passes_at_most_one_time_in_twenty():
    """Each fit is off by its own luck, which resampling the pitchers cannot see."""
    random = np.random.default_rng(0)

    def fits(true_value):
        values = random.normal(true_value, 0.005, gate.SEEDS)
        return [Estimate(value, value + random.normal(0, 0.002, 50), 200) for value in values]

    passes = {
        gain: np.mean([MeasureChange.between(fits(0), fits(gain)).low > 0 for _ in range(2000)]) for gain in (0, 0.02)
    }
    assert passes[0] <= 0.05 and passes[0.02] > 0.9


def test_a_rejected_challenger_does_not_cancel_training_on_a_new_season(copy):
    Settings(train_seasons=[2023, 2024]).save(copy)
    plan = decide(copy).plan
    rejected = {"passed": False, "seasons": plan.seasons, "data": plan.data}
    save_verdict(copy, read_verdicts(copy)[0].model_copy(update=rejected | {"kind": "challenger"}))
    assert decide(copy).plan
    save_verdict(copy, read_verdicts(copy)[0].model_copy(update=rejected | {"kind": "refresh"}))
    assert not decide(copy).plan


def test_only_a_measurably_better_challenger_passes(evaluation):
    good = evaluation.units
    worse = good.assign(command_rv=good["command_rv"] + good["command_rv"].to_numpy()[::-1])
    assert rule_on_challenge([worse], [good]).passed
    assert not rule_on_challenge([good], [worse]).passed
    assert rule_on_challenge([good], [good]).reasons == ["It changes no grade."]
    result = rule_on_challenge([worse], [good.assign(command_loss=good["command_loss"] + 0.01)])
    assert not result.passed and "Command+ log loss" in result.reasons[-1]
    # One lucky fit of three raises the mean, and is not enough.
    result = rule_on_challenge([worse] * 3, [good, worse, worse])
    assert not result.passed and "rose by" in result.reasons[0] and "within noise" in result.reasons[0]


def test_floors_and_refreshes(evaluation):
    measures = evaluation.measures
    fallen = measures.assign(
        **measures[["value", "low", "high"]].sub(0.45 * (measures["metric"] == "r_pitch_type"), axis=0)
    )
    assert rule_on_floors(measures).passed and rule_on_refresh(measures, measures).passed
    assert not rule_on_floors(fallen).passed
    assert "Worse beyond noise" in rule_on_refresh(measures, fallen).reasons[-1]


def test_a_shallow_model_trips_the_sub_model_check_on_sliders(copy, champion):
    assert not any(judged["collapsed"] for judged in champion.card["sub_models"].values())
    shallow = {part.name: judge_location_model(copy, at_depth(champion.plan, 1), part) for part in LOCATION_PARTS}
    collapsed = [name for name, judged in shallow.items() if judged["collapsed"]]
    assert collapsed and all("breaking" in name and "SL" in shallow[name]["detail"] for name in collapsed)


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("[stuff]\ndeep = 3", "stuff.deep is not a setting (the valid keys there are features, depth,"),
        ("[stuff.network]\nlayers = [100000]", "stuff.network.layers"),
        ("[stuff.network]\nblur = inf", "blur"),
        ("[stuff]\ndepth = 0", "stuff.depth"),
        ("[", "TOML"),
    ],
)
def test_a_bad_recipe_is_refused_by_name(built, tmp_path, recipe, cause):
    (tmp_path / "r.toml").write_text(recipe)
    result = stockyard("challenge", tmp_path / "r.toml", "--data-dir", built.root)
    assert result.code == 1 and "r.toml" in result.err and cause in result.err


def test_a_better_stuff_model_is_not_blocked_by_location(evaluation):
    good = evaluation.units
    blind = good.assign(stuff_rv=-good["stuff_rv"], location_rv=good["pitching_rv"])
    assert rule_on_challenge([blind], [good]).passed
