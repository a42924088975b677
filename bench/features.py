"""Every feature through C++, Python and the command, beside its nearest peer.

    ./run bench features [WORD ...]     only the jobs whose names hold one of the words

Where there is no peer, the floor is the NumPy that a user would write. The command's time
includes starting, and reading and writing its files.
"""

import pickle
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.interpolate
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import (
    HuberRegressor,
    LinearRegression,
    OrthogonalMatchingPursuit,
    Ridge,
    RidgeClassifier,
    RidgeCV,
)
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import rbfnet
from timing import PROGRAM, timed

FOLDER = tempfile.TemporaryDirectory()
TABLE, MODEL, OUT = (Path(FOLDER.name, name) for name in ("t.csv", "m.rbf", "out"))
FLAGS = {"n_units": "units", "max_conditions": "max-conditions"}


def best(work):
    runs = []
    while sum(seconds for seconds, _ in runs) < 0.5:
        runs.append(timed(work))
    return min(runs, key=lambda run: run[0])


def compare(name, ours, peer, native=None, command=None, fresh=None):
    """With `fresh` rows, both sides return a model, and its score on them is printed too."""
    if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
        return
    cpp = native and float(
        subprocess.check_output([PROGRAM.parent / "bench/rbfnet_features", *map(str, native)])
    )
    run = partial(
        subprocess.run, [PROGRAM, *map(str, command or [])], check=True, capture_output=True
    )
    (our_time, our_model), (peer_time, peer_model) = best(ours), best(peer)
    times = [cpp, our_time, command and best(run)[0], peer_time]
    scores = [f"{model.score(*fresh):6.2f}" for model in (our_model, peer_model) if fresh]
    cells = " ".join(f"{1e3 * t:10.3g}" if t else f"{'':10}" for t in times)
    print(f"{name:44} {cells} {times[3] / times[1]:7.2f}", *scores, flush=True)


def table(rows, inputs, classes=0, texts=0):
    rng = np.random.default_rng(rows + inputs)
    X = pd.DataFrame(rng.standard_normal((rows, inputs)).round(5)).add_prefix("c")
    y = np.tanh(X.c0 * X.c1) + np.abs(X.c2) + 0.2 * rng.standard_normal(rows)
    for k in range(texts):
        X[f"t{k}"] = rng.choice([f"level {n}" for n in range(12)], rows)
    y = pd.qcut(y, classes, labels=False).map("class {}".format) if classes else y
    X.assign(y=y).to_csv(TABLE, index=False)
    return X, y.rename("y")


def fit(name, X, y, peer, **options):
    """Growth and its peer are not the same model, so both are scored on a fifth of the rows."""
    fresh = None
    if not options:
        kept = len(X) * 4 // 5
        X, y, fresh = X[:kept], y[:kept], (X[kept:], y[kept:])
        X.assign(y=y).to_csv(TABLE, index=False)
    model = (rbfnet.RBFRegressor if y.dtype == float else rbfnet.RBFClassifier)(**options)
    words = [word for pair in options.items() for word in pair]
    flags = [f"--{FLAGS.get(key, key)}={value}" for key, value in options.items()]
    compare(
        f"{name}, {X.shape[0]} x {X.shape[1]}",
        lambda: model.fit(X, y),
        lambda: peer(X, y),
        ["fit", TABLE, *words],
        ["fit", TABLE, "-t", "y", "-o", OUT, *flags],
        fresh,
    )


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps).fit


def placements(rows, inputs, units):
    X, y = table(rows, inputs)
    fixed = {"n_units": units, "widths": 2.0, "alpha": 0.01}
    features = Nystroem(gamma=0.125, n_components=units)

    def clustered(X, y, init="k-means++"):
        centers = KMeans(units, init=init, n_init=1, max_iter=20).fit(X).cluster_centers_
        return Ridge(0.01).fit(rbf_kernel(X, centers, 0.125), y)

    def pursued(X, y):
        return OrthogonalMatchingPursuit(n_nonzero_coefs=units, precompute=True).fit(
            rbf_kernel(X, X[:2000], 0.125), y
        )

    fit("sample", X, y, scaled(features, Ridge(0.01)), centers="sample", **fixed)
    fit("kmeans", X, y, clustered, centers="kmeans", **fixed)
    for centers in ("lbg", "lbg_u", "gas"):
        fit(centers, X, y, partial(clustered, init="random"), centers=centers, **fixed)
    fit("ols", X, y, pursued, centers="ols", **fixed)
    sampled = fixed | {"centers": "sample"}
    fit("alpha 0", X, y, scaled(features, LinearRegression()), **sampled | {"alpha": 0})
    fit(
        "alpha auto",
        X,
        y,
        scaled(features, RidgeCV(np.logspace(-6, 2, 17))),
        **sampled | {"alpha": "auto"},
    )
    fit(
        "solver cg",
        X,
        y,
        scaled(features, Ridge(0.01, solver="sparse_cg", tol=1e-8)),
        solver="cg",
        **sampled,
    )
    fit(
        "solver gradient",
        X,
        y,
        scaled(features, Ridge(0.01, solver="sag", max_iter=100)),
        solver="gradient",
        **sampled,
    )
    network = scaled(MLPRegressor(early_stopping=True))
    fit("refine", X, y, network, refine=True, **sampled)
    fit("grow", X, y, network)
    fit("huber", X, y, scaled(features, HuberRegressor()), loss="huber", **sampled)
    fit("readable", X, y, GradientBoostingRegressor().fit, max_conditions=3)

    def updates(model):
        for first in range(0, rows, rows // 20):
            model.partial_fit(X[first : first + rows // 20], y[first : first + rows // 20])

    def numpy_updates():
        gram, right = 0.01 * np.eye(units), np.zeros(units)
        for first in range(0, rows, rows // 20):
            h = rbf_kernel(X[first : first + rows // 20], X[:units], 0.125)
            np.linalg.solve(
                gram := gram + h.T @ h, right := right + h.T @ y[first : first + rows // 20]
            )

    compare(
        f"partial_fit, {rows} x {inputs}",
        lambda: updates(rbfnet.RBFRegressor(**fixed, centers=X[:units])),
        numpy_updates,
    )
    X, y = table(min(rows // 4, 400), inputs)
    process = GaussianProcessRegressor(1.0 * RBF(np.ones(inputs)) + WhiteKernel(), normalize_y=True)
    fit("process", X, y, process.fit, recipes="process")
    X, y = table(min(rows, 3000), inputs)
    fit(
        "all",
        X,
        y,
        scaled(KernelRidge(0.01, kernel="rbf", gamma=0.125)),
        centers="all",
        widths=2.0,
        alpha=0.01,
    )


def shapes(rows, units):
    classic = {"centers": "sample", "n_units": units, "widths": 3.0, "alpha": 0.01}
    features = Nystroem(n_components=units)
    X, y = table(rows, 8, classes=60)
    fit("60 classes, sample", X, y, scaled(features, RidgeClassifier()), **classic)
    fit("60 classes, grow", X, y, scaled(MLPClassifier(early_stopping=True)))
    X, y = table(rows, 4, texts=6)
    text = make_column_transformer(
        (OneHotEncoder(sparse_output=False), list(X)[4:]), remainder=StandardScaler()
    )
    fit("text, sample", X, y, make_pipeline(text, features, Ridge()).fit, **classic)
    fit("text, grow", X, y, make_pipeline(text, MLPRegressor(early_stopping=True)).fit)
    X, y = table(max(60, rows // 10), 2500)
    fit("wide, sample", X, y, scaled(features, Ridge()), **classic)
    fit("wide, grow", X, y, scaled(MLPRegressor(early_stopping=True)))


def uses(rows, inputs, units):
    X, y = table(rows, inputs)
    size = f"{rows} x {inputs}"
    options = {"n_units": units, "centers": "sample", "widths": 2.0, "alpha": 0.01, "scale": False}
    formulas = {
        "gaussian": lambda r: np.exp(-r * r / 2),
        "matern3_2": lambda r: (1 + r) * np.exp(-r),
        "inverse_multiquadric": lambda r: (1 + r * r) ** -0.5,
        "wendland": lambda r: np.maximum(1 - r, 0) ** 4 * (4 * r + 1),
        "thin_plate_spline": lambda r: scipy.special.xlogy(r * r, r),
        "cubic": lambda r: r * r * r,
    }
    predict = ["predict", MODEL, TABLE, "-o", OUT]
    for basis, phi in reversed(formulas.items()):
        model = rbfnet.RBFRegressor(basis=basis, **options).fit(X, y)
        model.save(MODEL)
        C, w = model.centers_, model.weights_[:, 0]
        compare(
            f"predict {basis}, {size}",
            partial(model.predict, X),
            lambda phi=phi, C=C, w=w: phi(cdist(X, C)) @ w,
            ["predict", TABLE, MODEL],
            predict,
        )

    def terms(rows=X):
        return rbf_kernel(rows, C, 0.125) * w

    def use(job, ours, peer, command=None):
        compare(f"{job}, {size}", ours, peer, [job, TABLE, MODEL], command)

    explain = ["explain", MODEL, TABLE, "-o", OUT]
    use("float32", lambda: model.predict(X, float32=True), terms, [*predict, "--float32"])
    use("std", lambda: model.predict(X, return_std=True), terms, [*predict, "--std"])
    # For these two, the floor is the predictions that a search, or a plot of each column, needs.
    candidates = np.random.default_rng(0).normal(size=(10_000, inputs))
    use("suggest", model.suggest, lambda: terms(candidates), ["suggest", MODEL])
    page = f"{OUT}.html"
    use(
        "report",
        lambda: model.report(page, X, y),
        lambda: [terms(candidates[:5000]) for _ in range(inputs)],
        ["report", MODEL, TABLE, "-o", page],
    )
    use("interval", lambda: model.predict_interval(X), terms, [*predict, "--interval", 0.9])
    use(
        "covered",
        lambda: model.covered(X),
        lambda: cdist(X, C[:64]).min(axis=1),
        [*predict, "--covered"],
    )
    use(
        "gradient",
        lambda: model.gradient(X),
        lambda: (h := terms()) @ C - h.sum(axis=1)[:, None] * X,
    )
    use("by_rule", lambda: model.explain(X), terms, explain)
    # The floor is one refit for each tenth of the units that goes.
    use(
        "simplify",
        lambda: model.simplify(X, y),
        lambda: [Ridge().fit(terms(), y) for _ in range(20)],
        ["simplify", MODEL, TABLE, "-o", OUT],
    )
    use("rules", lambda: str(model.rules()), lambda: pd.DataFrame(C).to_string(), ["rules", MODEL])
    use(
        "export",
        lambda: model.export(f"{OUT}.h"),
        lambda: np.savetxt(OUT, np.hstack([C, model.widths_])),
        ["export", MODEL, "-o", f"{OUT}.h"],
    )
    pipeline = scaled(Nystroem(n_components=units), Ridge())(X, y)
    use("save", lambda: model.save(f"{OUT}.rbf"), lambda: OUT.write_bytes(pickle.dumps(pipeline)))
    OUT.write_bytes(pickle.dumps(pipeline))
    use("load", lambda: rbfnet.load(MODEL), lambda: pickle.loads(OUT.read_bytes()), ["info", MODEL])


def surfaces(rows):
    for inputs, columns, kernel in (
        (2, 1, "thin_plate_spline"),
        (3, 1, "cubic"),
        (6, 1, "cubic"),
        (2, 30, "linear"),
    ):
        X = np.random.default_rng(inputs).random((rows, inputs))
        y = np.sin(X.sum(axis=1)[:, None] * np.linspace(3, 5, columns))
        pd.DataFrame(np.hstack([X, y])).add_prefix("c").to_csv(TABLE, index=False)
        ours, theirs = (
            partial(kind, X, y, kernel=kernel)
            for kind in (rbfnet.RBFInterpolator, scipy.interpolate.RBFInterpolator)
        )
        plain = kernel == "thin_plate_spline"
        command = [
            "interpolate",
            TABLE,
            "--value",
            "c2",
            "--at",
            TABLE,
            "--smoothing",
            0,
            "-o",
            OUT,
        ]
        compare(
            f"interpolate {columns} {kernel}, {rows} x {inputs}",
            lambda f=ours, X=X: f()(X),
            lambda f=theirs, X=X: f()(X),
            plain and ["interpolate", TABLE],
            plain and command,
        )
        if plain:
            surface, peer = ours(), theirs()
            compare(
                f"interpolate gradient, {rows} x 2",
                partial(surface.gradient, X),
                lambda peer=peer, X=X: [peer(X + step) for step in (0, [1e-6, 0], [0, 1e-6])],
            )
            compare(
                f"interpolate smoothing auto, {rows} x 2",
                partial(ours, smoothing="auto"),
                lambda f=theirs: [f(smoothing=s) for s in (1e-6, 1e-4, 1e-2)],
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(f"{'milliseconds':44} {'C++':>10} {'Python':>10} {'command':>10} {'peer':>10}   ratio")
    for rows, inputs, units in ((200, 5, 30), (40_000, 11, 300)):
        placements(rows, inputs, units)
        shapes(rows // 2, units)
        uses(rows, inputs, units)
        surfaces(min(rows, 4000))
