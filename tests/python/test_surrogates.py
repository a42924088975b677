"""A few runs of a simulator: accuracy, deviations and gradients."""

import ctypes
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import qmc

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from runtimes import compile_c, run_c, run_onnx
from support import hill, rebuilt, rmse, square

QUERIES = np.random.default_rng(0).random((500, 5))


def runs(count, inputs, seed=0):
    return qmc.LatinHypercube(inputs, seed=seed).random(count)


def wave(X):
    return np.sin(X[:, :5] @ [2, 1.5, 1, -1, 0.5]) + X[:, 0] * X[:, 3] ** 2


def slopes(function, X):
    steps = 1e-6 * np.eye(X.shape[1])
    return np.stack([function(X + step) - function(X - step) for step in steps], axis=-1) / 2e-6


def test_the_default_finds_a_simulator_and_knows_its_error():
    errors, stated, within = [], [], []
    for seed in range(4):
        X = runs(50, 5, seed)
        model = RBFRegressor().fit(X, wave(X))
        mean, std = model.predict(QUERIES, return_std=True)
        assert [candidate["name"] for candidate in model.candidates_] == ["process"]
        assert model.predict(X, return_std=True)[1].max() < 0.01 * np.median(std)
        errors.append(rmse(mean, wave(QUERIES)))
        stated.append(model.validation_error_)
        within.append(np.mean(np.abs(mean - wave(QUERIES)) < 2 * std))
    assert np.mean(errors) < 0.15 * wave(QUERIES).std()
    assert 0.7 < np.mean(stated) / np.mean(errors) < 1.6
    assert 0.85 < np.mean(within) < 0.995
    np.testing.assert_allclose(rebuilt(model, QUERIES)[:, 0], mean, atol=1e-8)


def test_intervals_shrink_at_the_runs_and_hold_between_them():
    X = runs(50, 5)
    model = RBFRegressor().fit(X, wave(X))
    lower, upper = model.predict_interval(QUERIES).T
    assert np.mean((lower <= wave(QUERIES)) & (wave(QUERIES) <= upper)) > 0.8
    assert np.ptp(model.predict_interval(X), axis=1).max() < 0.02 * np.median(upper - lower)
    assert model.covered(QUERIES).mean() > 0.95
    assert not model.covered(QUERIES + 2).any()


def test_units_order_and_threads_do_not_matter():
    X = runs(30, 2)
    usual = RBFRegressor(n_jobs=1).fit(X, hill(X)).predict(QUERIES[:, :2], return_std=True)
    again = RBFRegressor(n_jobs=2).fit(X[::-1], hill(X)[::-1])
    np.testing.assert_array_equal(again.predict(QUERIES[:, :2], return_std=True), usual)
    scale = np.array([1e-9, 1e7])
    scaled = RBFRegressor().fit(scale * (X + 100), 1e12 * hill(X))
    mean, std = scaled.predict(scale * (QUERIES[:, :2] + 100), return_std=True)
    np.testing.assert_allclose(mean / 1e12, usual[0], atol=1e-3)
    assert np.median(std / 1e12 / usual[1]) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("count", [1, 2, 3, 40, 700])
def test_no_noise_passes_through_anything(count):
    rng = np.random.default_rng(count)
    X, y = rng.random((count, 2)), rng.normal(size=count)
    mean, std = RBFRegressor(noise=0).fit(X, y).predict(X, return_std=True)
    np.testing.assert_allclose(mean, y, atol=1e-5)
    assert std.max() < 1e-3


@pytest.mark.parametrize("noise", [0, "auto"])
@pytest.mark.parametrize(("gap", "jitter"), [(0, 0), (0, 1e-3), (1e-12, 1e-6), (1e-5, 0)])
def test_repeats_and_near_repeats_are_safe(noise, gap, jitter):
    X = runs(30, 2)
    X, y = np.r_[X, X[:5] + gap], np.r_[hill(X), hill(X[:5] + gap) + jitter]
    mean, std = RBFRegressor(noise=noise).fit(X, y).predict(QUERIES[:, :2], return_std=True)
    assert rmse(mean, hill(QUERIES)) < 0.01
    assert std.max() < 0.1


@pytest.mark.parametrize("noise", [0.1, "auto"])
def test_noise_is_smoothed_and_left_out_of_the_deviation(noise):
    X = runs(40, 2)
    y = hill(X) + 0.1 * np.random.default_rng(1).normal(size=40)
    mean, std = RBFRegressor(noise=noise).fit(X, y).predict(X, return_std=True)
    assert rmse(mean, hill(X)) < 0.08
    assert 0.02 < np.median(std) < 0.09


def test_noisy_tables_and_planes_still_grow():
    X, y, _ = square(0)
    for target in y + 0.2 * np.random.default_rng(0).normal(size=200), X @ [1, 2]:
        assert RBFRegressor().fit(X, target).n_units_ < 60


def test_a_kink_gets_a_rough_basis_and_a_given_basis_is_kept():
    X = runs(80, 2)
    assert "matern" in RBFRegressor(noise=0).fit(X, np.abs(X - 0.5).prod(axis=1)).method_
    assert "matern3_2" in RBFRegressor(basis="matern3_2").fit(X[:30], hill(X[:30])).method_


@pytest.mark.parametrize("outputs", [2, 12])
def test_several_targets(outputs):
    def many(X):
        return np.stack([10.0**k * np.sin(X @ [2, k / 5]) for k in range(outputs)], axis=1)

    X, queries = runs(25, 2), QUERIES[:, :2]
    Y = many(X)
    if outputs == 2:
        Y[:4, 0] = np.nan
    mean, std = RBFRegressor().fit(X, Y).predict(queries, return_std=True)
    errors = np.abs(mean - many(queries))
    assert std.shape == (500, outputs)
    assert np.all(errors.mean(axis=0) < 0.01 * many(queries).std(axis=0))
    assert np.mean(errors < 2 * std) > 0.8


def test_gradients_cut_the_error_and_may_have_gaps():
    X = runs(25, 5)
    G, scale = slopes(wave, X), np.array([1, 10, 1e3, 1e-4, 5])
    gaps = np.where(np.random.default_rng(0).random(G.shape) < 0.5, np.nan, G)
    errors = []
    for given in None, gaps / scale, G / scale:
        model = RBFRegressor().fit(X * scale, wave(X), gradients=given)
        errors.append(rmse(model.predict(QUERIES * scale), wave(QUERIES)))
    assert errors[2] < errors[1] < 0.5 * errors[0]
    assert errors[2] < 0.2 * errors[0]
    np.testing.assert_allclose(model.gradient(X * scale) * scale, G, atol=1e-4)


def test_gradients_by_name_and_for_several_targets():
    X = pd.DataFrame(runs(12, 2), columns=["a", "b"])
    y, G = hill(X.to_numpy()), slopes(hill, X.to_numpy())
    named = RBFRegressor().fit(X, y, gradients=pd.DataFrame({"B": G[:, 1]}))
    by_place = RBFRegressor().fit(X, y, gradients=G * [np.nan, 1])
    np.testing.assert_array_equal(named.predict(X + 0.1), by_place.predict(X + 0.1))
    both = np.stack([G, -50 * G], axis=1)
    model = RBFRegressor(noise=0).fit(X, np.c_[y, -50 * y], gradients=both)
    np.testing.assert_allclose(model.gradient(X), both, atol=1e-2)


def test_one_run_with_a_gradient_gives_its_slope():
    model = RBFRegressor(noise=0).fit([[1.0, 2.0]], [5.0], gradients=[[3.0, -1.0]])
    np.testing.assert_allclose(model.gradient([[1.0, 2.0]]), [[3, -1]], atol=1e-6)


def test_what_cannot_be_done_is_named():
    X, y, _ = square(0, 20)
    cases = [
        ("n_units", RBFRegressor(5, noise=0), {}),
        ("centers", RBFRegressor(centers="kmeans"), {"gradients": X}),
        ("basis", RBFRegressor(basis="matern3_2"), {"gradients": X}),
        ("groups", RBFRegressor(noise=0), {"groups": np.arange(20) // 2}),
        ("2 inputs but 1 col", RBFRegressor(), {"gradients": y}),
        ("gradients have 19", RBFRegressor(), {"gradients": X[1:]}),
        ("row 0", RBFRegressor(), {"gradients": np.full_like(X, np.inf)}),
        ("cycle", RBFRegressor(periodic={0: 1}), {"gradients": X}),
        ("noise must", RBFRegressor(noise=-1), {}),
    ]
    for message, model, more in cases:
        with pytest.raises(ValueError, match=message):
            model.fit(X, y, **more)
    with pytest.raises(ValueError, match="regression"):
        RBFClassifier(noise=0).fit(X, y > 0.5)
    with pytest.raises(ValueError, match="at most 3000"):
        RBFRegressor(noise=0).fit(*square(0, 3001)[:2])


def test_the_deviation_is_saved(tmp_path):
    X = runs(20, 5)
    for model in (
        RBFRegressor().fit(X, wave(X), gradients=slopes(wave, X)),
        RBFRegressor(5, centers="kmeans").fit(X, wave(X)),
    ):
        model.save(tmp_path / "model.rbf")
        for twin in rbfnet.load(tmp_path / "model.rbf"), pickle.loads(pickle.dumps(model)):
            np.testing.assert_array_equal(
                twin.predict(QUERIES, return_std=True), model.predict(QUERIES, return_std=True)
            )


def test_partial_fit_adds_runs_anywhere(tmp_path):
    X = runs(15, 2)
    RBFRegressor().fit(X, hill(X), gradients=slopes(hill, X)).save(
        tmp_path / "a.rbf", resumable=True
    )
    more = np.array([[0.5, 0.5], [2.5, 0.1], [3.0, 0.1]])
    model = rbfnet.load(tmp_path / "a.rbf").partial_fit(more, hill(more))
    np.testing.assert_allclose(model.predict(more), hill(more), atol=1e-4)
    np.testing.assert_allclose(model.gradient(X), slopes(hill, X), atol=1e-3)


def test_a_simplified_process_owns_up_to_its_error():
    X = runs(50, 5)
    small = RBFRegressor().fit(X, wave(X)).simplify(X, wave(X), 0.2)
    mean, std = small.predict(QUERIES, return_std=True)
    assert small.n_units_ < 50
    assert np.mean(np.abs(mean - wave(QUERIES)) < 2 * std) > 0.9


@pytest.mark.parametrize(
    "options", [{"n_units": 30}, {"n_units": 40, "centers": "kmeans"}, {"n_units": 4, "noise": 0.2}]
)
def test_the_deviation_of_a_large_fit(options):
    X, y, inside = square(1, 3000)
    y = y + 0.2 * np.random.default_rng(1).normal(size=len(y))
    model = RBFRegressor(**options).fit(X, y)
    mean, std = model.predict(inside, return_std=True)
    assert np.mean(np.abs(mean - hill(inside)) < 2 * std) > 0.8
    assert np.median(std) < 0.06
    assert model.predict(inside + 30, return_std=True)[1].min() > 0.9 * y.std()


def test_the_deviation_includes_what_few_units_miss():
    X, y, inside = square(1, 2000)
    mean, std = RBFRegressor(4, centers="kmeans").fit(X, y).predict(inside, return_std=True)
    assert 0.7 < np.median(std) / rmse(mean, hill(inside)) < 2


@pytest.mark.parametrize("sloped", [False, True])
def test_every_reader_follows_a_process(sloped, tmp_path):
    X, queries = runs(15, 2), QUERIES[:40, :2].copy()
    model = RBFRegressor().fit(X, hill(X), gradients=slopes(hill, X) if sloped else None)
    answers = model.predict(queries)
    assert "process" in model.method_
    for run in run_c, run_onnx:
        np.testing.assert_allclose(run(model, queries, tmp_path)[:, 0], answers, atol=1e-6)
    for by in "rule", "input":
        np.testing.assert_allclose(model.explain(queries, by).sum(axis=1), answers, atol=1e-6)
    library, bounds = compile_c(model, tmp_path), np.zeros((40, 2))
    for row, pair in zip(queries, bounds, strict=True):
        library.my_model_interval(row.ctypes, ctypes.c_double(0.8), pair.ctypes, pair[1:].ctypes)
    np.testing.assert_allclose(bounds, model.predict_interval(queries, 0.8), atol=1e-6)
    model.report(tmp_path / "a.html", queries, hill(queries))
    assert "Gaussian process" in (tmp_path / "a.html").read_text()
