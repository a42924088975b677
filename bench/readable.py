"""Twelve readable rules beside a 12-rule RuleFit and a 12-leaf tree, and what a trend costs.

./run bench readable SUITE DATA   SUITE has tables.csv, and the peers' errors in readable.csv
./run bench readable              monotonic_cst on made-up rows whose truth is monotonic
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from rbfnet import RBFClassifier, RBFRegressor
from timing import timed

# Each rises with x0 and falls with x1.
TRUTHS = {
    "plane": lambda x: 3 * x[0] - 2 * x[1] + x[2],
    "product": lambda x: np.log1p(9 * x[0]) * (2 - x[1]) + np.sin(6 * x[2]),
    "ratio": lambda x: np.exp(x[0] * x[2]) / (0.3 + x[1] * x[3]),
    "ridge": lambda x: np.tanh(6 * (x[0] - x[1])) + x[2] ** 2,
    "steps": lambda x: 1.0 * (x[0] > 0.4) - (x[1] > 0.7) * np.cos(5 * x[2]) ** 2,
    "corner": lambda x: np.minimum(2 * x[0], 1.5 - x[1]) + x[2] * x[3],
    "waves": lambda x: x[0] ** 3 - np.sqrt(x[1]) + np.sin(9 * x[2] * x[3]),
}


def measure(model, X, y, seed):
    test, train = np.split(np.random.RandomState(seed).permutation(len(y)), [len(y) // 5])
    seconds, _ = timed(lambda: model.fit(X.iloc[train], y[train]))
    classes = hasattr(model, "predict_proba")
    answers = (model.predict_proba if classes else model.predict)(X.iloc[test])
    truth = y[test, None] == model.classes_ if classes else y[test]
    return np.sqrt(np.sum((answers - truth) ** 2) / len(test)), seconds


def real(suite, data):
    peers = pd.read_csv(suite / "readable.csv").pivot(index="name", columns="peer", values="error")
    results = {}
    for name, target, task in pd.read_csv(suite / "tables.csv").to_numpy():
        if name not in peers.index:
            continue
        X = pd.read_csv(data / f"{name}.csv.gz", keep_default_na=False, na_values=[""])
        y, kind = X.pop(target).to_numpy(), RBFRegressor if task == "regression" else RBFClassifier
        readable, seeds = kind(max_conditions=4, n_jobs=1), range(3 if len(y) < 2500 else 1)
        ours, default = (
            np.mean([measure(model, X, y, seed) for seed in seeds], axis=0)
            for model in (readable, kind(n_jobs=1))
        )
        results[name] = dict(ours[0] / peers.loc[name]) | {
            "default": ours[0] / default[0],
            "seconds": ours[1],
            "time over default's": ours[1] / default[1],
            "characters": len(str(readable.rules())),
        }
    table = pd.DataFrame(results).T
    table.loc["geometric mean"] = np.exp(np.log(table).mean())
    print(table.round(3).to_string())


def trends():
    results = {}
    for rows, noise in ((300, 0.2), (2000, 0.2), (1000, 0.03)):
        for name, truth in TRUTHS.items():
            rng = np.random.default_rng(rows)
            X = rng.random((rows + 5000, 5))
            y = truth(X.T) + noise * truth(X.T).std() * rng.normal(size=len(X))
            models = (RBFRegressor(monotonic_cst=asked) for asked in ({0: 1, 1: -1}, None))
            held, free = (m.fit(X[:rows], y[:rows]).predict(X[rows:]) - y[rows:] for m in models)
            results[f"{rows} rows, noise {noise}", name] = np.linalg.norm(held) / np.linalg.norm(
                free
            )
    print(pd.Series(results).unstack().round(3).to_string())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    RBFRegressor(1).fit([[0], [1]], [0, 1])  # The first fit also imports.
    if sys.argv[1:]:
        real(*map(Path, sys.argv[1:]))
    else:
        trends()
