"""explain(by="input") beside the definition of a Shapley value."""

import io
import pickle
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from support import loans

MODELS = {
    "readable": {"max_conditions": 3},
    "tilted": {"monotonic_cst": {"income": -1}, "n_units": 6},
    "spikes": {"recipes": ["linear", "spikes"], "periodic": {"idle": 5}},
    "normalized with spikes": {"recipes": ["partition", "spikes"]},
    "plain": {"n_units": 9, "centers": "kmeans", "widths": 1.5},
    "sloped": {"n_units": 4, "centers": "lbg", "widths": "nearest", "consequent": "linear"},
    "cubic": {"n_units": 9, "centers": "kmeans", "basis": "cubic"},
}


@cache
def fitted(kind, classes=False):
    X, y = loans(0, 300)
    if classes:
        return RBFClassifier(**MODELS[kind]).fit(X, np.digitize(y, [0, 1]))
    y += 3 * np.tanh(X.idle - X.income / 40 + 3) * (kind == "tilted")
    model = RBFRegressor(**MODELS[kind]).fit(X, y - 3)
    assert kind != "tilted" or '"plus"' in model.rules().to_json()
    return model


def brute_force(predict, row, background):
    columns = list(background)

    @cache
    def worth(coalition):
        return predict(background.assign(**{name: row[name] for name in coalition})).mean(axis=0)

    def share(name):
        others = [other for other in columns if other != name]
        return sum(
            (worth(frozenset({*some, name})) - worth(frozenset(some))) / comb(len(others), size)
            for size in range(len(columns))
            for some in combinations(others, size)
        ) / len(columns)

    return [*map(share, columns), worth(frozenset())]


@pytest.mark.parametrize(
    ("kind", "classes"), [*((kind, False) for kind in MODELS), ("readable", True), ("plain", True)]
)
def test_shares_are_shapley_values(kind, classes):
    model, rows = fitted(kind, classes), loans(1, 23)[0]
    assert (model.n_spikes_ > 0) == ("spikes" in kind)
    rows.loc[0, "debt"] = np.nan
    predict = getattr(model, "decision_function", model.predict)
    expected = [brute_force(predict, rows.loc[i], rows[2:]) for i in range(2)]
    assert_allclose(model.explain(rows[:2], "input", rows[2:]), expected, atol=1e-8)


@pytest.mark.parametrize("options", [{"centers": "kmeans"}, {"max_conditions": 2}])
def test_the_baseline_is_the_mean_of_all_the_training_rows(options, tmp_path):
    rng = np.random.default_rng(2)
    X, weights = rng.lognormal(0, 0.6, (3000, 3)), rng.integers(1, 4, 3000)
    model = RBFRegressor(8, **options).fit(X, X[:, 0] ** 2 + X[:, 1], sample_weight=weights)
    shares = model.explain(X[:40], "input")
    assert_allclose(shares[:, -1], np.average(model.predict(X), weights=weights), rtol=1e-8)
    assert_allclose(shares.sum(axis=1), model.predict(X[:40]))
    against_all = model.explain(X[:40], "input", np.repeat(X, weights, axis=0))
    assert abs(shares - against_all).max() < 0.05 * shares[:, 0].std()
    model.save(tmp_path / "m.rbf")
    assert_array_equal(rbfnet.load(tmp_path / "m.rbf").explain(X[:40], "input"), shares)


def test_with_many_columns_sampled_orders_come_close():
    rng = np.random.default_rng(3)
    X = pd.DataFrame(rng.normal(size=(400, 11))).add_prefix("x")
    y = X.x0 * X.x1 * X.x2 + X.sum(axis=1)
    model = RBFRegressor(12, centers="kmeans", widths=2.0, normalize=True).fit(X, y)
    sampled = model.explain(X[:3], "input", X[:64])
    # A Shapley value is a mean over the background, and eight rows are few enough to be exact.
    exact = np.mean([model.explain(X[:3], "input", X[n : n + 8]) for n in range(0, 64, 8)], axis=0)
    assert 0 < abs(sampled - exact).max() < 0.05 * abs(exact).max()
    assert_allclose(sampled.sum(axis=1), model.predict(X[:3]))


def test_a_model_can_do_without_its_training_rows():
    X, y = loans(4, 200)
    options = {"max_conditions": 2, "periodic": {"debt": 5000}}
    kept, bare = (RBFRegressor(**options, keep_background=keep).fit(X, y) for keep in (True, False))
    encoded = (
        np.float64(X.age[0] - kept._fitted.encoding()[-2, -2]) / kept._fitted.encoding()[-2, -1]
    )
    assert encoded.tobytes() in pickle.dumps(kept)
    for model in (bare, bare.simplify(X, y, 0.1)):
        assert encoded.tobytes() not in pickle.dumps(model)
        assert_allclose(model.explain(X, "input").sum(axis=1), model.predict(X), atol=1e-9)


def test_a_background_is_checked():
    model, X = fitted("plain"), loans(1, 5)[0]
    with pytest.raises(ValueError, match="a background needs by='input'"):
        model.explain(X, background=X)
    with pytest.raises(ValueError, match="the background has no rows"):
        model.explain(X, "input", X[:0])


def test_the_command_takes_a_background(command, concrete):
    command("fit concrete.csv -t compressive_strength -o m.rbf --centers kmeans --units 5")
    concrete[:9].to_csv("some.csv", index=False)
    printed = command("explain m.rbf some.csv --by input --background some.csv").stdout
    expected = rbfnet.load("m.rbf").explain(concrete[:9], "input", concrete[:9])
    assert_allclose(pd.read_csv(io.StringIO(printed)), expected)
