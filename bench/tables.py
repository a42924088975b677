"""The default estimators on real tables: error, size, time on one thread, and interval coverage.

    ./run bench tables SUITE DATA

SUITE is a folder with tables.csv (name, target, task) and reference.csv (name, peer, error).
DATA holds NAME.csv.gz for each table. A split tests on a random fifth of the rows.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from published import compare
from rbfnet import RBFClassifier, RBFRegressor
from timing import timed


def split(X, y, seed):
    test, train = np.split(np.random.RandomState(seed).permutation(len(y)), [len(y) // 5])
    return X.iloc[train], y[train], X.iloc[test], y[test]


def measure(task, X, y, queries, truth):
    model = (RBFRegressor if task == "regression" else RBFClassifier)(n_jobs=1)
    seconds, _ = timed(lambda: model.fit(X, y))
    figures = {
        "units": model.n_units_,
        "seconds": seconds,
        "covered": model.covered(queries).mean(),
    }
    if task != "regression":
        return figures | {"error": 100 * np.mean(model.predict(queries) != truth)}
    lower, upper = model.predict_interval(queries).T
    inside = np.mean((lower <= truth) & (truth <= upper))
    return figures | {
        "error": np.sqrt(np.mean((model.predict(queries) - truth) ** 2)),
        "in interval": inside,
    }


def main(suite, data):
    warnings.simplefilter("ignore")
    peers = pd.read_csv(suite / "reference.csv").pivot(index="name", columns="peer", values="error")
    peers["best"] = peers.min(axis=1)
    rows = {}
    for name, target, task in pd.read_csv(suite / "tables.csv").to_numpy():
        X = pd.read_csv(data / f"{name}.csv.gz", keep_default_na=False, na_values=[""])
        y = X.pop(target).to_numpy()
        splits = 1 if len(y) >= 5000 else 10 if task == "regression" else 3
        runs = pd.DataFrame([measure(task, *split(X, y, seed)) for seed in range(splits)])
        # The peers' errors are for three splits, and coverage needs more.
        rows[name] = (
            runs[:3].mean().to_dict() | runs.filter(["in interval", "covered"]).mean().to_dict()
        )
        if name in ("kin8nm", "california"):
            compare(name, RBFRegressor, lambda seed, X=X, y=y: split(X, y, seed), 16, 256)
    results = pd.DataFrame(rows).T
    ratios = peers.rdiv(results.error, axis=0)
    print(results.join(ratios).to_string(float_format="{:.4g}".format))
    print(f"\n{results.seconds.sum():.1f} s in all. Our error over each peer's, geometric mean:")
    print(np.exp(np.log(ratios).mean()).round(3).to_string())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
