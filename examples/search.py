"""Minimises Branin's function in 8 + 16 runs, and draws the search.

python examples/search.py docs/pictures/search.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import qmc

from rbfnet import RBFRegressor

BOUNDS = np.array([[-5.0, 10.0], [0.0, 15.0]])
FIRST, MORE, LEAST = 8, 16, 0.397887


def simulate(runs):
    a, b = runs.T
    valley = b - 5.1 * a**2 / (4 * np.pi**2) + 5 * a / np.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


X = qmc.scale(qmc.LatinHypercube(2, seed=0).random(FIRST), *BOUNDS.T)
for _ in range(MORE):
    X = np.r_[X, RBFRegressor().fit(X, simulate(X)).suggest(BOUNDS)]

a, b = np.meshgrid(*np.linspace(*BOUNDS.T, 150).T)
mean, std = RBFRegressor().fit(X, simulate(X)).predict(np.c_[a.ravel(), b.ravel()], return_std=True)
figure, (left, middle, right) = plt.subplots(1, 3, figsize=(12, 3.6), layout="constrained")
for axes, values, title in (left, mean, "The model"), (middle, std, "Its standard deviation"):
    figure.colorbar(axes.contourf(a, b, values.reshape(a.shape), 14, cmap="Blues"))
    axes.scatter(*X[:FIRST].T, c="white", edgecolors="black", label="first runs", clip_on=False)
    axes.scatter(*X[FIRST:].T, c="darkorange", edgecolors="black", label="suggested", clip_on=False)
    axes.set(title=title, xlabel="a", ylabel="b")
left.legend(loc="upper right")
right.step(1 + np.arange(len(X)), np.minimum.accumulate(simulate(X)) - LEAST, where="post")
right.set(title="The best run, above the least value", xlabel="runs", yscale="log")
figure.savefig(sys.argv[1], dpi=80)
