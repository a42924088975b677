import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.interpolate
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import RBFInterpolator as Reference

import rbfnet
from rbfnet import RBFInterpolator
from support import UTM, hill, rmse, square, survey

pytestmark = pytest.mark.filterwarnings("error")


def test_scipys_own_tests(tmp_path):
    file = Path(scipy.interpolate.__file__).parent / "tests/test_rbfinterp.py"
    options = ["-q", "-p", "scipy_swap", "-p", "no:cacheprovider", "-k", "not test_chunking"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    command = [sys.executable, "-m", "pytest", "-c", os.devnull, file, *options]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, text=True, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stdout[-3000:]
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 170


@pytest.mark.parametrize("neighbors", [None, 25])
@pytest.mark.parametrize("degree", [None, -1, 3])
@pytest.mark.parametrize(
    "kernel",
    [
        "linear",
        "thin_plate_spline",
        "cubic",
        "quintic",
        "multiquadric",
        "inverse_multiquadric",
        "inverse_quadratic",
        "gaussian",
    ],
)
def test_equals_scipy(kernel, degree, neighbors):
    X, y, queries = square(0, rows=60)
    arguments = (
        3 * X,
        np.c_[y, 1j * y**2],
        neighbors,
        np.linspace(0.01, 0.1, 60),
        kernel,
        1.7,
        degree,
    )
    ours, theirs = RBFInterpolator(*arguments), Reference(*arguments)
    assert_allclose(ours(3 * queries), theirs(3 * queries), atol=1e-7)
    for name in (
        "y",
        "d",
        "d_shape",
        "d_dtype",
        "neighbors",
        "smoothing",
        "kernel",
        "epsilon",
        "powers",
    ):
        assert_array_equal(getattr(ours, name), getattr(theirs, name))


@pytest.mark.parametrize(
    ("kernel", "dimensions", "smoothing"),
    [
        ("thin_plate_spline", 2, 0),
        ("thin_plate_spline", 2, 0.01),
        ("cubic", 2, 0),
        ("linear", 1, 0),
        ("linear", 3, 0),
        ("thin_plate_spline", 3, 0),
    ],
)
def test_the_fast_path_equals_scipy_on_any_threads(kernel, dimensions, smoothing):
    rng = np.random.RandomState(1)
    X = rng.rand(2600, dimensions) ** 2
    y, queries = np.sin(4 * X).sum(axis=1), rng.rand(3000, dimensions)
    one, three = (RBFInterpolator(X, y, None, smoothing, kernel, n_jobs=jobs) for jobs in (1, 3))
    assert one.residual_ < 1e-6
    assert_array_equal(one(queries), three(queries))
    assert_allclose(one(queries), Reference(X, y, None, smoothing, kernel)(queries), atol=2e-5)


def test_noise_on_survey_lines_in_map_coordinates_is_reproduced():
    rng = np.random.RandomState(2)
    along, line = np.divmod(np.arange(30_000), 20)
    X = np.c_[along + 0.5 * rng.rand(30_000), 100 * line] + UTM
    y = rng.randn(len(X))
    assert_allclose(RBFInterpolator(X, y)(X), y, atol=2e-6 * np.ptp(y))


def test_sites_that_nearly_coincide_and_agree_do_not_stop_the_iteration():
    X = square(2, rows=20_000)[0]
    X[:50] = X[50:100] + 1e-11
    assert_allclose(RBFInterpolator(X, hill(X))(X), hill(X), atol=5e-6)


def test_repeats():
    X, y, queries = square(1)
    twice = np.r_[X, X[:10]]
    assert_allclose(
        RBFInterpolator(twice, np.r_[y, y[:10]])(queries), Reference(X, y)(queries), atol=1e-9
    )
    conflicting = np.r_[y, y[:10] + 0.1]
    with pytest.raises(LinAlgError, match=r"rows 0 and 200.*smoothing"):
        RBFInterpolator(twice, conflicting)
    means = Reference(X, y + 0.05 * (np.arange(200) < 10))
    assert_allclose(
        RBFInterpolator(twice, conflicting, smoothing=1e-9)(queries), means(queries), atol=1e-6
    )
    uneven = np.linspace(0.01, 1, 210)
    assert_array_equal(
        RBFInterpolator(twice, conflicting, smoothing=uneven.tolist()).smoothing, uneven
    )
    assert_allclose(
        *(kind(twice, conflicting, None, uneven)(queries) for kind in (RBFInterpolator, Reference))
    )


def test_near_repeats_and_flat_kernels_fail_and_smoothing_mends_them():
    X, y, queries = square(3)
    for arguments, options, cause in [
        ((np.r_[X, X[:10] + 1e-9], np.r_[y, y[:10] + 0.01]), {}, r"rows \d and 20\d"),
        (
            (X, y + 0.01 * np.random.RandomState(0).randn(200)),
            {"kernel": "gaussian", "epsilon": 1},
            "epsilon is too small",
        ),
    ]:
        with pytest.raises(LinAlgError, match=cause):
            RBFInterpolator(*arguments, **options)
        assert_allclose(
            RBFInterpolator(*arguments, smoothing="auto", **options)(queries),
            hill(queries),
            atol=0.02,
        )


def test_bad_sites_and_values():
    X, y, _ = square(4)
    tilt = np.linalg.qr(np.random.RandomState(0).randn(3, 3))[0][:2]
    at_17 = np.arange(200) == 17
    for sites, values, error, message in [
        (X @ tilt + 5, y, LinAlgError, "in a plane"),
        (X[:, :1] * [3, 7] + UTM, y, LinAlgError, "on a line"),
        (np.random.RandomState(0).rand(6, 10), y[:6], ValueError, "At least 11"),
        (X, np.where(at_17, np.nan, y), ValueError, "row 17"),
        (X, np.ma.array(y, mask=at_17), ValueError, "row 17"),
        (np.random.RandomState(0).rand(500_000, 4), np.ones(500_000), ValueError, "GB.*neighbors"),
    ]:
        with pytest.raises(error, match=message):
            RBFInterpolator(sites, values)


def test_a_neighbourhood_on_one_line_widens():
    X = np.stack(np.meshgrid(np.linspace(0, 1, 200), np.linspace(0, 1, 6)), axis=-1).reshape(-1, 2)
    queries = square(5)[2]
    assert_allclose(RBFInterpolator(X, hill(X), 20)(queries), hill(queries), atol=0.02)


def test_automatic_choices_ignore_the_units():
    X, y, queries = square(15)
    y += 0.1 * np.random.RandomState(0).randn(200)
    for options in ({}, {"kernel": "matern5_2", "epsilon": "auto"}):
        near, far = (
            RBFInterpolator(X * unit, y, smoothing="auto", **options)(queries * unit)
            for unit in (1, 1000)
        )
        assert_allclose(near, far, atol=1e-8)
        assert rmse(near, hill(queries)) < 0.04


def test_a_noisy_survey():
    X, y, terrain = survey()
    grid = (
        np.stack(np.meshgrid(np.linspace(0, 2000, 70), np.linspace(0, 1000, 40)), axis=-1).reshape(
            -1, 2
        )
        + UTM
    )
    surface = RBFInterpolator(X, y, smoothing="auto")
    assert rmse(surface(grid), terrain(grid)) < 0.16
    assert surface.covered(grid).all()
    assert not surface.covered([UTM - 300]).any()


@pytest.mark.parametrize("neighbors", [None, 30])
def test_gradient_and_leave_one_out(neighbors):
    X, y, _ = square(22, rows=60)
    values = np.c_[y, 1j * X[:, 0] ** 2]
    surface = RBFInterpolator(X, values, neighbors, 0.01)
    differences = np.stack(
        [(surface(X + step) - surface(X - step)) / 2e-6 for step in 1e-6 * np.eye(2)], axis=-1
    )
    assert_allclose(surface.gradient(X), differences, atol=1e-6)
    refits = [
        Reference(np.delete(X, i, 0), np.delete(values, i, 0), neighbors, 0.01)(X[i : i + 1])[0]
        for i in range(60)
    ]
    assert_allclose(surface.leave_one_out(), refits, atol=1e-10)


@pytest.mark.parametrize(("rows", "neighbors"), [(300, None), (2500, None), (2500, 20)])
def test_new_values_and_saving(rows, neighbors, tmp_path):
    X, y, queries = square(24, rows=rows)
    other = RBFInterpolator(X, y, neighbors).with_values(np.c_[y**2, X][:, :, None])
    assert_array_equal(
        other(queries), RBFInterpolator(X, np.c_[y**2, X][:, :, None], neighbors)(queries)
    )
    other.save(tmp_path / "m.rbf")
    for again in (rbfnet.load(tmp_path / "m.rbf"), pickle.loads(pickle.dumps(other))):
        assert_array_equal(again(queries), other(queries))
    assert_allclose(again.with_values(y)(X), y, atol=1e-5)


def test_covered_is_by_distance():
    X, y, _ = square(27, rows=120)
    surface = RBFInterpolator(X, y)
    assert surface.covered(np.random.RandomState(1).rand(2000, 2)).mean() >= 0.95
    assert not surface.covered([[20, 0.5], [-20, 0.5]]).any()


def test_the_released_format_still_opens():
    folder = Path(__file__).parents[1] / "fixtures/interpolants"
    for path in [*folder.glob("*.rbf")] or [folder / "absent"]:
        saved = rbfnet.load(path)
        assert_allclose(saved(saved.y), saved.d[:, 0], atol=1e-9)
