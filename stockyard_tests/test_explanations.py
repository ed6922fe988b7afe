import shutil
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import shap
import xgboost as xgb
from hypothesis import given
from hypothesis import strategies as st

from stockyard_assets import api
from stockyard_assets.explain import checks, reuse
from stockyard_assets.explain.cells import CELLS, surrogate_inputs
from stockyard_assets.explain.era import split_era
from stockyard_assets.explain.forest import Forest
from stockyard_assets.explain.mean_shap import mean_shap
from stockyard_assets.explain.surrogate import Surrogate
from stockyard_assets.reports.waterfall import Bar, fold
from stockyard_assets.store.files import read_json
from stockyard_assets.store.tables import shap as tables
from stockyard_assets.store.tables.grades import PITCH_TYPE_GRADES
from stockyard_tests.helpers import LEAGUE, stockyard


@given(seed=st.integers(0, 999), depth=st.integers(1, 6), features=st.integers(1, 4), targets=st.sampled_from([1, 3]))
def test_the_fast_path_equals_tree_shap(seed, depth, features, targets):
    """With so few features every deep path repeats one, and a tenth of the values are missing."""
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(300, features)).round(1).astype(np.float32)
    labels = np.sin(inputs @ random.normal(size=(features, targets)))
    inputs[random.random(inputs.shape) < 0.1] = np.nan
    strategy = "multi_output_tree" if targets > 1 else "one_output_per_tree"
    settings = {"max_depth": depth, "base_score": 0, "min_child_weight": 3, "multi_strategy": strategy, "nthread": 1}
    booster = xgb.train(settings, xgb.DMatrix(inputs, labels), 3)
    forest = Forest.from_booster(booster)
    starts, weights = np.unique([0, *random.integers(300, size=9)]), random.uniform(0.01, 1, 300)

    def by_unit(values):
        totals = np.add.reduceat(values.reshape(300, -1) * weights[:, None], starts)
        return totals / np.add.reduceat(weights, starts)[:, None]

    values, predictions = mean_shap(forest, inputs.T, starts, weights)
    # shap reads a one-target booster itself, which makes it an oracle for our conversion too.
    oracle = shap.TreeExplainer(booster if targets == 1 else forest.for_shap()).shap_values(inputs)
    np.testing.assert_allclose(values.reshape(len(starts), -1), by_unit(oracle), atol=1e-4)
    np.testing.assert_allclose(predictions, by_unit(booster.inplace_predict(inputs)), atol=1e-4)


def test_era_is_split_by_shapley_value():
    run_value, pace = np.random.default_rng(0).normal(size=(2, 3))
    shares = np.zeros(3)
    for order in permutations(range(3)):
        shares[list(order)] += (
            np.diff(9 * run_value[list(order)].cumsum() * (16 + pace[list(order)].cumsum()), prepend=0) / 6
        )
    np.testing.assert_allclose(split_era(run_value[None], pace[None], 16)[0], shares)


@pytest.mark.parametrize("model", tables.EXPLAINED)
def test_the_published_files_add_up(built, model):
    meta, units = (
        read_json(built.root / "shap" / "meta.json"),
        pd.read_parquet(built.root / "shap" / f"units_{model}_2024.parquet"),
    )
    parts = ["league", "baseline", *meta["models"][model]["features"], "residual", "calibration"]
    np.testing.assert_allclose(units[parts].sum(axis=1), units["exact"], atol=1e-6)
    assert units["target"].nunique() == 21
    assert (units.loc[units["target"] == "era", ["season_env", "calibration"]] == 0).all().all()
    exact, grades = (
        units.pivot(index=["pitcher", "pt"], columns="target", values="exact"),
        built.read(PITCH_TYPE_GRADES, 2024),
    )
    np.testing.assert_allclose(exact["plus"], grades[f"{model}_plus"], atol=1e-6)
    np.testing.assert_allclose(exact.filter(like="p_").sum(axis=1), 100, atol=1e-3)
    assert (
        exact["plus"].corr(exact["era"]) < -0.95
        and exact["p_swinging_strike"].corr(exact["rv_swinging_strike"]) > 0.999
    )


def test_planted_power_shows_as_velocity(built):
    units = built.read(tables.UNITS_STUFF, 2024).query("target == 'plus' and pt == 'FF'")
    power = units["pitcher"].map(LEAGUE.pitchers(2024).set_index("pitcher")["power"])
    assert (units["speed_mph"] + units["fastball_speed_mph"]).corr(power) > 0.9
    assert abs(units["extension_ft"].corr(power)) < 0.4
    assert (
        pd.read_csv(built.root / "shap" / "fidelity.csv").query("target == 'plus'")["r2_heldout_pitchers"].min() > 0.85
    )


def test_the_checks_on_explanations_can_fail(built):
    units = {table: built.read(table, 2024) for table in (*tables.UNITS.values(), tables.UNIT_VALUES)}
    grades, values, stuff = built.read(PITCH_TYPE_GRADES, 2024), units[tables.UNIT_VALUES], units[tables.UNITS_STUFF]
    assert checks.check_parts_add_up(units).passed and checks.check_matches_grades(units, grades).passed
    assert not checks.check_parts_add_up(units | {tables.UNITS_STUFF: stuff.assign(ride_in=0.0)}).passed
    assert not checks.check_matches_grades(units, grades[1:]).passed
    for model in ("stuff", "location"):
        assert checks.check_outcomes_add_up(units, model).passed
        assert not checks.check_outcomes_add_up(
            {tables.UNIT_VALUES: values.assign(**{f"{model}_rv_foul": 0})}, model
        ).passed
    assert checks.check_residuals(units, 10).passed
    assert not checks.check_residuals(units | {tables.UNITS_STUFF: stuff.assign(residual=3.0)}, 10).passed
    poor = {"model": "stuff", "target": "plus", "group_model": "x", "r2_heldout_pitchers": 0.5, "heldout_pitchers": 50}
    assert not checks.check_fidelity([poor]).passed


def test_single_pitches_by_shap_average_to_the_units(built, game):
    pitches = api.explain_pitches(game, "pitching", built.root).groupby(["pitcher", "pitch_type"]).mean()
    units = api.explain(game, built.root).units("pitching").query("target == 'plus'")
    for column in ("baseline", "speed_mph", "zone_x", "strikes"):
        np.testing.assert_allclose(pitches[column], units[column], atol=1e-4)


def test_folding_keeps_the_total_and_puts_the_largest_first():
    bars = fold([Bar(str(value), "", value) for value in (0.01, -5, 2, 0.02, 3)])
    assert [bar.label for bar in bars] == ["-5", "3", "2", "Everything else"]
    assert sum(bar.value for bar in bars) == pytest.approx(0.03)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "mph"),
        ("--model pitching --season 2023", "trained on this season"),
        ("--target p_swinging_strike", "Whiffs by Stuff"),
        ("--target wobacon", "wOBA on contact"),
        ("--target rv_swinging_strike", "Stuff+ from whiffs"),
        ("--by outcome --model pitching", "Called strikes"),
        ("--model pitching --target era", "Pitching ERA"),
        ("--model location --by outcome", "Location+"),
        ("--versus 2023", ", 2023"),
    ],
)
def test_cards_draw_from_a_copied_folder_alone(built, tmp_path, flags, words):
    folder = shutil.copytree(built.root / "shap", tmp_path / "copied")
    name = built.read(tables.UNIT_FEATURES).query("pt == 'FF'")["name"].value_counts().index[0]
    result = stockyard("card", name, "ff", *flags.split(), "--out", tmp_path / "card.svg", "--data-dir", folder)
    assert result.code == 0, result.text
    drawn = (tmp_path / "card.svg").read_text(encoding="utf-8")
    assert words in drawn and name in drawn and "Data through" in drawn


def test_only_the_units_that_changed_are_explained_again_and_the_result_is_the_same(champion, tmp_path, monkeypatch):
    forest, random = Surrogate.load(CELLS[0].path(champion, "stuff", "probabilities")).forest, np.random.default_rng(0)
    inputs = random.normal(10, 30, (len(surrogate_inputs(champion, "stuff")), 100)).astype(np.float32)
    starts, weights, cache, explained = np.arange(0, 100, 10), np.ones(100), tmp_path / "cache.npz", []
    monkeypatch.setattr(reuse, "mean_shap", lambda *units: explained.append(len(units[2])) or mean_shap(*units))
    cache.write_bytes(b"damaged")
    reuse.mean_shap_with_cache(forest, inputs, starts, weights, cache)
    inputs[0, 15], weights[95] = 99, 2
    for trees in (forest, replace(forest, leaf_value=2 * forest.leaf_value)):
        reused = reuse.mean_shap_with_cache(trees, inputs, starts, weights, cache)
        assert all(map(np.array_equal, reused, mean_shap(trees, inputs, starts, weights)))
    assert explained == [10, 2, 10]
