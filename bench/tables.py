"""The default estimators beside CatBoost and LightGBM on real tables, all on one thread.

    .venv/bin/pip install catboost lightgbm
    ./run bench tables SUITE DATA [NAME ...]

SUITE is a folder with tables.csv (name, target, task), and DATA holds NAME.csv.gz for each table.
A split tests on a random fifth of the rows; tables under 2,500 rows average three. The error is
RMSE, or for classes the root of the Brier score.
"""

import sys
import warnings
from functools import partial
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd

from rbfnet import RBFClassifier, RBFRegressor
from timing import timed

QUERIES = 20_000


def learners(classes, categories):
    cat = catboost.CatBoostClassifier if classes else catboost.CatBoostRegressor
    light = lightgbm.LGBMClassifier if classes else lightgbm.LGBMRegressor
    quiet = {"verbose": 0, "allow_writing_files": False}
    return {
        "rbfnet": (RBFClassifier if classes else RBFRegressor)(n_jobs=1),
        "catboost": cat(cat_features=categories, thread_count=1, **quiet),
        "lightgbm": light(n_jobs=1, verbose=-1),
    }


def measure(name, model, X, y, seed):
    test, train = np.split(np.random.RandomState(seed).permutation(len(y)), [len(y) // 5])
    seconds, _ = timed(lambda: model.fit(X.iloc[train], y[train]))
    classes = hasattr(model, "predict_proba")
    predict = model.predict_proba if classes else model.predict
    predict = partial(predict, thread_count=1) if name == "catboost" else predict
    truth = y[test, None] == model.classes_ if classes else y[test]
    queries = X.iloc[np.resize(test, QUERIES)]
    return {
        "error": np.sqrt(np.sum((predict(X.iloc[test]) - truth) ** 2) / len(test)),
        "fit": seconds,
        "predict": 1e6 * timed(lambda: predict(queries))[0] / QUERIES,
    }


def compare(X, y, classes):
    """Each learner's error, seconds to fit, and microseconds to predict a row."""
    X = X.set_axis([f"x{k}" for k in range(X.shape[1])], axis=1)
    text = list(X.columns.difference(X.select_dtypes("number").columns))
    X[text] = X[text].fillna("(empty)").astype(str).astype("category")
    y = np.unique(y, return_inverse=True)[1] if classes else y
    runs = [
        pd.DataFrame(
            {name: measure(name, m, X, y, seed) for name, m in learners(classes, text).items()}
        ).stack()
        for seed in range(3 if len(y) < 2500 else 1)
    ]
    return sum(runs) / len(runs)


def main(suite, data, *names):
    warnings.simplefilter("ignore")
    results = {}
    for name, target, task in pd.read_csv(Path(suite) / "tables.csv").to_numpy():
        if name in names or not names:
            X = pd.read_csv(Path(data) / f"{name}.csv.gz", keep_default_na=False, na_values=[""])
            results[task, name] = compare(
                X.drop(columns=target), X[target].to_numpy(), task != "regression"
            )
            print(f"{name:15}", *(f"{value:9.4g}" for value in results[task, name]), flush=True)
    table = pd.DataFrame(results).T
    for peer in ("catboost", "lightgbm"):
        ratios = table.xs("rbfnet", axis=1, level=1) / table.xs(peer, axis=1, level=1)
        means = np.exp(np.log(ratios).groupby(level=0).mean())
        means.loc["all"] = np.exp(np.log(ratios).mean())
        print(f"\nOurs over {peer}'s:\n{ratios.round(2).to_string()}\n{means.round(3)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
