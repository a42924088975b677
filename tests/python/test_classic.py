"""The classic recipes, recomputed in NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist

from problems import busy_corner
from rbfnet import RBFClassifier, RBFRegressor
from support import TEXTBOOK, gaussians, hill, rebuilt, rmse, square

MOODY_DARKEN = {"widths": "nearest", "normalize": True, **TEXTBOOK}


def moody_darken(centers, X, targets, queries):
    widths = np.sort(cdist(centers, centers))[:, 1:2]
    weights = np.linalg.pinv(gaussians(X, centers, widths, True)) @ targets
    return gaussians(queries, centers, widths, True) @ weights


@pytest.mark.parametrize("centers", ["sample", "kmeans", "lbg", "lbg_u"])
def test_moody_and_darken(centers):
    X, y, queries = square(0)
    model = RBFRegressor(20, centers=centers, **MOODY_DARKEN).fit(X, y)
    assert_allclose(model.predict(queries), moody_darken(model.centers_, X, y, queries), atol=1e-10)

    X, labels, queries, _ = busy_corner()
    model = RBFClassifier(20, centers=centers, **MOODY_DARKEN).fit(X, labels)
    outputs = moody_darken(model.centers_, X, np.eye(2)[labels], queries)
    assert_array_equal(model.predict(queries), outputs.argmax(axis=1))
    assert_allclose(model.decision_function(queries), outputs[:, 1] - outputs[:, 0], atol=1e-10)
    clipped = outputs.clip(0)
    assert_allclose(model.predict_proba(queries), clipped / clipped.sum(1)[:, None], atol=1e-10)


@pytest.mark.parametrize("widths", ["auto", "nearest", "shared", 0.2])
def test_a_centre_on_every_row_interpolates(widths):
    X, y, _ = square(1)
    y += 0.1 * np.random.RandomState(1).randn(len(y))
    assert_allclose(
        RBFRegressor(centers="all", widths=widths, alpha=0).fit(X, y).predict(X), y, atol=1e-6
    )


def test_a_ridge_equals_the_closed_form():
    X, y, queries = square(2)
    weights = np.random.RandomState(2).uniform(0.5, 3, len(y))
    model = RBFRegressor(centers="all", widths=0.3, **TEXTBOOK | {"alpha": 0.01}).fit(X, y, weights)
    h = gaussians(X, X, 0.3)
    solved = np.linalg.solve(h.T * weights @ h + 0.01 * np.eye(len(X)), h.T * weights @ y)
    assert_allclose(model.predict(queries), gaussians(queries, X, 0.3) @ solved, atol=1e-9)


def test_more_units_than_rows_gives_the_least_norm():
    X, y, queries = square(3, rows=12)
    model = RBFRegressor(centers=queries[:30], widths=0.2, **TEXTBOOK).fit(X, y)
    assert_allclose(
        model.weights_[:, 0], np.linalg.pinv(gaussians(X, queries[:30], 0.2)) @ y, atol=1e-8
    )


@pytest.mark.parametrize(
    "basis",
    [
        "linear",
        "cubic",
        "quintic",
        "thin_plate_spline",
        "multiquadric",
        "inverse_multiquadric",
        "inverse_quadratic",
    ],
)
@pytest.mark.filterwarnings("ignore:`degree`")
def test_bases_are_scipys(basis):
    X, y, queries = square(4, rows=15)
    ours = RBFRegressor(centers="all", widths=0.25, basis=basis, **TEXTBOOK).fit(X, y)
    theirs = RBFInterpolator(X, y, kernel=basis, epsilon=4, degree=-1)
    assert_allclose(ours.predict(queries), theirs(queries), atol=1e-7)


def test_gradient_descent_reaches_the_pseudo_inverse():
    X, y, _ = square(5)
    fits = [
        RBFRegressor(15, centers="kmeans", solver=s, **MOODY_DARKEN).fit(X, y)
        for s in ("direct", "gradient")
    ]
    assert rmse(fits[1].predict(X), y) == pytest.approx(rmse(fits[0].predict(X), y), rel=1e-9)


@pytest.mark.parametrize(
    "options",
    [{"centers": "kmeans", "consequent": "linear"}, {"centers": "gas"}, {}, {"n_units": 5}],
)
def test_attributes_rebuild_the_model_in_the_users_units(options):
    X, y, queries = square(6)
    X, queries = X * [10, 0.1] + 5, queries * [10, 0.1] + 5
    model = RBFRegressor(**options).fit(X, np.c_[100 * y + 7, y**2])
    assert_allclose(rebuilt(model, queries), model.predict(queries), atol=1e-5)


def test_given_arrays_are_in_the_users_units():
    X, y, queries = square(7)
    widths = np.array([[0.3, np.inf], [0.2, 0.5], [1, 0.4]])
    model = RBFRegressor(centers=queries[:3], widths=widths).fit(X, y)
    assert_allclose(model.activations(X), gaussians(X, queries[:3], widths), atol=1e-12)
    model.set_params(widths=[0.1, 0.2, 0.3]).fit(X, y)
    assert_allclose(model.widths_, [[0.1, 0.1], [0.2, 0.2], [0.3, 0.3]])


def test_repeated_rows_give_distinct_centres_and_positive_widths():
    sites = square(8, rows=7)[0]
    model = RBFRegressor(20, centers="kmeans", widths="nearest", alpha=0)
    model.fit(np.tile(sites, (30, 1)), np.tile(hill(sites), 30))
    assert model.n_units_ == 7
    assert model.widths_.min() > 0
    assert_allclose(model.predict(sites), hill(sites), atol=1e-8)


def test_silent_units_give_the_nearest_centres_weight():
    X = [[0.0], [1], [2]]
    model = RBFRegressor(centers=X, widths=0.1, normalize=True, **TEXTBOOK).fit(X, [10, 20, 30])
    assert_allclose(model.predict([[-50], [0.5], [7], [1e6]]), [10, 15, 30, 30], atol=1e-12, rtol=0)


def test_ols_stops_at_the_target_error():
    X, y, _ = square(9)
    newrb = {"centers": "ols", "widths": 0.25, "normalize": False, "alpha": 0, "scale": False}
    model = RBFRegressor(100, target_error=0.01, **newrb).fit(X, y)
    fewer = RBFRegressor(model.n_units_ - 1, **newrb).fit(X, y)
    assert rmse(model.predict(X), y) <= 0.01 < rmse(fewer.predict(X), y)
    assert model.history_[-1]["training_error"] == pytest.approx(rmse(model.predict(X), y))


def test_a_time_limit_lowers_the_units_and_says_so():
    X, y, queries = square(9, rows=3000)
    with pytest.warns(UserWarning, match="of the 2500 units"):
        model = RBFRegressor(2500, centers="sample", max_time=1e-3).fit(X, y)
    assert model.n_units_ < 200
    assert rmse(model.predict(queries), hill(queries)) < 0.01
