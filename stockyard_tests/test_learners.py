"""The trees and the networks, against XGBoost and against calculus."""

from itertools import pairwise

import numpy as np
import pytest
import xgboost as xgb
from hypothesis import given
from hypothesis import strategies as st

from stockyard_assets.compute.trees import Trees
from stockyard_assets.models.network import Network
from stockyard_assets.models.stages import STAGES, sigmoid
from stockyard_assets.models.sub_model import SubModel
from stockyard_assets.store.files import write_json

OBJECTIVES = [
    {"objective": "reg:squarederror"},
    {"objective": "binary:logistic"},
    {"objective": "multi:softprob", "num_class": 3},
]


def boosted(inputs, random, depth, **settings):
    labels = random.integers(settings.get("num_class", 2), size=len(inputs))
    return xgb.train(
        {"max_depth": depth, "min_child_weight": 0, "nthread": 1} | settings, xgb.DMatrix(inputs, labels), 4
    )


@given(seed=st.integers(0, 999), depth=st.integers(1, 10), objective=st.sampled_from(OBJECTIVES))
def test_the_trees_give_xgboosts_margins(seed, depth, objective):
    """Values fall on the thresholds, a tenth are missing, and the rows do not fill their last byte."""
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(403, 4)).round(1).astype(np.float32)
    inputs[random.random(inputs.shape) < 0.1] = np.nan
    booster = boosted(inputs[:300], random, depth, **objective)
    expected = booster.inplace_predict(inputs, predict_type="margin").reshape(len(inputs), -1)
    margins = Trees.from_boosters([None, booster]).predict(inputs)
    assert not margins[:, 0].any()
    np.testing.assert_allclose(margins[:, 1:], expected, rtol=0, atol=1e-6)


def test_a_sub_model_saved_as_xgboosts_own_files_loads_and_is_saved_again(tmp_path):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(200, 2)).astype(np.float32)
    (booster := boosted(inputs, random, 3, base_score=0.5, **OBJECTIVES[1])).save_model(tmp_path / "whiff.ubj")
    saved = {"features": ["a", "b"], "count_margins": [], "inherits": [], "networks": [], "network_share": 0}
    write_json(tmp_path / "model.json", saved | {"trees": ["whiff"]})
    for name, content in SubModel.load(tmp_path).files().items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "whiff.ubj").unlink()
    expected = np.zeros((len(inputs), len(STAGES)))
    expected[:, STAGES.index("whiff")] = booster.inplace_predict(inputs, predict_type="margin")
    np.testing.assert_array_equal(SubModel.load(tmp_path).trees.predict(inputs), expected)


@pytest.mark.parametrize("sizes", [(3, 2), (4, 6, 5, 3)])
def test_the_networks_gradients_are_the_slopes_of_its_loss(sizes):
    random = np.random.default_rng(0)
    weights = [random.normal(0, 0.5, shape) for shape in pairwise(sizes)]
    network = Network(np.zeros(0), np.zeros(0), weights, [random.normal(0, 0.5, size) for size in sizes[1:]])
    inputs, trials = random.normal(size=(40, sizes[0])), random.integers(2, size=(40, sizes[-1]))
    successes = trials * random.random(trials.shape)

    def loss():
        margins = network.activations(inputs)[-1]
        return (trials * np.logaddexp(0, margins) - successes * margins).sum()

    layers = network.activations(inputs)
    gradients = network.gradients(layers, trials * sigmoid(layers[-1]) - successes)
    for values, gradient in zip([*network.weights, *network.biases], gradients, strict=True):
        slopes = np.zeros(values.shape)
        for at, value in np.ndenumerate(values.copy()):
            for sign in (1, -1):
                values[at] = value + sign * 1e-6
                slopes[at] += sign * loss() / 2e-6
            values[at] = value
        np.testing.assert_allclose(gradient, slopes, atol=1e-5)
