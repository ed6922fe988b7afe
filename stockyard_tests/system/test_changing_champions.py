"""Whole runs that change the champion."""

import subprocess

import numpy as np
import pandas as pd

from stockyard_assets.explain import fitting
from stockyard_assets.features import version
from stockyard_assets.grades.pitch_grades import Grader
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import bundle_folder, find_champion
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.registry import champions
from stockyard_assets.registry.planning import decide
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.simulation.league import League
from stockyard_assets.store.files import read_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.evaluation import SEASON_ACCURACY
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import PITCH_GRADES, PITCHER_GRADES
from stockyard_tests.helpers import published, stand_in, stockyard
from stockyard_tests.system.processes import BIN, running

TREES_ALONE = "[stuff.network]\nmembers = 0\n[pitching.network]\nmembers = 0"


def test_new_training_seasons_go_through_the_gate_and_rollback_undoes_it(copy, monkeypatch):
    # Rough surrogates will do, and they are half of the time.
    monkeypatch.setattr(fitting, "FULL_EFFORT_PITCHES", float("inf"))
    monkeypatch.setattr(fitting, "LEAST_EFFORT", 0.05)
    first, grades = copy.champion_id(), copy.read(PITCHER_GRADES)
    assert not decide(copy).plan
    result = stockyard("run", "--train-seasons", "2023,2024", "--data-dir", copy.root)
    assert result.code == 0 and "PROMOTED: refresh" in result.out, result.text
    assert find_champion(copy).seasons == [2023, 2024] and not copy.has(SEASON_ACCURACY)
    assert not copy.read(PITCHER_GRADES)["stuff_plus"].equals(grades["stuff_plus"])
    assert stockyard("rollback", "--data-dir", copy.root).code == 0
    assert copy.champion_id() == first and Settings.load(copy).train_seasons == [2023, 2024]
    assert not decide(copy).plan and decide(copy, retrain=True).plan
    pd.testing.assert_frame_equal(copy.read(PITCHER_GRADES), grades)
    assert "no earlier champion" in stockyard("rollback", "--data-dir", copy.root).err


def test_a_newer_shipped_model_is_announced_adopted_and_rolled_back(april, newly_shipped):
    first, grades = april.champion_id(), april.read(PITCHER_GRADES)
    newer = newly_shipped()
    result = stockyard("run", "--data-dir", april.root)
    assert result.code == 0 and "`stockyard adopt`" in result.err and april.champion_id() == first
    result = stockyard("adopt", "--data-dir", april.root)
    assert result.code == 0 and "Warning from champion" not in result.err and april.champion_id() == newer.id
    assert not april.read(PITCHER_GRADES).equals(grades)
    assert april.run_values_file.read_bytes() == (newer.folder / "run_values.json").read_bytes()
    assert stockyard("rollback", "--data-dir", april.root).code == 0 and april.read(PITCHER_GRADES).equals(grades)
    assert "no earlier champion" in stockyard("rollback", "--data-dir", april.root).err


def test_a_run_after_the_features_change_refits_the_champion_and_says_so(copy, champion, newly_shipped, monkeypatch):
    monkeypatch.setattr(version, "FEATURE_VERSION", 2)
    newly_shipped(feature_version=2)
    result = stockyard("run", "--data-dir", copy.root)
    assert result.code == 0 and "version 1 of the features" in result.err and "PROMOTED" in result.out, result.text
    assert find_champion(copy).card["feature_version"] == 2 and len(copy.read(PITCHER_GRADES))


def test_repeating_an_interrupted_rollback_goes_back_one_champion(april, champion):
    for name in ("second", "third"):
        champions.promote(april, stand_in(champion, bundle_folder(april, name), id=name))
    with running(BIN / "stockyard", "rollback", "--data-dir", april.root, stdout=subprocess.PIPE) as process:
        assert b"`stockyard adopt third` goes forward" in process.stdout.readline()
        process.kill()
        assert process.wait() != 0
    assert stockyard("rollback", "--data-dir", april.root).code == 0 and april.champion_id() == "second"
    assert len(april.read(PITCHER_GRADES)) and stockyard("rollback", "--data-dir", april.root).code == 0
    assert find_champion(april).is_shipped


def test_a_better_challenger_is_promoted_and_regrades_everything_and_another_seed_is_rejected(tmp_path):
    """On the demo's league. That of the other tests has too few pitchers to tell the two apart."""
    League().write_files(tmp_path / "files", [2022, 2023], [])
    store = Store(tmp_path / "data")
    for name, recipe in {"trees": TREES_ALONE, "default": "", "seed": "seed = 2"}.items():
        (tmp_path / f"{name}.toml").write_text(recipe, encoding="utf-8")
    folder = ["--data-dir", store.root]
    assert stockyard("run", "--from", tmp_path / "files", "--recipe", tmp_path / "trees.toml", *folder).code == 0
    first, before = store.champion_id(), store.read(PITCH_GRADES, 2023)

    result = stockyard("challenge", tmp_path / "default.toml", *folder)
    assert result.code == 0 and "PROMOTED: challenger" in result.out, result.text
    champion, after = find_champion(store), store.read(PITCH_GRADES, 2023)
    assert store.champion_history() == [first, champion.id] and champion.plan.recipe == Recipe.from_toml()
    regraded = Grader.of(champion).grade(store.read(PITCH_FEATURES, 2023), stored_recalibration(store, champion, 2023))
    assert np.allclose(after["stuff_rv"], regraded["stuff_rv"]) and not np.allclose(
        after["stuff_rv"], before["stuff_rv"]
    )
    assert read_json(store.shap / "meta.json")["champion"] == champion.id
    assert champion.id in (store.reports / "2023.html").read_text(encoding="utf-8")

    promoted = published(store)
    assert stockyard("challenge", tmp_path / "seed.toml", *folder).code == 3 and published(store) == promoted
    verdicts = [(verdict.kind, verdict.passed) for verdict in read_verdicts(store)]
    assert verdicts == [("first model", True), ("challenger", True), ("challenger", False)]
