"""Interpolation on hard layouts, with smooth kernels, and with many values."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from scipy.interpolate import RBFInterpolator as SciPy

from rbfnet import RBFInterpolator
from support import ROOT, hill, square

LAYOUTS = runpy.run_path(ROOT / "bench/layouts.py")["LAYOUTS"]


def assert_fits(surface, X, y):
    some = np.random.default_rng(0).permutation(len(X))[:1000]
    assert (np.abs(surface(X[some]) - y[some]) <= 1e-6 * np.ptp(y, axis=0)).all()


@pytest.mark.parametrize("layout", ["clusters", "boreholes", "surface", "wing"])
def test_layouts_in_space_with_outputs_of_unlike_sizes(layout):
    X, y, _ = LAYOUTS[layout](4500, 3, np.random.default_rng(0))
    values = np.c_[y, 1e-9 * y**2, 0 * y]
    assert_fits(RBFInterpolator(X, values, kernel="cubic"), X, values)


@pytest.mark.parametrize(
    ("layout", "dimensions", "kernel"),
    [("wing", 3, "linear"), ("surface", 3, "thin_plate_spline"), ("tracks", 2, "quintic")],
)
def test_the_iteration_alone(layout, dimensions, kernel):
    """Past 24,000 sites no dense solve can stand in for it."""
    X, y, _ = LAYOUTS[layout](25_000, dimensions, np.random.default_rng(0))
    surface = RBFInterpolator(X, y, kernel=kernel)
    assert_fits(surface, X, y)
    for method, share in ((surface, 1e-6), (surface.gradient, 1e-4)):
        direct = method(X[::83] + 1e-3)
        np.testing.assert_allclose(method(X + 1e-3)[::83], direct, atol=share * np.ptp(direct))


def test_a_dense_solve_past_the_reach_of_cholesky_still_fits():
    X, y, _ = LAYOUTS["wing"](1500, 3, np.random.default_rng(0))
    assert_fits(RBFInterpolator(X, y, kernel="quintic"), X, y)


@pytest.mark.parametrize("kernel", ["thin_plate_spline", "quintic"])
def test_hundreds_of_values_at_each_site(kernel):
    X, _, queries = square(0, rows=300)
    values = np.random.default_rng(0).normal(size=(300, 600))
    ours, theirs = (
        kind(X, values, smoothing=1e-6, kernel=kernel) for kind in (RBFInterpolator, SciPy)
    )
    np.testing.assert_allclose(ours(queries), theirs(queries), atol=1e-6)
    with pytest.raises(LinAlgError, match="rows 0 and 300"):
        RBFInterpolator(np.r_[X, X[:1] + 1e-11], np.r_[values, 1 + values[:1]], kernel=kernel)


def test_fitted_interpolators_do_not_each_keep_a_square_matrix():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    X, y, queries = square(0, rows=1500)
    kept = [RBFInterpolator(X, y) for _ in range(2)]
    before = resident()
    kept += [RBFInterpolator(X, y) for _ in range(8)]
    assert resident() - before < 3 * 8 * 1500**2
    np.testing.assert_array_equal(kept[0].with_values(y)(queries), kept[-1](queries))


def test_a_refusal_names_only_guilty_sites_and_only_new_advice():
    X, y, _ = square(1, rows=400)
    X[1] = X[0] + 1e-10
    X[7] = X[5] + 1e-7
    noise = np.random.default_rng(0).normal(size=400)
    noise[[1, 7]] = noise[[0, 5]]
    with pytest.raises(LinAlgError, match="rows 5 and 7"):
        RBFInterpolator(X, hill(X) + (np.arange(400) == 7), kernel="cubic")
    with pytest.raises(LinAlgError, match="too flat") as refusal:
        RBFInterpolator(X, noise, kernel="gaussian", epsilon=1)
    assert "rows" not in str(refusal.value)
    with pytest.raises(LinAlgError, match="on a line") as refusal:
        RBFInterpolator(X[:, [0, 0]], y, kernel="linear", degree=1)
    assert "kernel=" not in str(refusal.value)


def test_rows_keep_their_numbers_when_empty_values_are_left_out(command):
    Path("p.csv").write_text("x,y,v\n0,0,\n1,0,1\n0,1,2\n1,1,3\n2,2,4\n1,1,5\n")
    refusal = command("interpolate p.csv --value v --cell 1 --smoothing 0", 1)
    assert "rows 3 and 5" in refusal.stderr


def test_small_designs_far_from_the_origin_are_not_taken_for_rounding():
    X = np.indices((3, 3, 2)).reshape(3, -1).T
    for sites in (X + 5e6, X / 2 + 5e6, X * [10.01, 10.01, 0.01], np.float32(X * 1e-9)):
        assert_fits(RBFInterpolator(sites, X[:, 0] ** 2), sites, X[:, 0] ** 2)


@pytest.mark.parametrize(
    "rounded",
    [np.float32, lambda X: X.round(3), lambda X: (X + 5e5).round(2), lambda X: np.float32(X + 4e3)],
)
def test_a_plane_but_for_rounding_is_a_plane(rounded):
    X, y, _ = square(2)
    tilt = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0]
    with pytest.raises(LinAlgError, match="in a plane"):
        RBFInterpolator(rounded(100 * X @ tilt[:2]), y)
    slab = rounded(np.c_[100 * X, np.arange(200) % 2] @ tilt)
    assert_fits(RBFInterpolator(slab, y), slab, y)
    chosen = RBFInterpolator(rounded(100 * X @ tilt[:2]), y, kernel="auto", smoothing="auto")
    assert np.abs(chosen(chosen.y + 0.1 * tilt[2]) - y).max() < 0.05


@pytest.mark.parametrize("column", [0, 137, 299])
def test_one_column_that_cannot_be_fitted_is_found_among_many(column):
    rng = np.random.default_rng(0)
    X = rng.random((400, 2))
    values = np.sin(X @ rng.normal(size=(2, 300)))
    assert_fits(RBFInterpolator(X, values, kernel="gaussian", epsilon=1), X, values)
    values[:, column] = 1e-6 * rng.normal(size=400)  # Rough, though far smaller than the rest.
    with pytest.raises(LinAlgError):
        RBFInterpolator(X, values, kernel="gaussian", epsilon=1)
