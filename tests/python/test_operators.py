"""Second derivatives of an interpolant, and sparse RBF-FD operators."""

import itertools

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from scipy import sparse
from scipy.interpolate import RBFInterpolator as SciPy
from scipy.sparse.linalg import spsolve
from scipy.stats import qmc

from rbfnet import RBFInterpolator, weight_matrix
from support import sphere

KERNELS = [
    *("linear", "thin_plate_spline", "cubic", "quintic", "multiquadric", "inverse_multiquadric"),
    *("inverse_quadratic", "gaussian", "matern1_2", "matern3_2", "matern5_2", "wendland"),
]


def wave(X):
    return np.sin(3 * X[:, 0]) * np.cos(2 * X[:, -1])


def differences(function, X, step):
    steps = step * np.eye(X.shape[1])
    return np.stack([function(X + h) - function(X - h) for h in steps], axis=-1) / (2 * step)


def assert_derivatives_match_differences(surface, X, step=1e-6):
    for function, derivative in ((surface, surface.gradient), (surface.gradient, surface.hessian)):
        expected = differences(function, X, step)
        np.testing.assert_allclose(
            derivative(X), expected, atol=2e-5 * np.abs(expected).max() + 1e-9
        )
    np.testing.assert_allclose(surface.laplacian(X), surface.hessian(X).trace(0, -1, -2))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("dimensions", "neighbors"), [(1, None), (3, None), (2, 20), (4, None)])
def test_derivatives_match_differences(kernel, dimensions, neighbors):
    sites = 2 * qmc.Halton(dimensions, seed=0).random(12 * dimensions)
    surface = RBFInterpolator(sites, wave(sites), neighbors, kernel=kernel, epsilon=3)
    assert_derivatives_match_differences(surface, np.random.default_rng(0).random((9, dimensions)))


@pytest.mark.parametrize("outputs", [2, 3, 40])
@pytest.mark.parametrize(
    ("extent", "options"),
    [
        (1, {}),
        (1, {"anisotropy": [[2, 1, 0], [0, 1, 0], [0.5, 0, 3]]}),
        (5, {"lonlat": True, "anisotropy": [1, 2, 100]}),
        (70, {"lonlat": True, "anisotropy": [1, 1, 100]}),
    ],
)
def test_derivatives_follow_the_coordinates_and_the_shape_of_the_values(outputs, extent, options):
    rng = np.random.default_rng(0)
    sites, X = extent * rng.random((2, 40, 3))
    values = rng.normal(size=(40, outputs, 1)) * (1 + 2j if outputs == 3 else 1)
    surface = RBFInterpolator(sites, values, kernel="cubic", **options)
    assert surface.hessian(X).shape == (40, outputs, 1, 3, 3)
    assert surface.hessian(X[:0]).shape == (0, outputs, 1, 3, 3)
    assert_derivatives_match_differences(surface, X, 1e-5 * extent)


def test_infinite_curvature_at_a_site_is_not_passed_off_as_a_number():
    sites = np.random.default_rng(0).random((30, 2))
    with pytest.warns(UserWarning, match="infinite at its sites"):
        found = RBFInterpolator(sites, wave(sites)).laplacian([sites[0], [0.5, 0.5]])
    assert np.isnan(found).tolist() == [True, False]
    cubic = RBFInterpolator(sites, wave(sites), kernel="cubic")
    np.testing.assert_allclose(cubic.hessian(sites), cubic.hessian(sites + 1e-9), atol=1e-4)


@pytest.mark.parametrize(("dimensions", "outputs"), [(1, 1), (2, 1), (2, 3)])
def test_fast_derivatives_match_direct_ones(dimensions, outputs):
    sites, X = qmc.Halton(dimensions, seed=0).random(12_000).reshape(2, 6000, -1)
    values = wave(sites)[:, None] ** np.arange(1, outputs + 1)
    surface = RBFInterpolator(sites, values, kernel="cubic")
    for method, share in ((surface.gradient, 1e-6), (surface.hessian, 1e-4)):
        direct = method(X[:200])
        np.testing.assert_allclose(method(X)[:200], direct, atol=share * np.abs(direct).max())


@pytest.mark.parametrize(("dimensions", "degree"), [(1, 6), (2, 4), (3, 2)])
def test_stencils_are_exact_on_polynomials(dimensions, degree):
    sites = 50 * qmc.Halton(dimensions, seed=0).random(300)
    points = np.r_[sites[:10], 50 * np.random.default_rng(0).random((10, dimensions))]
    powers = np.indices([degree + 1] * dimensions).reshape(dimensions, -1).T
    powers = powers[powers.sum(axis=1) <= degree]

    def monomials(X, orders):
        factors = np.ones(powers.shape)
        for n in range(max(orders)):
            factors *= np.where(n < np.array(orders), (powers - n) / 50, 1)
        return np.prod(factors * (X[:, None] / 50) ** np.maximum(powers - orders, 0), axis=2)

    none, twice = (0,) * dimensions, 2 * np.eye(dimensions, dtype=int)
    wanted = {tuple(p): monomials(points, p) for p in powers if p.sum() <= 4}
    wanted |= {"value": wanted[none], "laplacian": sum(monomials(points, p) for p in twice)}
    for operator, expected in wanted.items():
        W = weight_matrix(sites + 1e4, points + 1e4, operator)
        assert W.shape == (20, 300)
        assert W.nnz == 20 * 30
        error = np.abs(W @ monomials(sites, none) - expected).max()
        assert error < 1e-5 * np.abs(expected).max(), operator


def test_stencils_are_those_of_the_local_interpolant():
    sites, points = np.random.default_rng(0).random((2, 200, 2))
    values = wave(sites)
    for options in ({"kernel": "quintic"}, {"kernel": "gaussian", "epsilon": 9}):
        local = SciPy(sites, values, 25, degree=2, **options)
        ours = RBFInterpolator(sites, values, 25, degree=2, **options)

        def apply(operator, at=points, options=options):
            return weight_matrix(sites, at, operator, 25, degree=2, **options) @ values

        np.testing.assert_allclose(apply("value"), local(points), atol=1e-8)
        np.testing.assert_allclose(apply((0, 1)), ours.gradient(points)[:, 1], atol=1e-6)
        np.testing.assert_allclose(apply((1, 1)), ours.hessian(points)[:, 0, 1], atol=1e-5)


def test_high_derivatives_are_those_of_lower_ones():
    sites, points = np.random.default_rng(0).random((2, 25, 2))

    def weights(orders):
        return lambda at: weight_matrix(sites, at, orders, kernel="quintic", degree=2).toarray()

    for low, axis, high in (((2, 0), 0, (3, 0)), ((2, 1), 1, (2, 2)), ((0, 3), 1, (0, 4))):
        expected = differences(weights(low), points, 3e-5)[..., axis]
        np.testing.assert_allclose(weights(high)(points), expected, atol=1e-5 * expected.max())


@pytest.mark.parametrize("degree", [2, 3, 4])
def test_the_order_of_convergence_is_the_degree_less_the_derivative(degree):
    sites, points = qmc.Halton(2, seed=0).random(4000), np.random.default_rng(0).random((300, 2))
    slope = 3 * np.cos(3 * points[:, 0]) * np.cos(2 * points[:, 1])
    exact = {"value": wave(points), (1, 0): slope, "laplacian": -13 * wave(points)}
    for order, (operator, expected) in enumerate(exact.items()):
        errors = [
            np.abs(weight_matrix(some, points, operator, degree=degree) @ wave(some) - expected)
            for some in (sites[:250], sites)
        ]
        assert np.log(errors[0].mean() / errors[1].mean()) / np.log(4) > degree + 1 - order - 0.3


@pytest.mark.parametrize("layout", ["halton", "random", "grid"])
def test_poisson_on_five_thousand_nodes(layout):
    side = np.linspace(0, 1, 71)
    grid = np.array(list(itertools.product(side, side)))
    edge = ((grid == 0) | (grid == 1)).any(axis=1)
    inner = {
        "halton": qmc.Halton(2, seed=0).random(4720),
        "random": np.random.default_rng(0).random((4720, 2)),
        "grid": grid[~edge],
    }[layout]
    nodes = np.r_[inner, grid[edge]]
    rows = [weight_matrix(nodes, inner, "laplacian"), weight_matrix(nodes, grid[edge])]
    solution = spsolve(sparse.vstack(rows).tocsc(), np.r_[-13 * wave(inner), wave(grid[edge])])
    assert np.abs(solution - wave(nodes)).max() < 1e-5


def test_fields_map_between_flat_and_curved_surfaces_in_space():
    rng = np.random.default_rng(0)
    tilt = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    sites, points = rng.random((2, 2000, 2)) @ tilt[:2]
    dented = sphere(2000)[0] * (1 + 1e-5 * rng.normal(size=(2000, 1)))
    for known, wanted in (
        (sites, points),
        (sites.astype(np.float32), points + 1e-4 * tilt[2]),
        (dented, 0.999 * sphere(777)[0]),
    ):
        W = weight_matrix(known, wanted)
        assert abs(W).sum(axis=1).max() < 30
        np.testing.assert_allclose(W @ wave(known), wave(wanted), atol=0.02)
    with pytest.raises(LinAlgError, match="fewer coordinates"):
        weight_matrix(sites, points, "laplacian")


def test_a_stretched_grid_still_has_slopes_across_its_rows():
    sites = np.array(list(itertools.product(np.linspace(0, 1, 400), np.linspace(0, 1, 8))))
    slopes = weight_matrix(sites, sites[::7], (0, 1)) @ (sites @ [3, 2])
    np.testing.assert_allclose(slopes, 2, atol=1e-6)


def test_repeats_few_sites_and_refusals():
    sites = np.random.default_rng(0).random((8, 2))
    W = weight_matrix(np.r_[sites, sites], sites)
    np.testing.assert_allclose(W.toarray(), np.eye(8, 16), atol=1e-10)
    assert weight_matrix(sites, sites[:0]).shape == (0, 8)
    for options, text in (
        ({"operator": "curl"}, "must be 'value'"),
        ({"operator": (1, 0, 0)}, "each of 2 axes"),
        ({"operator": (-1, 0)}, "none negative"),
        ({"operator": "laplacian", "kernel": "linear"}, "pass kernel='cubic'"),
        ({"neighbors": 0}, "from 1 to"),
        ({"degree": 3}, "needs 10 `neighbors`"),
        ({"degree": 0}, "at least 1"),
        ({"kernel": "gaussian"}, "epsilon"),
    ):
        with pytest.raises(ValueError, match=text):
            weight_matrix(sites, sites, **options)
    with pytest.raises(ValueError, match="row 0"):
        weight_matrix(sites, [[np.nan, 0]])
