"""The interpolator's automatic choices, its bad points and its standard error."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import RBFInterpolator as Reference
from scipy.spatial.distance import cdist

from rbfnet import RBFInterpolator
from support import hill, rmse, square

pytestmark = pytest.mark.filterwarnings("error")
AUTO = {"smoothing": "auto", "kernel": "auto", "anisotropy": "auto"}


def noisy(seed, rows, noise):
    X, y, queries = square(seed, rows)
    return X, y + noise * np.random.default_rng(seed).normal(size=rows), queries


def within(surface, queries, truth):
    return np.mean(np.abs(surface(queries) - truth) < 2 * surface.std(queries))


def test_it_recovers_a_rough_anisotropic_field():
    rng = np.random.default_rng(0)
    P, turn = rng.random((1800, 2)), np.array([[0.8, 0.6], [-0.6, 0.8]])
    covariance = np.exp(-cdist(*[P @ turn.T * [2, 10]] * 2))
    y = np.linalg.cholesky(covariance) @ rng.normal(size=len(P))
    best = covariance[800:, :800] @ np.linalg.solve(covariance[:800, :800], y[:800])
    surface = RBFInterpolator(P[:800], y[:800], **AUTO)
    _, lengths, axes = np.linalg.svd(surface.anisotropy_)
    assert surface.kernel_ in ("linear", "matern1_2")
    assert 3.5 < lengths[0] / lengths[1] < 7
    assert abs(axes[1] @ turn[0]) > 0.99
    assert rmse(surface(P[800:]), y[800:]) < 1.03 * rmse(best, y[800:])
    assert surface.validation_error_ == pytest.approx(rmse(best, y[800:]), rel=0.15)
    assert 0.92 < within(surface, P[800:], y[800:]) < 0.98
    assert len(surface.outliers_) == 0


def test_metres_beside_degrees_and_points_down_holes():
    def layers(P):
        return np.sin(P[:, 2] / 6 + 20 * (P[:, 0] - 10) + np.sin(50 * P[:, 1]))

    rng = np.random.default_rng(1)
    holes = [[*hole, z] for hole in rng.uniform(10, 10.05, (30, 2)) for z in range(0, 60, 2)]
    P, queries = np.array(holes), rng.uniform([10.01, 10.01, 5], [10.04, 10.04, 55], (500, 3))
    y = layers(P) + 0.02 * rng.normal(size=len(P))
    for lonlat in False, True:
        surface = RBFInterpolator(P, y, lonlat=lonlat, **AUTO)
        assert rmse(surface(queries), layers(queries)) < 0.03
        assert surface.covered(queries).mean() > 0.9


def test_a_given_anisotropy_is_a_change_of_coordinates():
    X, y, queries = square(2)
    for given, matrix in [([1, 4], np.diag([1, 4])), [np.array([[1, 2], [0, 3.0]])] * 2]:
        surface, plain = RBFInterpolator(X, y, anisotropy=given), RBFInterpolator(X @ matrix.T, y)
        assert_array_equal(surface.anisotropy_, matrix)
        assert_allclose(surface(queries), Reference(X @ matrix.T, y)(queries @ matrix.T), atol=1e-9)
        assert_allclose(
            surface.gradient(queries), plain.gradient(queries @ matrix.T) @ matrix, atol=1e-8
        )
    for bad in [1, 0], [1, 2, 3], [[1, 2], [2, 4]], [1, np.nan]:
        with pytest.raises(ValueError, match="anisotropy"):
            RBFInterpolator(X, y, anisotropy=bad)


@pytest.mark.parametrize(("rows", "size"), [([7], 0.5), ([7], -1e6), (range(0, 600, 20), 2)])
def test_spikes_are_set_aside(rows, size):
    X, y, queries = noisy(3, 600, 0.02)
    y[rows] += size
    surface = RBFInterpolator(X, y, smoothing="auto")
    assert list(surface.outliers_) == list(rows)
    assert rmse(surface(queries), hill(queries)) < 0.01
    assert_allclose(surface.leave_one_out()[rows], hill(X[rows]), atol=0.05)


def test_a_patch_of_markers_is_set_aside():
    X, y, queries = noisy(4, 600, 0.02)
    dropout = X[:, 0] > 0.92
    surface = RBFInterpolator(X, np.where(dropout, -9999, 2000 * y), **AUTO)
    assert_array_equal(surface.outliers_, np.flatnonzero(dropout))
    assert rmse(surface(queries) / 2000, hill(queries)) < 0.01


@pytest.mark.parametrize("noise", [0, 0.01])
def test_peaks_and_cliffs_stay(noise):
    X, y, _ = noisy(5, 1500, noise)
    peak = 5 * np.exp(-np.square((X - X[9]) / 0.03).sum(axis=1))
    for feature in peak, 3.0 * (X[:, 0] > 0.5), 3.0 * (np.abs(X - 0.5).max(axis=1) < 0.06):
        surface = RBFInterpolator(X, y + feature, **AUTO)
        assert len(surface.outliers_) == 0
    assert RBFInterpolator(X, y + peak, **AUTO)(X[9:10])[0] > y[9] + 4.7


def test_each_column_has_its_own_choices_and_gaps():
    X, y, queries = noisy(6, 300, 0.3)
    values = np.c_[y, hill(X)]
    values[:5, 1], values[8, 1] = np.nan, 50
    with pytest.warns(UserWarning, match="5 empty values"):
        both = RBFInterpolator(X, values, **AUTO)
    assert_array_equal(both(queries)[:, 0], RBFInterpolator(X, y, **AUTO)(queries))
    assert rmse(both(queries)[:, 1], hill(queries)) < 1e-3
    assert (len(both.kernel_), both.anisotropy_.shape, list(both.outliers_)) == (2, (2, 2, 2), [8])
    again = pickle.loads(pickle.dumps(both))
    for method in "__call__", "std", "gradient":
        assert_array_equal(getattr(again, method)(queries), getattr(both, method)(queries))
    assert_array_equal(again.with_values(y)(queries), both(queries)[:, 0])


def test_errors_weigh_the_sites():
    X, y, queries = square(7, 600)
    errors = np.where(np.arange(600) % 3 == 0, 0.01, 0.3)
    y += errors * np.random.default_rng(7).normal(size=600)
    weighed = RBFInterpolator(X, y, smoothing="auto", errors=1000 * errors)
    assert rmse(weighed(queries), hill(queries)) < 0.008
    assert_allclose(weighed.smoothing, weighed.smoothing_ * (errors / 0.3) ** 2)
    assert_allclose(weighed(queries), Reference(X, y, None, weighed.smoothing)(queries), atol=1e-8)
    with pytest.raises(ValueError, match="row 3"):
        RBFInterpolator(X, y, errors=np.where(np.arange(600) == 3, -1, 1))


@pytest.mark.parametrize(("rows", "noise"), [(300, 0.05), (20_000, 0.3)])
def test_the_standard_error_of_a_noisy_survey(rows, noise):
    def field(P):
        return np.sin(14 * P[:, 0] + 4 * P[:, 1] ** 2) * np.cos(11 * P[:, 1])

    rng = np.random.default_rng(8)
    X, queries = rng.random((rows, 2)), rng.random((2000, 2))
    surface = RBFInterpolator(X, field(X) + noise * rng.normal(size=rows), **AUTO)
    assert 0.88 < within(surface, queries, field(queries)) < 0.998
    assert surface.std([[1.5, 1.5]])[0] > 4 * np.median(surface.std(queries))


def test_the_standard_error_is_zero_at_exact_sites_and_larger_on_rough_ground():
    X, y, queries = noisy(9, 2000, 1)
    surface = RBFInterpolator(X, y * np.where(X[:, 0] < 0.5, 0.05, 1), kernel="linear")
    errors = surface.std(queries)
    assert surface.std(X).max() < 1e-4
    assert errors[queries[:, 0] > 0.6].mean() > 2.5 * errors[queries[:, 0] < 0.4].mean()


def on_globe(P):
    lon, lat = np.radians(P[:, :2]).T
    return np.sin(3 * np.cos(lon) * np.cos(lat)) + 9 * np.sin(lon) * np.cos(lat) * np.sin(lat)


@pytest.mark.parametrize(
    ("low", "high"), [([170, -20], [190, -10]), ([-180, 80], [180, 90]), ([0, -90], [360, 90])]
)
def test_the_globe_has_no_seam(low, high):
    P, queries = np.split(np.random.default_rng(10).uniform(low, high, (1300, 2)), [1200])
    P[:, 0] = (P[:, 0] + 180) % 360 - 180
    surface = RBFInterpolator(P, on_globe(P), lonlat=True)
    assert rmse(surface(queries), on_globe(queries)) < 0.01 * on_globe(P).std()
    assert_allclose(surface(queries + np.array([360, 0])), surface(queries), atol=1e-9)
    steps = 1e-4 * np.eye(2)
    differences = [(surface(queries + step) - surface(queries - step)) / 2e-4 for step in steps]
    assert_allclose(surface.gradient(queries), np.transpose(differences), atol=1e-5)
    with pytest.raises(ValueError, match="91 is not a latitude"):
        surface([[0, 91]])


def test_repeated_rows_at_the_poles_and_the_date_line():
    P = np.stack(np.meshgrid(np.arange(-180, 181, 15), np.arange(-90, 91, 15)), -1).reshape(-1, 2)
    y = on_globe(P).round(9)
    assert_allclose(RBFInterpolator(P, y, lonlat=True)(P), y, atol=1e-8)


@pytest.mark.parametrize("lines", [2, 10])
def test_many_sites_on_few_lines_solve(lines):
    rng = np.random.default_rng(11)
    X = np.c_[rng.random(17_000), rng.integers(lines, size=17_000) / (lines - 1)]
    assert_allclose(RBFInterpolator(X, hill(X), smoothing=1e-6)(X), hill(X), atol=1e-4)


def test_neighbors_on_jittered_lines_give_nothing_wild():
    rng = np.random.default_rng(12)
    X = np.c_[
        rng.random(20_000), rng.integers(11, size=20_000) / 10 + 1e-5 * rng.normal(size=20_000)
    ]
    queries, y = rng.random((1000, 2)), hill(X) + 0.01 * rng.normal(size=len(X))
    surface = RBFInterpolator(X, y, neighbors=30, smoothing="auto")
    assert np.abs(surface(queries) - hill(queries)).max() < 0.15


@pytest.mark.parametrize("rows", [1, 2, 3, 5, 8, 30])
def test_few_sites_a_line_and_a_constant(rows):
    X, y, _ = square(13, rows)
    for sites, values in (X, y), (X[:, :1] * [1, 2], X[:, 0]), (X, np.full(rows, 7.0)):
        assert_allclose(RBFInterpolator(sites, values, **AUTO)(sites), values, atol=0.3)


def test_the_choice_ignores_threads_and_the_order_of_rows():
    X, y, queries = noisy(14, 500, 0.05)
    one = RBFInterpolator(X, y, n_jobs=1, **AUTO)
    other = RBFInterpolator(X[::-1], y[::-1], n_jobs=3, **AUTO)
    assert_array_equal(one(queries), other(queries))
    assert_array_equal(one.std(queries), other.std(queries))
