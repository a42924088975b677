"""Large jobs on two threads beside one."""

import tempfile

import numpy as np
import pandas as pd

from large import problem
from rbfnet import RBFClassifier, RBFInterpolator, RBFRegressor
from timing import best_of, command, report


def compare(job, work, runs=2):
    two, one = (best_of(runs, lambda threads=threads: work(threads))[0] for threads in (2, 1))
    report(job, two, one)


def fit(job, kind, X, y, **options):
    compare(job, lambda threads: kind(n_jobs=threads, **options).fit(X, y))


if __name__ == "__main__":
    X, y = problem(2_000_000, 8)
    fit("grow, 100,000 rows", RBFRegressor, X[:100_000], y[:100_000])
    fit(
        "grow, 50,000 rows of 5 classes",
        RBFClassifier,
        X[:50_000],
        np.digitize(y[:50_000], [-0.5, 0, 0.5, 1]),
    )
    fit(
        "k-means, 300,000 rows, 1,000 units",
        RBFRegressor,
        X[:300_000],
        y[:300_000],
        centers="kmeans",
    )
    fit("sample, 2 million rows, 300 units", RBFRegressor, X, y, n_units=300, centers="sample")
    fit(
        "cg, 200,000 rows, 3,000 units",
        RBFRegressor,
        X[:200_000],
        y[:200_000],
        centers=X[:3000],
        widths=2.0,
        alpha=0.01,
    )
    model = RBFRegressor(200, centers="sample").fit(X[:5000], y[:5000])
    compare("predict, 2 million rows", lambda threads: model.set_params(n_jobs=threads).predict(X))
    sites = np.random.default_rng(0).random((300_000, 2))
    values = np.sin(5 * sites).prod(axis=1)
    compare(
        "interpolate, 300,000 sites",
        lambda threads: RBFInterpolator(sites, values, n_jobs=threads)(sites[::-1]),
    )
    with tempfile.TemporaryDirectory() as folder:
        table, saved = f"{folder}/t.csv", f"{folder}/m.rbf"
        pd.DataFrame(X).add_prefix("x").assign(y=y).round(5).to_csv(table, index=False)
        jobs = {
            "fit": ["fit", table, "-t", "y", "--units", "300", "--centers", "kmeans", "-o", saved],
            "predict": ["predict", saved, table, "-o", f"{folder}/out.csv"],
            "score": ["score", saved, table],
        }
        for name, words in jobs.items():
            compare(
                f"rbfnet {name}, 2 million rows",
                lambda threads, words=words: command(*words, "-j", str(threads)),
                3,
            )
