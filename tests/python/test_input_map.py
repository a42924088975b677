"""Wild cells, heavy tails, many levels and cycles."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rbfnet
from rbfnet import RBFRegressor
from runtimes import run_c, run_onnx
from support import hill, rmse


def noisy(seed, rows, inputs=2):
    rng = np.random.default_rng(seed)
    X = rng.random((rows, inputs))
    return X, hill(X) + 0.05 * rng.normal(size=rows)


@pytest.mark.parametrize(("cells", "value"), [(1, -9999), (2, 1e30), (60, -9999)])
def test_wild_cells_do_no_harm_in_training(cells, value):
    (X, y), Q = noisy(0, 600), noisy(1, 1000)[0]
    X[:cells, 0] = value
    assert rmse(RBFRegressor().fit(X, y).predict(Q), hill(Q)) < 0.05


def test_a_wild_cell_at_prediction_gets_a_sane_answer_and_is_not_covered():
    X = np.random.default_rng(2).random((300, 3))
    model = RBFRegressor().fit(X, X.sum(axis=1))
    Q = np.array([[1.3, 0.5, 0.5], [1e300, 0.5, 0.5]])
    assert_allclose(model.predict(Q), [2.3, 3], atol=0.05)
    assert not model.covered(Q)[1]
    assert_allclose(model.gradient(Q)[:, 0], [1, 0], atol=0.01)


def test_far_settings_of_an_experiment_are_not_wild():
    rng = np.random.default_rng(3)
    X = np.c_[rng.choice([-50, -2.4, -2.3, -2.2, 0], 300), rng.random(300)]
    model = RBFRegressor().fit(X, X @ [0.1, 1])
    assert model.covered(X).mean() > 0.97
    assert_allclose(model.predict([[-25, 0.5]]), -2, atol=0.05)


@pytest.mark.parametrize("options", [{}, {"centers": "kmeans", "warp": True}])
def test_heavy_tails_are_read_by_their_ranks(options):
    rng = np.random.default_rng(4)
    Z = rng.normal(size=(3000, 2))
    truth = Z[:, 0] + np.sin(2 * Z[:, 1])
    y = truth + 0.1 * rng.normal(size=3000)
    model = RBFRegressor(**options).fit(np.exp(3 * Z[:1500]), y[:1500])
    assert rmse(model.predict(np.exp(3 * Z[1500:])), truth[1500:]) < (0.2 if options else 0.15)


def test_a_straight_effect_of_a_heavy_tail_stays_straight():
    X = np.random.default_rng(5).lognormal(size=(500, 2))
    model = RBFRegressor().fit(X, X @ [3, -1])
    assert [len(knots) for knots, _ in model.warps_.values()] == [2, 2]
    assert rmse(model.predict(1.1 * X), 1.1 * X @ [3, -1]) < 1e-3


@pytest.mark.parametrize(
    "options",
    [{"normalize": True}, {"consequent": "constant"}, {"centers": "ols"}, {"warp": False}],
)
def test_textbook_networks_stay_on_straight_axes(options):
    X, y = noisy(6, 200)
    model = RBFRegressor(**options).fit(np.exp(9 * X), y)
    assert (model.warps_, model.n_spikes_) == ({}, 0)


def test_every_level_counts_and_an_unseen_one_gets_the_mean():
    rng = np.random.default_rng(7)
    effects, shop = rng.normal(size=300), rng.integers(300, size=3000)
    X = pd.DataFrame({"shop": [f"S{n}" for n in shop], "x": rng.normal(size=3000)})
    truth = X.x + effects[shop]
    model = RBFRegressor().fit(X[:1800], truth[:1800] + 0.2 * rng.normal(size=1800))
    with pytest.warns(UserWarning, match="unseen"):
        predicted = model.predict(pd.concat([X[1800:], pd.DataFrame({"shop": ["new"], "x": [1]})]))
    assert rmse(predicted[:-1], truth[1800:]) < 0.25
    assert predicted[-1] == pytest.approx(1 + effects.mean(), abs=0.2)


@pytest.mark.parametrize("options", [{}, {"centers": "kmeans", "n_units": 20}])
def test_partial_fit_learns_a_declared_level_that_comes_late(options):
    def batch(levels):
        line, x = rng.choice(levels, 300), rng.random(300)
        X = pd.DataFrame({"line": pd.Categorical(line, ["new", "old", "older"]), "x": x})
        return X, x + (line == "old") - 3 * (line == "new")

    rng = np.random.default_rng(8)
    model = RBFRegressor(**options).partial_fit(*batch(["old", "older"]))
    for _ in range(4):
        model.partial_fit(*batch(["old", "older", "new"]))
    assert "line=new" in model.encoded_names_
    X, y = batch(["new"])
    assert rmse(model.predict(X), y) < 0.2


@pytest.mark.parametrize("options", [{}, {"centers": "kmeans"}])
@pytest.mark.parametrize("name", ["Angle", 1])
def test_a_periodic_column_is_exactly_periodic(options, name):
    rng = np.random.default_rng(9)
    X = pd.DataFrame({"x": rng.random(400), "angle": rng.integers(0, 330 * 4, 400) / 4})
    y = X.x * np.cos(np.radians(X.angle))
    model = RBFRegressor(periodic={name: 360}, **options).fit(X, y)
    for turns in (-2, 1, 1000):
        assert_array_equal(model.predict(X.assign(angle=X.angle + 360 * turns)), model.predict(X))
    assert rmse(model.predict(X.assign(angle=350.0)), X.x * np.cos(np.radians(350))) < 0.02
    assert model.covered(X.assign(angle=X.angle + 720)).mean() > 0.95


@pytest.mark.parametrize(
    ("periodic", "cause"),
    [
        ({"z": 1}, "the inputs are"),
        ({"species": 1}, "categories"),
        ({"body_mass_g": 0}, "positive"),
    ],
)
def test_a_bad_period_is_named(penguins, periodic, cause):
    with pytest.raises(ValueError, match=cause):
        RBFRegressor(periodic=periodic).fit(penguins, np.arange(len(penguins)))


@pytest.mark.parametrize("pays", [True, False])
def test_the_hour_and_weekday_of_a_timestamp_are_used_if_they_pay(pays):
    rng = np.random.default_rng(10)
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 24 * 200, 1600), unit="h")
    X = pd.DataFrame({"when": when, "x": rng.normal(size=1600)})
    truth = X.x + pays * np.asarray(2 * np.cos(np.pi * when.hour / 12) + (when.day_of_week == 6))
    model = RBFRegressor().fit(X[:800], truth[:800] + 0.2 * rng.normal(size=800))
    assert rmse(model.predict(X[800:]), truth[800:]) < 0.15
    assert (len(model.encoded_names_) > 2) == pays
    assert ("the hour of when" in str(model.rules())) == pays
    assert model.gradient(X).shape == X.shape


def test_an_oblique_wave_gets_a_mix_that_every_reader_follows(tmp_path):
    X = np.random.default_rng(11).uniform(-1, 1, (1500, 5)) * [1, 2, 1, 1, 1] + 3
    direction = np.array([1.6, -0.8, 1.6, 1.6, 0])
    y = np.sin(X @ direction)
    RBFRegressor().fit(X[:1200], y[:1200]).save(tmp_path / "m.rbf")
    model, Q = rbfnet.load(tmp_path / "m.rbf"), X[1200:]
    predicted = model.predict(Q)
    assert rmse(predicted, y[1200:]) < 0.03
    assert "mix 1 is about" in str(model.rules())
    assert rmse(model.gradient(Q), np.cos(Q @ direction)[:, None] * direction) < 0.1
    assert model.feature_importances_[:4].min() > 0.15
    shares = model.explain(Q, by="input")
    assert np.abs(shares[:, 4]).max() < 0.05
    for other in (
        shares.sum(axis=1),
        model.rules().evaluate(Q)[:, 0],
        run_c(model, Q, tmp_path)[:, 0],
        run_onnx(model, Q, tmp_path)[:, 0],
    ):
        assert_allclose(other, predicted, atol=1e-6)
