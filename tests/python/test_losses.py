"""Each loss finds what it is meant to, and the default copes with awkward targets."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import average_precision_score, mean_pinball_loss
from threadpoolctl import threadpool_limits

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from runtimes import run_c, run_onnx
from support import hill, rmse

METHODS = [{}, {"centers": "kmeans", "n_units": 30}]


def draw(seed, rows):
    rng = np.random.default_rng(seed)
    return rng, rng.random((rows, 3))


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("loss", ["huber", "absolute"])
def test_outliers_are_resisted(loss, options):
    rng, X = draw(0, 2000)
    y = hill(X) + 0.1 * rng.normal(size=2000) + 50 * (rng.random(2000) < 0.05)
    model = RBFRegressor(loss=loss, **options).fit(X[:1000], y[:1000])
    assert rmse(model.predict(X[1000:]), hill(X[1000:])) < 0.08


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("level", [0.1, 0.9])
def test_quantiles_beat_boosting(level, options):
    rng, X = draw(1, 12_000)
    y = hill(X) + (0.1 + 0.4 * X[:, 2]) * rng.exponential(size=len(X))
    ours = RBFRegressor(loss="quantile", quantile=level, **options)
    theirs = HistGradientBoostingRegressor(loss="quantile", quantile=level)
    with threadpool_limits(1):  # The peer's threads spin while they wait for a busy core.
        a, b = (model.fit(X[:2000], y[:2000]).predict(X[2000:]) for model in (ours, theirs))
    assert np.mean(y[2000:] < a) == pytest.approx(level, abs=0.03)
    assert mean_pinball_loss(y[2000:], a, alpha=level) < mean_pinball_loss(y[2000:], b, alpha=level)


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("loss", ["poisson", "gamma"])
def test_a_log_link_predicts_the_mean(loss, options):
    rng, X = draw(2, 8000)
    mean = np.exp(2 * hill(X))
    y = rng.poisson(mean) if loss == "poisson" else rng.gamma(2, mean / 2)
    ours, theirs = RBFRegressor(loss=loss, **options), HistGradientBoostingRegressor(loss=loss)
    with threadpool_limits(1):
        a, b = (model.fit(X[:3000], y[:3000]).predict(X[3000:]) for model in (ours, theirs))
    assert rmse(a, mean[3000:]) < 0.6 * rmse(b, mean[3000:])
    assert a.mean() == pytest.approx(mean.mean(), rel=0.05)
    assert ours.validation_error_ == pytest.approx(rmse(a, y[3000:]), rel=0.15)
    lower, upper = ours.predict_interval(X[3000:]).T
    assert lower.min() >= 0
    assert 0.87 < np.mean((lower <= y[3000:]) & (y[3000:] <= upper)) < 0.94


@pytest.mark.parametrize("options", [{"loss": "poisson"}, {"loss": "quantile", "quantile": 0.8}])
def test_the_loss_survives_saving_resuming_and_simplifying(options, tmp_path):
    rng, X = draw(3, 9000)
    y = rng.poisson(20 * np.exp(hill(X)))
    RBFRegressor(**options).fit(X[:1000], y[:1000]).save(tmp_path / "m.rbf", resumable=True)
    model = rbfnet.load(tmp_path / "m.rbf")
    expected = np.mean(y < model.predict(X))
    for later in (model.simplify(X[:1000], y[:1000]), model.partial_fit(X[1000:], y[1000:])):
        assert np.mean(y < later.predict(X)) == pytest.approx(expected, abs=0.04)


def test_a_streamed_fit_keeps_its_loss(command):
    rng, X = draw(4, 100_000)
    y = hill(X) + 0.2 * rng.normal(size=len(X))
    np.savetxt("t.csv", np.c_[X, y], "%.4f", ",", header="a,b,c,y", comments="")
    command("fit t.csv -t y --loss quantile --quantile 0.9 --units 24 --memory 30M -o m.rbf")
    assert np.mean(y < rbfnet.load("m.rbf").predict(X)) == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize(
    ("options", "target", "cause"),
    [
        ({"loss": "poisson"}, -1, "row 3"),
        ({"loss": "gamma"}, 0, "allows zeros"),
        ({"loss": "quantile", "quantile": 1}, 1, "between 0 and 1"),
        ({"quantile": 0.9}, 1, "needs loss"),
        ({"loss": "hinge"}, 1, "huber"),
    ],
)
def test_a_loss_that_cannot_work_says_why(options, target, cause):
    X = draw(5, 50)[1]
    with pytest.raises(ValueError, match=cause):
        RBFRegressor(**options).fit(X, np.where(np.arange(50) == 3, target, 1 + X[:, 0]))


@pytest.mark.parametrize("wild", [1000, -9999])
def test_one_wild_target_is_resisted_and_pointed_out(wild):
    rng, X = draw(6, 1500)
    y = hill(X) + 0.1 * rng.normal(size=1500)
    y[41] = wild
    with pytest.warns(UserWarning, match=f"row 41.*{wild}"):
        model = RBFRegressor().fit(X[:500], y[:500])
    assert rmse(model.predict(X[500:]), hill(X[500:])) < 0.06


def test_later_targets_that_are_negative_end_the_floor():
    X = np.random.default_rng(7).normal(size=(4000, 3))
    y = np.maximum(X[:, 0], 0) ** 2 * np.exp(X[:, 1] * X[:, 2] / 3)
    model = RBFRegressor().fit(X[:300], y[:300])
    assert model.predict(X).min() == 0
    model.partial_fit(X[:2], [y[0], -5], sample_weight=[1, 0])
    assert model.predict(X).min() == 0
    model.partial_fit(X[300:], y[300:] - 5)
    assert np.median(model.predict(X)) < -3


def test_a_positive_target_stays_positive_in_every_reader(tmp_path):
    rng = np.random.default_rng(7)
    X = rng.normal(size=(2000, 3))
    y = np.exp(1.5 * X[:, 0] + np.sin(2 * X[:, 1]) + 0.3 * rng.normal(size=2000))
    model, Q = RBFRegressor().fit(X[:1000], y[:1000]), X[1000:1200]
    predicted = model.predict(Q)
    assert predicted.min() == pytest.approx(y[:1000].min())
    assert model.predict_interval(Q).min() >= 0
    assert not model.gradient(Q)[predicted.argmin()].any()
    for other in (
        model.explain(Q).sum(axis=1),
        model.explain(Q, by="input").sum(axis=1),
        model.rules().evaluate(Q)[:, 0],
        run_c(model, Q, tmp_path)[:, 0],
        run_onnx(model, Q, tmp_path)[:, 0],
    ):
        np.testing.assert_allclose(other, predicted, atol=1e-7)


def test_balancing_the_classes_keeps_their_ranking():
    rng = np.random.default_rng(8)
    X = rng.normal(size=(3000, 6))
    y = rng.logistic(size=3000) < 4 * (X[:, 0] > 1) + X[:, 1] - 5
    plain, balanced = (
        RBFClassifier(class_weight=w).fit(X[:1500], y[:1500]).predict_proba(X[1500:])[:, 1]
        for w in (None, "balanced")
    )
    assert balanced.mean() > 2 * plain.mean()
    precision = [average_precision_score(y[1500:], p) for p in (plain, balanced)]
    assert precision[1] > precision[0] - 0.05


def test_a_noisy_target_does_not_spoil_a_clean_one():
    rng, X = draw(9, 1500)
    Y = np.c_[X[:, 2] + rng.normal(size=1500), hill(X) + 0.02 * rng.normal(size=1500)]
    both = RBFRegressor().fit(X[:500], Y[:500]).predict(X[500:])[:, 1]
    alone = RBFRegressor().fit(X[:500], Y[:500, 1]).predict(X[500:])
    assert rmse(both, hill(X[500:])) < 1.5 * rmse(alone, hill(X[500:]))


def test_each_target_uses_the_rows_that_measured_it():
    rng, X = draw(10, 4000)
    truth = np.c_[hill(X), 100 * X[:, 2] ** 2]
    Y = truth + [0.05, 5] * rng.normal(size=(4000, 2))
    gappy = Y[:900].copy()
    gappy[:600, 0] = gappy[600:, 1] = np.nan
    model = RBFRegressor(40).fit(X[:900], gappy)
    assert model.n_units_ <= 40
    assert np.all(np.sqrt(np.mean((model.predict(X) - truth) ** 2, axis=0)) < [0.03, 2])
    assert model.validation_error_ == pytest.approx(rmse(model.predict(X), Y), rel=0.15)
    bounds = model.predict_interval(X)
    inside = np.mean((bounds[..., 0] <= Y) & (bounds[..., 1] >= Y), axis=0)
    np.testing.assert_allclose(inside, 0.9, atol=0.05)
    assert rmse(model.partial_fit(X[900:], Y[900:]).predict(X), truth) < 1
    with pytest.raises(ValueError, match=r"row 0.*missing"):
        RBFRegressor(centers="kmeans").fit(X[:900], gappy)
    with pytest.raises(ValueError, match="missing in every row"):
        RBFRegressor().fit(X[:600], gappy[:600])


def test_unused_categories_of_a_target_are_no_classes():
    X = draw(11, 60)[1]
    y = pd.Series(pd.Categorical(np.where(X[:, 0] > 0.5, "a", "b"), ["a", "b", "never"]))
    assert list(RBFClassifier().fit(X, y).classes_) == ["a", "b"]
