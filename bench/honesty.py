"""Whether a model's stated error and intervals hold on fresh rows.

./run bench honesty              made-up rows: independent, grouped, repeated and weighted
./run bench honesty SUITE DATA   the suite's regression tables of over 2,500 rows
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from rbfnet import RBFRegressor

SEEDS = 6
METHODS = {
    "default": {},
    "kmeans": {"centers": "kmeans"},
    "ols": {"centers": "ols"},
    "gas": {"centers": "gas", "n_units": 40},
    "refine": {"centers": "kmeans", "n_units": 12, "refine": True},
}


def judge(model, X, y):
    """Stated over true error; the share inside the 0.9 interval; the same in each fifth."""
    predicted = model.predict(X)
    lower, upper = model.predict_interval(X).T
    inside = ((lower <= y) & (y <= upper))[np.argsort(predicted)]
    error = np.sqrt(np.mean((predicted - y) ** 2))
    fifths = [part.mean() for part in np.array_split(inside, 5)]
    return model.validation_error_ / error, inside.mean(), *fifths, error


def report(name, runs):
    runs = np.array(runs)
    _, inside, *fifths, error = runs.mean(axis=0)
    ratio = np.exp(np.log(runs[:, 0]).mean())
    print(
        f"{name:22} stated/true {ratio:.3f}, least {runs[:, 0].min():.2f}   inside {inside:.1%}, "
        f"worst fifth {min(fifths):.1%}   RMSE {error:.4g}",
        flush=True,
    )
    return ratio


def draw(rng, rows, size=1):
    """Three inputs belong to a group of ``size`` rows, as does half of the noise."""
    groups = np.arange(rows) // size
    X = np.c_[rng.normal(size=(rows, 3))[groups], rng.normal(size=(rows, 2))]
    noise = 0.3 * (rng.normal(size=rows)[groups] + rng.normal(size=rows))
    return X, X[:, 0] + np.sin(2 * X[:, 3]) + X[:, 1] * np.tanh(X[:, 4]) + noise, groups


def made_up(kind, seed, options):
    rng = np.random.default_rng(seed)
    X, y, groups = draw(rng, *((2000, 10) if kind == "grouped" else (1000,)))
    rows = np.repeat(np.arange(len(y)), rng.integers(1, 9, len(y)) if kind == "repeated" else 1)
    extra = {
        "grouped": {"groups": groups},
        "weighted": {"sample_weight": 50 * rng.lognormal(size=len(y))},
    }.get(kind, {})
    model = RBFRegressor(random_state=seed, **options).fit(X[rows], y[rows], **extra)
    return judge(model, *draw(rng, 10_000)[:2])


def real(suite, data):
    ratios = []
    for table in pd.read_csv(suite / "tables.csv").query("task == 'regression'").itertuples():
        X = pd.read_csv(data / f"{table.name}.csv.gz", keep_default_na=False, na_values=[""])
        y = X.pop(table.target).to_numpy()
        if len(y) > 2500:
            test, train = np.split(np.random.RandomState(0).permutation(len(y)), [len(y) // 5])
            model = RBFRegressor().fit(X.iloc[train], y[train])
            ratios.append(report(table.name, [judge(model, X.iloc[test], y[test])]))
    print(f"geometric mean {np.exp(np.log(ratios).mean()):.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:]:
        real(*map(Path, sys.argv[1:]))
    else:
        for method, options in METHODS.items():
            for kind in ("independent", "grouped", "repeated", "weighted"):
                report(f"{method}, {kind}", [made_up(kind, s, options) for s in range(SEEDS)])
