"""monotonic_cst holds everywhere, costs little, and survives whatever is done to the model."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from runtimes import run_c, run_onnx
from support import loans, rmse

TRENDS = [1, -1, 0]
KINDS = {
    "default": (RBFRegressor, {}),
    "few": (RBFRegressor, {"n_units": 6}),
    "readable": (RBFRegressor, {"max_conditions": 2}),
    "gamma": (RBFRegressor, {"loss": "gamma"}),
    "classes": (RBFClassifier, {}),
}


@cache
def fitted(kind):
    """The truth goes against both trends in places, and is rough along the free column."""
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=(500, 2)), rng.integers(60, size=500)]
    y = 4 * np.tanh(3 * (X[:, 0] - X[:, 1])) + np.sin(3 * X[:, 0]) + X[:, 1] * (X[:, 0] - 1) / 2
    y += 2 * rng.normal(size=60)[X[:, 2].astype(int)]
    y = y > 0 if kind == "classes" else np.exp(y / 3) if kind == "gamma" else y
    estimator, options = KINDS[kind]
    return estimator(monotonic_cst=TRENDS, **options).fit(X, y), X, y


def assert_monotonic(predict):
    rng = np.random.default_rng(1)
    steps = np.sinh(np.linspace(-12, 12, 201))
    for k, trend in enumerate(TRENDS[:2]):
        lines = rng.normal(size=(20, 1, 3)) * rng.choice([1, 30, 1000], (20, 1, 3))
        lines = np.repeat(lines, len(steps), axis=1)
        lines[..., k] = steps
        answers = np.minimum(
            predict(lines.reshape(-1, 3)).reshape(20, len(steps), -1)[..., -1], 1e300
        )
        assert (trend * np.diff(answers) >= -1e-12 * (1 + abs(answers[:, 1:]))).all()
        assert k > 0 or np.ptp(answers, axis=1).max() > 0


def answers(model):
    return getattr(model, "predict_proba", model.predict)


@pytest.mark.parametrize("kind", KINDS)
def test_it_holds_far_beyond_the_data_and_after_simplify(kind):
    model, X, y = fitted(kind)
    assert_monotonic(answers(model))
    assert (model.gradient(X)[:, :2] * TRENDS[:2] >= 0).all()
    smaller = model.simplify(X, y, tolerance=1)
    assert smaller.n_units_ < model.n_units_
    assert_monotonic(answers(smaller))


@pytest.mark.parametrize("kind", ["default", "classes"])
def test_it_survives_saving_and_export(kind, tmp_path):
    model, X, _ = fitted(kind)
    assert (model.n_spikes_ > 0) == (kind == "default")
    model.save(tmp_path / "m.rbf")
    loaded = rbfnet.load(tmp_path / "m.rbf")
    assert loaded.monotonic_cst == TRENDS
    expected = answers(model)(X).reshape(len(X), -1)
    for runtime in (run_c, run_onnx):
        assert_allclose(runtime(loaded, X, tmp_path), expected, atol=1e-9)
    assert_monotonic(lambda rows: run_onnx(loaded, rows, tmp_path))
    assert re.search(r"IF x\d [-+] [\d.]+ x\d", str(model.rules()))
    with pytest.raises(ValueError, match="fit with warp=False"):
        model.export(tmp_path / "m.fll")
    total = loaded.rules().evaluate(X)
    scores = total[:, 1] - total[:, 0] if kind == "classes" else total[:, 0]
    assert_allclose(scores, getattr(model, "decision_function", model.predict)(X), atol=1e-7)
    assert "... and" in str(model.rules()) or model.n_units_ < 100


@pytest.mark.parametrize(
    "truth",
    [
        lambda X: np.log1p(9 * X[:, 0]) * (2 - X[:, 1]) + np.sin(6 * X[:, 2]),
        lambda X: X @ [3, -2, 1],
        lambda X: np.tanh(6 * (X[:, 0] - X[:, 1])) + X[:, 2] ** 2,
    ],
    ids=["product", "plane", "ridge"],
)
def test_it_costs_little_where_the_truth_is_monotonic(truth):
    rng = np.random.default_rng(2)
    X = rng.random((4500, 3))
    y = truth(X) + 0.1 * rng.normal(size=len(X))
    free, held = (
        rmse(RBFRegressor(monotonic_cst=trends).fit(X[:500], y[:500]).predict(X[500:]), y[500:])
        for trends in (None, TRENDS)
    )
    assert held < 1.05 * free


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"monotonic_cst": {"job": 1}}, "'job', which holds categories"),
        ({"monotonic_cst": {"wage": 1}}, "names 'wage', but the inputs are"),
        ({"monotonic_cst": {"age": 2}}, "must be 1, -1 or 0"),
        ({"monotonic_cst": [1, 0]}, "has 2 values, but there are 5 columns"),
        ({"monotonic_cst": {"age": 1, 3: -1}}, "both rise and fall"),
        ({"monotonic_cst": {"age": 1}, "periodic": {"age": 10}}, "is periodic"),
        ({"monotonic_cst": {"age": 1}, "centers": "ols"}, "leave centers at its default"),
    ],
)
def test_what_cannot_keep_it_refuses(options, reason):
    with pytest.raises(ValueError, match=reason):
        RBFRegressor(**options).fit(*loans(0, 50))


def test_more_refusals():
    X, y = loans(0, 60)
    with pytest.raises(ValueError, match="two classes, but there are 3"):
        RBFClassifier(monotonic_cst={"age": 1}).fit(X, np.digitize(y, [0, 1]))
    with pytest.raises(ValueError, match="partial_fit cannot keep"):
        RBFRegressor(monotonic_cst={"age": 1}).partial_fit(X, y)


def test_the_command_takes_names(command):
    _, X, y = fitted("few")
    pd.DataFrame(X, columns=["a, in mm", "b", "c"]).assign(y=y).to_csv("t.csv", index=False)
    fit = ["fit", "t.csv", "-t", "y", "-o", "m.rbf", "--units", "6"]
    command([*fit, "--increasing", "a, in mm", "--decreasing", "B"])
    model = rbfnet.load("m.rbf")
    assert model.monotonic_cst == {"a, in mm": 1, "B": -1}
    assert_monotonic(model.predict)
    assert "both" in command([*fit, "--increasing", "b,c", "--decreasing", "c"], 2).stderr
