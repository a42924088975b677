"""Many rows and many units, beside chunked NumPy normal equations.

./run bench large [stream] [units] [local] [cluster]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import dask.array as da
import numpy as np
import scipy.linalg
from distributed import Client, LocalCluster

import rbfnet
from rbfnet import RBFRegressor
from timing import best_of, command, peak_megabytes, report, timed

ALPHA, WIDTH = 1e-3, 3.0


def problem(rows, inputs, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, inputs))
    y = np.sin(X[:, 0]) * X[:, 1] + np.cos(X[:, 2:6].sum(axis=1) / 2)
    return X, y + 0.1 * rng.standard_normal(rows)


def numpy_fit(X, y, centers):
    def features(rows):
        products = rows @ (centers.T / WIDTH**2)
        products -= np.square(rows).sum(axis=1)[:, None] / (2 * WIDTH**2)
        products -= np.square(centers).sum(axis=1) / (2 * WIDTH**2)
        return np.exp(products, out=products)

    gram, right = ALPHA * np.eye(len(centers)), np.zeros(len(centers))
    for first in range(0, len(X), 8192):
        chunk = features(X[first : first + 8192])
        gram += chunk.T @ chunk
        right += y[first : first + 8192] @ chunk
    weights = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram, overwrite_a=True), right)
    return lambda rows: features(rows) @ weights


def our_fit(X, y, centers):
    model = RBFRegressor(
        centers=centers, widths=WIDTH, alpha=ALPHA, scale=False, fit_intercept=False
    )
    return model.fit(X, y).predict


def measure(library, rows, units):
    (X, y), (queries, truth) = problem(rows, 16), problem(10_000, 16, seed=1)
    seconds, predict = timed(
        lambda: {"numpy": numpy_fit, "rbfnet": our_fit}[library](X, y, X[:units])
    )
    peak = peak_megabytes()
    print(json.dumps([seconds, np.sqrt(np.mean(np.square(predict(queries) - truth))), peak]))


def units():
    for rows, count in ((1_000_000, 2000), (200_000, 10_000)):
        ours, theirs = (
            json.loads(
                subprocess.check_output(
                    [sys.executable, __file__, "--measure", json.dumps([library, rows, count])]
                )
            )
            for library in ("rbfnet", "numpy")
        )
        note = f"RMSE {ours[1]:.5f} beside {theirs[1]:.5f}; {ours[2]:.0f} MB"
        report(f"{rows} rows, {count} units", ours[0], theirs[0], note)


def write_million(path, seed):
    with open(path, "a") as file:
        np.savetxt(file, np.column_stack(problem(10**6, 6, seed)), "%.5f", ",")


def stream():
    with tempfile.TemporaryDirectory() as folder:
        table, model = Path(folder, "rows.csv"), Path(folder, "model.rbf")
        table.write_text("a,b,c,d,e,f,y\n")
        for millions in range(1, 11):
            write_million(table, millions)
            for centers in ("grow", "kmeans") if millions in (1, 10) else ():
                seconds, megabytes = command(
                    "fit", table, "-t", "y", "--units", "200", "--centers", centers, "-o", model
                )
                print(
                    f"{millions} million rows, {centers}: {seconds:.1f} s, {megabytes:.0f} MB",
                    flush=True,
                )


def local():
    queries = np.random.default_rng(0).random((200_000, 2))
    for normalize in (False, True):
        seconds = []
        for count in (1000, 16_000):
            X = np.random.default_rng(1).random((4 * count, 2))
            model = RBFRegressor(
                count,
                centers="kmeans",
                widths=count**-0.5,
                normalize=normalize,
                alpha=1e-6,
                scale=False,
            )
            fitting, _ = timed(lambda: model.fit(X, np.sin(9 * X[:, 0]) * X[:, 1]))  # noqa: B023
            taken, found = best_of(5, lambda: model.predict(queries))  # noqa: B023
            full = model.activations(queries[:2000]) @ model.weights_[:, 0] + model.intercept_
            error = np.abs(found[:2000] - full).max()
            times = f"fit {fitting:.2f} s, predict {taken:.3f} s"
            print(f"{count} units, normalize={normalize}: {times}, {error:.0e} from the full sum")
            seconds.append(taken)
        print(f"16,000 units take {seconds[1] / seconds[0]:.2f} times as long as 1,000")


def cluster():
    (X, y), (queries, truth) = problem(600_000, 6), problem(20_000, 6, seed=1)
    order = np.argsort(X[:, 0])
    with LocalCluster(n_workers=2, dashboard_address=None) as workers, Client(workers):
        parts = [da.from_array(part[order], 70_000) for part in (X, y)]
        for options in ({}, {"centers": X[:200], "widths": 2.0}):
            spread = rbfnet.dask.fit(RBFRegressor(**options), *parts).predict(queries)
            alone = RBFRegressor(**options).fit(X, y).predict(queries)
            ratio = np.linalg.norm(spread - truth) / np.linalg.norm(alone - truth)
            gap = np.abs(spread - alone).max()
            print(f"Dask, {list(options) or 'default'}: {ratio:.4f} of the error, {gap:.0e} apart")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*json.loads(sys.argv[2]))
    else:
        for job in (stream, units, local, cluster):
            if job.__name__ in sys.argv or len(sys.argv) == 1:
                job()
