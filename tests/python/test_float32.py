"""Prediction in float32 stays within 1e-5 of the targets' deviation, or is not used."""

import io

import numpy as np
import pandas as pd
import pytest

from rbfnet import RBFClassifier, RBFRegressor

PLAIN = {"n_units": 300, "centers": "sample", "widths": 2.0, "alpha": 0.1}


def rows(count, inputs=16, seed=0):
    X = np.random.default_rng(seed).normal(size=(count, inputs))
    return X, np.tanh(X[:, 0] * X[:, 1]) + X[:, -1]


@pytest.mark.parametrize("origin", [0, 1e9])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"basis": "matern3_2"},
        {"widths": "nearest", "alpha": 1.0},
        {"n_units": 10, "consequent": "linear", "normalize": True, "alpha": 10.0},
    ],
)
def test_it_is_used_and_close(options, origin):
    X, y = rows(3000)
    model = RBFRegressor(**PLAIN | options).fit(X + origin, y + origin / 1e3)
    fresh = rows(20_000, seed=1)[0] + origin
    errors = np.abs(model.predict(fresh, float32=True) - model.predict(fresh))
    assert np.mean(errors > 0) > 0.5
    assert errors.max() < 1e-5 * y.std()


@pytest.mark.parametrize("seed", range(12))
def test_no_model_or_row_strays(seed):
    rng = np.random.default_rng(seed)
    X, y = rows(600, rng.choice([2, 4, 16]))
    options = {
        "n_units": int(rng.choice([5, 60, 200])),
        "widths": float(rng.choice([0.1, 1, 3, 10])),
        "alpha": float(rng.choice([0, 1e-6, 1e-2])),
        "normalize": seed % 2 == 0,
        "consequent": "linear" if seed % 3 == 0 else "constant",
    }
    model = RBFRegressor(**PLAIN | options).fit(X, y)
    fresh = rng.normal(size=(5000, X.shape[1])) * rng.choice([1, 1, 3, 100, 1e30], (5000, 1))
    errors = model.predict(fresh, float32=True) - model.predict(fresh)
    assert np.abs(errors).max() < 1e-5 * y.std()


@pytest.mark.parametrize("level", [0, 1000])
@pytest.mark.parametrize("loss", ["squared", "gamma"])
def test_a_target_far_from_zero_with_no_intercept(level, loss):
    X, y = rows(1000)
    model = RBFRegressor(**PLAIN | {"widths": 30.0}, fit_intercept=False, loss=loss)
    model.fit(X, y + 10 + level)
    assert np.abs(model.predict(X, float32=True) - model.predict(X)).max() < 1e-5 * y.std()


def test_float32_input_asks_for_it_and_rows_are_independent():
    X, y = rows(1000)
    single = X.astype(np.float32)
    model = RBFRegressor(**PLAIN).fit(X, y)
    found = model.predict(single)
    assert found.tolist() == model.predict(single.astype(float), float32=True).tolist()
    assert found.tolist() != model.predict(single, float32=False).tolist()
    assert (
        model.predict(single, float32=False).tolist()
        == model.predict(1.0 * single.astype(float)).tolist()
    )
    assert found[::-7].tolist() == model.predict(single[::-7]).tolist()
    assert found[5] == model.predict(single[5:6])[0]


def test_classes_and_the_command(command):
    X, y = rows(1000)
    frame = pd.DataFrame(X).add_prefix("c")
    model = RBFClassifier(**PLAIN).fit(frame, y > 0)
    found = model.predict_proba(frame, float32=True)
    assert 0 < np.abs(found - model.predict_proba(frame)).max() < 2e-5
    model.save("m.rbf")
    frame.to_csv("t.csv", index=False)
    text = io.StringIO(command("predict m.rbf t.csv --proba --float32").stdout)
    assert pd.read_csv(text, engine="pyarrow").p_True.tolist() == found[:, 1].tolist()
