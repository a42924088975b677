"""Placement by the error: the published problems, and the tables that tempt it to overfit."""

import _thread
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeCV
from sklearn.metrics import log_loss

from problems import borehole, busy_corner, mackey_glass, two_spirals
from rbfnet import RBFClassifier, RBFRegressor
from support import hill, rmse, square


def test_mackey_glass():
    X, y, queries, truth = mackey_glass()
    model = RBFRegressor(16).fit(X, y)
    assert model.n_units_ <= 16
    assert rmse(model.predict(queries), truth) <= 0.0035 * truth.std()


@pytest.mark.parametrize(
    ("problem", "units", "wrong"), [(two_spirals, 72, 3 / 576), (busy_corner, 14, 0.005)]
)
def test_hard_boundaries(problem, units, wrong):
    X, y, queries, truth = problem()
    model = RBFClassifier(units).fit(X, y)
    assert model.n_units_ <= units
    assert np.mean(model.predict(queries) != truth) <= wrong


@pytest.mark.parametrize("options", [{}, {"centers": "kmeans", "refine": True}])
def test_sixteen_moved_units_beat_256_clustered_ones(options):
    X, y, queries, truth = borehole()
    moved = RBFRegressor(16, **options).fit(X, y)
    clustered = RBFRegressor(256, centers="kmeans", widths="nearest").fit(X, y)
    assert rmse(moved.predict(queries), truth) < rmse(clustered.predict(queries), truth) / 4


@pytest.mark.parametrize(
    "options",
    [{}, {"widths": 0.25, "scale": False}, {"centers": "ols", "widths": 0.25, "scale": False}],
)
def test_units_go_to_a_sparse_region_where_the_target_varies(options):
    rng = np.random.RandomState(19)
    x = np.append(rng.randn(950), rng.uniform(4, 6, 50))
    queries = np.linspace(4.1, 5.9, 200)
    model = RBFRegressor(12, **options).fit(x[:, None], (x > 4) * np.sin(2 * np.pi * x))
    assert rmse(model.predict(queries[:, None]), np.sin(2 * np.pi * queries)) < 0.05


def test_gas_serves_the_busy_corner_better_than_clustering():
    X, y, queries, truth = busy_corner()
    scores = {
        c: np.mean(
            [
                RBFClassifier(
                    20, centers=c, widths="auto" if c == "gas" else "nearest", random_state=s
                )
                .fit(X, y)
                .score(queries, truth)
                for s in range(3)
            ]
        )
        for c in ("gas", "lbg")
    }
    assert scores["gas"] > scores["lbg"]


def test_irrelevant_inputs_are_ignored():
    X, y, queries = square(20, rows=300, inputs=12)
    assert rmse(RBFRegressor().fit(X, y).predict(queries), hill(queries)) < 0.005


@pytest.mark.parametrize(
    ("rows", "inputs", "signal"), [(20, 3, 1), (150, 8, 1), (150, 8, 0), (60, 100, 0), (3000, 5, 1)]
)
def test_no_worse_than_ridge_on_linear_tables_and_noise(rows, inputs, signal):
    ratios = []
    for seed in range(3):
        rng = np.random.RandomState(seed)
        X = rng.randn(rows + 3000, inputs)
        y = signal * X @ rng.randn(inputs) + rng.randn(len(X))
        ours, ridge = (
            rmse(model.fit(X[:rows], y[:rows]).predict(X[rows:]), y[rows:])
            for model in (RBFRegressor(), RidgeCV(np.logspace(-3, 5, 20)))
        )
        ratios.append(ours / ridge)
    assert np.mean(ratios) < 1.02


def test_probabilities_from_a_raw_table_are_calibrated():
    rng = np.random.RandomState(0)
    rows = 4500
    frame = pd.DataFrame(
        {
            "age": rng.uniform(18, 80, rows),
            "spend": rng.lognormal(3, 0.6, rows),
            "plan": rng.choice(["basic", "pro", "None"], rows),
        }
    )
    gap = rng.rand(rows) < 0.15
    logit = (
        3 * np.exp(-(((frame.age - 30) / 9) ** 2))
        - np.log(frame.spend)
        + (frame.plan == "basic")
        + gap
        + 1.5
    )
    chance = 1 / (1 + np.exp(-logit))
    frame.loc[gap, "spend"] = np.nan
    left = rng.rand(rows) < chance
    predicted = RBFClassifier().fit(frame[:1500], left[:1500]).predict_proba(frame[1500:])[:, 1]
    assert log_loss(left[1500:], predicted) < log_loss(left[1500:], chance[1500:]) + 0.02
    assert np.polyfit(predicted, chance[1500:], 1)[0] == pytest.approx(1, abs=0.15)


def test_a_table_of_few_distinct_rows_learns_their_frequencies():
    rng = np.random.RandomState(1)
    X = rng.randint(2, size=(3000, 3))
    chance = np.where(X[:, 0] == X[:, 1], 0.8, 0.3)
    predicted = RBFClassifier().fit(X, rng.rand(3000) < chance).predict_proba(X)[:, 1]
    assert rmse(predicted, chance) < 0.04


def test_a_class_of_one_row_and_class_weights():
    X, y, queries = square(1)
    labels = (y + 0.3 * np.random.RandomState(1).randn(200) > 1.1).astype(int)
    labels[0] = 2
    plain = RBFClassifier().fit(X, labels)
    assert plain.predict_proba(queries).shape == (300, 3)
    weighted = RBFClassifier(class_weight={1: 10}).fit(X, labels)
    assert np.mean(weighted.predict(queries) == 1) > np.mean(plain.predict(queries) == 1) + 0.1


@pytest.mark.parametrize(
    "options",
    [
        {"normalize": True, "consequent": "constant"},
        {"normalize": False, "consequent": "linear"},
        {"basis": "matern3_2"},
        {"basis": "thin_plate_spline"},
        {"fit_intercept": False},
        {"refine": False},
        {"alpha": 0.001},
        {"scale": False},
        {"widths": "shared"},
    ],
)
def test_growth_obeys_what_is_fixed(options):
    X, y, queries = square(2)
    model = RBFRegressor(12, **options).fit(X, y)
    assert rmse(model.predict(queries), hill(queries)) < 0.05
    assert model.n_units_ <= 12
    assert model.normalize_ == options.get("normalize", model.normalize_)
    assert model.alpha_ == options.get("alpha", model.alpha_)
    if "consequent" in options:
        assert model.slopes_.any() == (options["consequent"] == "linear")
    if "fit_intercept" in options:
        assert not model.intercept_.any()


def test_a_target_error_stops_growth_early():
    X, y, _ = square(3)
    model = RBFRegressor(target_error=0.03).fit(X, y)
    assert rmse(model.predict(X), y) <= 0.03
    assert model.n_units_ < 8


def test_no_time_at_all_still_gives_a_usable_model(concrete):
    y = concrete.pop("compressive_strength")
    assert RBFRegressor(max_time=1e-9).fit(concrete, y).score(concrete, y) > 0.5


def test_ctrl_c_stops_a_fit_and_leaves_the_estimator_unfitted():
    X, y, _ = square(4, rows=300_000, inputs=20)
    model = RBFRegressor(n_jobs=2)  # Looking for thread limits runs callbacks that drop errors.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y)
    assert not hasattr(model, "n_units_")


def test_more_inputs_than_rows_match_a_tuned_ridge():
    rng = np.random.default_rng(11)
    factors = rng.standard_normal((560, 6))
    X = factors @ rng.standard_normal((6, 400)) + 0.5 * rng.standard_normal((560, 400))
    y = factors[:, 0] - factors[:, 1] + 0.2 * rng.standard_normal(560)
    model = RBFRegressor().fit(X[:60], y[:60])
    ridge = RidgeCV(np.logspace(-2, 5, 15)).fit(X[:60], y[:60])
    assert rmse(model.predict(X[60:]), y[60:]) < 1.1 * rmse(ridge.predict(X[60:]), y[60:])


def test_a_very_wide_table_still_ranks_its_columns():
    X = np.random.default_rng(12).standard_normal((1500, 300))
    model = RBFRegressor(600, centers="sample", widths=100.0).fit(X, 2 * X[:, 7] + X[:, 200])
    assert np.argsort(model.feature_importances_)[-2:].tolist() == [200, 7]


def test_a_few_columns_among_many_are_found_and_the_error_stays_honest():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(1300, 600)), rng.normal(size=1300)
    y = np.abs(X[:, 17]) + np.sin(X[:, 500]) + 0.1 * noise
    model = RBFRegressor().fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.6
    assert set(np.argsort(model.feature_importances_)[-2:]) == {17, 500}
    bounds = model.predict_interval(X[300:])
    assert np.mean((bounds[:, 0] < y[300:]) & (y[300:] < bounds[:, 1])) > 0.87
    assert np.median(np.diff(bounds)) < 2 * y.std()
    # Columns that were chosen on all the rows would seem to explain even noise.
    stated = RBFRegressor(recipes=["sparse"]).fit(X[:100], noise[:100]).validation_error_
    assert stated > 0.95 * noise[:100].std()
