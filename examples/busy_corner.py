"""Clustering starves a small, hard corner; letting the error place the units cures it.

python examples/busy_corner.py docs/pictures/busy_corner.png
"""

import sys

import matplotlib.pyplot as plt

from problems import busy_corner
from rbfnet import RBFClassifier, plot

X, y, X_test, y_test = busy_corner()
textbook = {
    "widths": "nearest",
    "normalize": True,
    "alpha": 0,
    "scale": False,
    "fit_intercept": False,
}
methods = {
    "Moody and Darken: the inputs place the units": {"n_units": 20, "centers": "lbg", **textbook},
    "rbfnet's default: the error places them": {"n_units": 14},
}

figure = plt.figure(figsize=(11, 7), layout="constrained")
for row, (title, options) in zip(figure.subfigures(2), methods.items(), strict=True):
    models = [RBFClassifier(random_state=seed, **options).fit(X, y) for seed in range(9)]
    median = sorted(models, key=lambda model: model.score(X_test, y_test))[4]
    row.suptitle(f"{title} (median of nine seeds)", fontweight="bold")
    plot.panels(median, X_test, y_test, row.subplots(1, 3))
figure.savefig(sys.argv[1], dpi=90)
