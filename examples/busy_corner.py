"""Clustering starves a small, hard corner; letting the error place the units cures it.

python examples/busy_corner.py docs/busy_corner.png
"""

import sys

import matplotlib.pyplot as plt
from problems import busy_corner

from rbfnet import RBFClassifier, plot

X, y, X_test, y_test = busy_corner()
textbook = {"widths": "nearest", "normalize": True, "alpha": 0, "scale": False, "fit_intercept": False}
models = {
    "Moody and Darken: the inputs place the units": RBFClassifier(20, centers="lbg", **textbook),
    "rbfnet's default: the error places them": RBFClassifier(14),
}

figure = plt.figure(figsize=(11, 7), layout="constrained")
for row, (title, model) in zip(figure.subfigures(2), models.items(), strict=True):
    row.suptitle(title, fontweight="bold")
    plot.panels(model.fit(X, y), X_test, y_test, row.subplots(1, 3))
figure.savefig(sys.argv[1], dpi=90)
