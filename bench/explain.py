"""Shapley values beside shap's permutation explainer, against the same hundred rows, on one thread.

It needs shap, which is not among the project's requirements. Its explainer calls our own predict.
"""

import numpy as np
import pandas as pd
import shap

from rbfnet import RBFRegressor
from timing import ROOT, report, timed

ROWS = 32
MODELS = {
    "12 readable rules": {"max_conditions": 4},
    "the default": {},
    "32 plain Gaussians": {"n_units": 32, "centers": "kmeans", "widths": 2.0},
    "32 normalized": {"n_units": 32, "centers": "kmeans", "widths": "nearest"},
}


def compare(name, model, X):
    rows, background = X[-ROWS:], X[:100]
    explainer = shap.PermutationExplainer(model.predict, background, seed=0)
    explainer(rows[:1], silent=True)  # It compiles on first use.
    theirs, estimate = timed(lambda: explainer(rows, silent=True).values)
    ours, shares = timed(lambda: model.explain(rows, "input", background)[:, :-1])
    gap = np.linalg.norm(estimate - shares) / np.linalg.norm(shares)
    report(name, ours / ROWS, theirs / ROWS, f"{model.n_units_} units; they differ by {gap:.1%}")


def main():
    frame = pd.read_csv(ROOT / "examples/concrete.csv").sample(frac=1, random_state=0)
    y, X = frame.pop("compressive_strength"), frame.to_numpy()
    wide = np.random.default_rng(0).normal(size=(3000, 30))
    for columns, targets in ((X, y), (wide, abs(wide[:, :15]).sum(axis=1) * np.sign(wide[:, 15]))):
        for name, options in MODELS.items():
            model = RBFRegressor(n_jobs=1, **options).fit(columns, targets)
            compare(f"{columns.shape[1]} columns, {name}", model, columns)


if __name__ == "__main__":
    main()
