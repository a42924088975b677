"""The classic networks beside scikit-learn, in float64 on the same threads."""

import subprocess
import sys
import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline

from rbfnet import RBFRegressor
from timing import best_of, report, timed


def table(rows, inputs, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, inputs))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, -1] / 2 + 0.1 * rng.standard_normal(rows)


def network(units, inputs, centers="sample", alpha=1e-4):
    """Our model, and the gamma that gives scikit-learn the same Gaussians."""
    return RBFRegressor(
        units, centers=centers, widths=inputs**0.5, scale=False, alpha=alpha
    ), 0.5 / inputs


def predict(rows, units, inputs):
    X, y = table(rows, inputs)
    model, gamma = network(units, inputs, alpha=1)
    model.fit(X[:5000], y[:5000])
    centers, weights, intercept = model.centers_, model.weights_[:, 0], model.intercept_

    def chunked(size):
        parts = [
            rbf_kernel(X[i : i + size], centers, gamma) @ weights for i in range(0, rows, size)
        ]
        return np.concatenate(parts) + intercept

    theirs, expected = min(
        (best_of(2, lambda s=s: chunked(s)) for s in (128, 512, 2048, 8192)), key=lambda r: r[0]
    )
    ours, actual = best_of(5, lambda: model.predict(X))
    np.testing.assert_allclose(actual, expected, atol=1e-8)
    report(f"predict {rows} x {inputs}, {units} units", ours, theirs)
    ours, actual = best_of(5, lambda: model.predict(X, float32=True))
    error = np.abs(actual - expected).max() / y.std()
    assert error < 1e-5
    report("the same in float32", ours, theirs, f"within {error:.1e} of the deviation")


def fit(rows, units, inputs, centers):
    X, y = table(rows, inputs)
    queries, truth = table(20_000, inputs, 1)
    model, gamma = network(units, inputs, centers, alpha=1e-6)

    def peer():
        sites = (
            KMeans(units, n_init=1, max_iter=20, random_state=0).fit(X).cluster_centers_
            if centers == "kmeans"
            else model.centers_
        )
        features = Nystroem(gamma=gamma, n_components=units, random_state=0).fit(sites)
        return make_pipeline(features, Ridge(1e-3).fit(features.transform(X), y))

    ours, _ = best_of(3, lambda: model.fit(X, y))
    theirs, pipeline = best_of(2, peer)  # With sampled centres it takes ours, to compare errors.
    errors = [rmse(truth, fitted.predict(queries)) for fitted in (model, pipeline)]
    assert errors[0] < 1.02 * errors[1], errors
    report(
        f"fit {rows} x {inputs}, {units} {centers}",
        ours,
        theirs,
        "RMSE {:.4f} beside {:.4f}".format(*errors),
    )


def one_row():
    X, y = table(200, 8)
    ours, theirs = (
        best_of(2000, lambda m=model.fit(X, y): m.predict(X[:1]))[0]  # noqa: B008
        for model in (network(200, 8)[0], KernelRidge(kernel="rbf"))
    )
    report("one row, 200 units, beside KernelRidge", ours, theirs)


def backpropagation():
    X, y = table(20_000, 4)
    queries, truth = table(20_000, 4, 1)
    models = (
        RBFRegressor(200, centers="kmeans", widths="nearest", overlap=2),
        MLPRegressor(random_state=0),
    )
    ours, theirs = (timed(lambda m=model: m.fit(X, y))[0] for model in models)
    errors = [rmse(truth, model.predict(queries)) for model in models]
    report(
        "Moody and Darken beside MLPRegressor",
        ours,
        theirs,
        "RMSE {:.4f} beside {:.4f}".format(*errors),
    )


def memory():
    """Runs in a process of its own, whose peak is not some earlier job's."""

    def megabytes(field):
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith(field)) / 1e3

    X, y = table(100_000, 16)
    before = megabytes("VmRSS")
    network(1000, 16, "kmeans")[0].fit(X, y)
    print(f"memory of a fit beyond its input: {megabytes('VmHWM') - before:.0f} MB")


def main():
    warnings.simplefilter("ignore")
    print(f"{'':44} {'rbfnet':>11} {'peer':>11}")
    for shape in [
        (100_000, 1000, 3),
        (100_000, 1000, 16),
        (100_000, 1000, 100),
        (33_333, 257, 7),
        (7001, 2999, 13),
    ]:
        predict(*shape)
    for centers in ("sample", "kmeans"):
        for shape in [(100_000, 1000, 16), (33_333, 257, 7), (200, 50, 5)]:
            fit(*shape, centers)
    one_row()
    backpropagation()
    subprocess.run([sys.executable, __file__, "memory"], check=True)


if __name__ == "__main__":
    memory() if sys.argv[1:] == ["memory"] else main()
