"""The published problems, each as the median of five seeds."""

import numpy as np

import timing  # noqa: F401 (it puts the examples on the path)
from problems import borehole, busy_corner, mackey_glass, two_spirals
from rbfnet import RBFClassifier, RBFRegressor

MOODY_DARKEN = {"centers": "kmeans", "widths": "nearest", "normalize": True, "alpha": 0}


def error(model, X, y, queries, truth):
    """RMSE over the standard deviation, or the percentage of wrong classes."""
    predicted = model.fit(X, y).predict(queries)
    if isinstance(model, RBFClassifier):
        return 100 * np.mean(predicted != truth)
    return np.sqrt(np.mean((predicted - truth) ** 2)) / np.std(truth)


def compare(name, kind, problem, grown, clustered):
    medians = [
        np.median(
            [error(kind(units, random_state=seed, **options), *problem(seed)) for seed in range(5)]
        )
        for units, options in ((grown, {}), (clustered, MOODY_DARKEN))
    ]
    print(
        f"{name:13} {grown} grown: {medians[0]:<9.3g} {clustered} clustered: {medians[1]:.3g}",
        flush=True,
    )


if __name__ == "__main__":
    compare("mackey_glass", RBFRegressor, lambda _: mackey_glass(), 16, 256)
    compare("borehole", RBFRegressor, borehole, 16, 256)
    compare("two_spirals", RBFClassifier, lambda _: two_spirals(), 72, 72)
    compare("busy_corner", RBFClassifier, busy_corner, 14, 16)
