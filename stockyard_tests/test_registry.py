"""A model's life after the gate: what stops a promotion, rollback, adoption, and models that may not grade."""

import shutil
from dataclasses import replace

import pytest

from stockyard_assets import api
from stockyard_assets.check_result import CheckResult
from stockyard_assets.errors import StockyardError
from stockyard_assets.features import version
from stockyard_assets.grades import checks
from stockyard_assets.models.bundle import bundle_folder, find_champion, shipped_bundle
from stockyard_assets.models.labels import labels_file
from stockyard_assets.models.plan import STUFF, Plan
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.registry import champions
from stockyard_assets.registry.decision import TrainingDecision, pending_candidate
from stockyard_assets.registry.planning import decide
from stockyard_assets.registry.promotion import try_promotion
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.pitches import PITCHES
from stockyard_tests.helpers import published, stand_in


@pytest.mark.parametrize("failing", ["calibrated", "faithful"])
def test_a_candidate_that_fails_a_check_is_never_promoted(copy, champion, monkeypatch, failing):
    copy.champion_pointer.unlink()
    shutil.rmtree(copy.models / "bundles")
    before = published(copy)
    monkeypatch.setattr(checks, "MAX_CALIBRATION_ERROR", -1 if failing == "calibrated" else 1)
    verdict = try_promotion(copy, champion.plan, lambda *_: CheckResult(failing != "faithful", "R² is low"))
    assert not verdict.passed and f"It is not {failing}" in verdict.headline()
    assert published(copy) == before and not list(copy.models.glob("*/*/card.json"))


def test_a_candidate_is_judged_only_on_the_pitches_that_it_was_planned_on(copy):
    decision = decide(copy, Recipe.from_toml("seed = 2"))
    write_bytes(TrainingDecision.path(copy), decision.model_dump_json().encode())
    assert pending_candidate(copy) == decision.plan
    copy.write(PITCHES, copy.read(PITCHES, 2023)[:-1], 2023)
    with pytest.raises(StockyardError, match="have changed since training_plan"):
        pending_candidate(copy)


def test_a_fit_is_named_by_its_labels_and_its_features(copy, champion):
    """Labels are priced on every training season, so a held-out season's pitches reach the fits on the others."""

    def names():
        plan = Plan.of(copy, champion.plan.recipe, (2023, 2024))
        return plan.id, plan.fit_folder(copy, STUFF, plan.held_out_splits[0]), plan.labels_folder(copy)

    first = names()
    copy.write(PITCHES, copy.read(PITCHES, 2024)[:-1], 2024)
    second = names()
    copy.write(PITCH_FEATURES, copy.read(PITCH_FEATURES, 2023)[:-1], 2023)
    third = names()
    assert all(a != b for a, b in zip(first, second, strict=True))
    assert [a != b for a, b in zip(second, third, strict=True)] == [True, True, False]


def test_a_candidates_labels_are_its_own(copy, champion):
    before = published(copy)
    plan = Plan.of(copy, champion.plan.recipe, (2023, 2024))
    assert labels_file(copy, plan, 2023).read_bytes() != labels_file(copy, champion.plan, 2023).read_bytes()
    assert published(copy) == before


def test_an_interrupted_rollback_can_be_repeated_and_undone(copy, champion):
    for name in ("second", "third"):
        champions.promote(copy, stand_in(champion, bundle_folder(copy, name), id=name))
    assert [champions.roll_back(copy)[0].id for _ in range(2)] == ["second", "second"]
    assert champions.adopt(copy, "third").id == copy.champion_id() == "third"
    assert champions.roll_back(copy)[0].id == "second"
    champions.finish_rollback(copy)
    assert champions.roll_back(copy)[0].id == champion.id
    with pytest.raises(StockyardError, match=r"no model fourth.*second, third"):
        champions.adopt(copy, "fourth")


def test_a_champion_trained_before_the_shipped_model_is_told_of_it_and_an_adoption_stands(
    copy, champion, newly_shipped
):
    assert champions.check_up_to_date(copy, champion).passed
    newly_shipped()
    assert "`stockyard adopt`" in champions.check_up_to_date(copy, champion).detail
    assert champions.check_up_to_date(copy, champions.adopt(copy)).passed and decide(copy).plan is None


def test_a_champion_of_other_features_is_refitted_or_set_aside(copy, champion, game, newly_shipped, monkeypatch):
    monkeypatch.setattr(version, "FEATURE_VERSION", 2)
    shipped = newly_shipped(feature_version=2)
    with pytest.raises(StockyardError, match="version 1 of the features"):
        find_champion(copy).sub_models  # noqa: B018
    note = api.grade(game, copy.root).attrs["note"]
    assert shipped.id in note and "another version of the features" in note
    decision = decide(copy)
    assert decision.plan.recipe == champion.plan.recipe and "version 1 of the features" in decision.reason

    # A night cannot train, so it falls back, and the next run that may train does.
    assert shipped.id in decide(copy, hold=True).reason and champions.ensure_champion(copy).id == shipped.id
    assert "grades in its place" in champions.check_up_to_date(copy, shipped).detail
    with pytest.raises(StockyardError, match="cannot be the champion"):
        champions.roll_back(copy)
    verdict = try_promotion(copy, decide(copy).plan, lambda *_: CheckResult(True, ""))
    assert verdict.passed and find_champion(copy).card["feature_version"] == 2 and decide(copy).plan is None


def test_the_shipped_bundle_has_todays_features():
    assert shipped_bundle().feature_mismatch is None


def test_a_folder_of_another_league_never_trains(copy, champion):
    replace(Settings.load(copy), league="college", train_seasons=[2023, 2024]).save(copy)
    assert decide(copy).plan is None and champions.ensure_champion(copy).is_shipped
    for asked in ({"retrain": True}, {"challenger": Recipe.from_toml()}):
        with pytest.raises(StockyardError, match="league is college"):
            decide(copy, **asked)
    with pytest.raises(StockyardError, match="cannot be the champion"):
        champions.adopt(copy, champion.id)
    assert len(read_verdicts(copy)) == 1
