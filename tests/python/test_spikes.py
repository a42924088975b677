"""The default's spikes, warps, codes and cycles, and everything that reads a model with them."""

import pickle
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor, plot
from runtimes import run_c, run_onnx
from support import ROOT, hill, rmse

SHOPS = 60
EFFECTS = np.random.default_rng(0).normal(size=SHOPS)


def sales(seed, rows):
    """Steps, a heavy tail, many levels, gaps and an angle."""
    rng = np.random.default_rng(seed)
    size, price, shop = rng.normal(size=rows), rng.random(rows), rng.integers(SHOPS, size=rows)
    angle = rng.uniform(-400, 400, rows)
    truth = size + 2 * (price > 0.5) + EFFECTS[shop] + np.sin(np.radians(angle))
    frame = pd.DataFrame({"size": np.exp(2 * size), "price": price, "angle": angle})
    frame["shop"] = [f"S{n:02}" for n in shop]
    frame.loc[::17, "size"] = frame.loc[::19, "shop"] = None
    return frame, truth + 0.1 * rng.normal(size=rows)


@cache
def fitted(task):
    X, y = sales(1, 900)
    y = np.digitize(y, [0, 2]) if task == "classes" else np.exp(y / 2) if task == "gamma" else y
    options = {"periodic": {"angle": 360}} | ({"loss": "gamma"} if task == "gamma" else {})
    model = (RBFClassifier if task == "classes" else RBFRegressor)(**options).fit(X, y)
    assert model.n_spikes_ > 0
    assert "shop" in model.encoded_names_
    return model, X, y


def answers(model, X):
    return getattr(model, "predict_proba", model.predict)(X).reshape(len(X), -1)


def scores(model, X):
    """What the rules add up to."""
    if model.loss == "gamma":
        return np.log(model.predict(X))
    return getattr(model, "decision_function", model.predict)(X)


def queries():
    X = sales(2, 60)[0]
    X.loc[1, "size"], X.loc[2, "price"], X.loc[3, "shop"] = 1e9, -50, "new"
    return X


TASKS = ["numbers", "classes", "gamma"]
pytestmark = pytest.mark.filterwarnings("ignore:column 'shop'")


def test_spikes_pay_on_a_rough_table_and_say_so():
    model, X, y = fitted("numbers")
    fresh, truth = sales(3, 3000)
    error = rmse(model.predict(fresh), truth)
    textbook = RBFRegressor(warp=False, periodic={"angle": 360}).fit(X, y)
    assert (textbook.n_spikes_, textbook.warps_) == (0, {})
    full = fresh.notna().all(axis=1)
    ours, theirs = (rmse(each.predict(fresh[full]), truth[full]) for each in (model, textbook))
    assert ours < 0.9 * theirs
    assert 0.85 < model.validation_error_ / error < 1.3
    assert model.candidates_[-1]["name"] == "spikes"
    assert sum(each["share"] for each in model.candidates_) == pytest.approx(1)


def test_a_smooth_table_gets_none_and_n_units_bounds_them():
    rng = np.random.default_rng(4)
    X = rng.random((800, 2))
    y = hill(X) + 0.1 * rng.normal(size=800)
    assert RBFRegressor().fit(X, y).n_spikes_ == 0
    assert RBFRegressor().fit(X, y, sample_weight=rng.lognormal(0, 0.5, 800)).n_spikes_ == 0
    model = RBFRegressor(1100).fit(*sales(5, 2500))
    assert 0 < model.n_spikes_ < model.n_units_ <= 1100


@pytest.mark.parametrize("task", TASKS)
def test_files_pickles_threads_and_single_rows_agree(task, tmp_path):
    (model, X, y), Q = fitted(task), queries()
    model.save(tmp_path / "m.rbf")
    loaded = rbfnet.load(tmp_path / "m.rbf")
    assert loaded.get_params() == model.get_params()
    again = type(model)(**model.get_params() | {"n_jobs": 1}).fit(X, y)
    for other in (loaded, pickle.loads(pickle.dumps(model)), again):
        assert_array_equal(answers(other, Q), answers(model, Q))
    assert_array_equal(answers(model, Q[7:8]), answers(model, Q)[7:8])


@pytest.mark.parametrize("task", TASKS)
def test_c_and_onnx_carry_it_all(task, tmp_path):
    model, Q = fitted(task)[0], queries()
    raw = model._fitted.raw_rows(model._table(Q), 1)
    assert_allclose(run_c(model, raw, tmp_path), answers(model, Q), atol=1e-9)
    assert_allclose(run_onnx(model, raw, tmp_path), answers(model, Q), atol=1e-9)


@pytest.mark.parametrize("suffix", ["fis", "fll"])
def test_a_fuzzy_system_names_the_option_that_suits_it(suffix, concrete, tmp_path):
    y = concrete.pop("compressive_strength")
    with pytest.raises(ValueError, match="warp=False"):
        RBFRegressor().fit(concrete, y).export(tmp_path / f"m.{suffix}")
    RBFRegressor(warp=False).fit(concrete, y).export(tmp_path / f"m.{suffix}")
    assert (tmp_path / f"m.{suffix}").stat().st_size > 0


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("by", ["rule", "input"])
def test_shares_add_up(task, by):
    model, Q = fitted(task)[0], queries()[:12]
    assert_allclose(model.explain(Q, by=by).sum(axis=1), scores(model, Q), atol=1e-8)


@pytest.mark.parametrize("task", ["numbers", "gamma"])
def test_gradients_are_by_the_users_columns(task):
    model, Q = fitted(task)[0], queries().dropna()
    names = [name for name in model.encoded_names_ if not name.startswith("sin(")]
    gradient = model.gradient(Q)
    assert gradient.shape == (len(Q), len(names))
    for column, name in [("size", "size"), ("price", "price"), ("angle", "cos(2 pi angle / 360)")]:
        step = 3e-6 * np.abs(Q[column])
        up, down = (model.predict(Q.assign(**{column: Q[column] + s})) for s in (step, -step))
        assert_allclose(gradient[:, names.index(name)], (up - down) / (2 * step), 1e-3, 1e-4)


def test_rules_and_attributes_rebuild_a_model_with_spikes(concrete):
    y = concrete.pop("compressive_strength")
    model = RBFRegressor(warp=True).fit(concrete, y)
    rules, X = model.rules(), concrete.to_numpy(float)[:40] * 1.01
    expected = model.predict(pd.DataFrame(X, columns=concrete.columns))
    assert_allclose(rules.evaluate(X)[:, 0], expected, atol=1e-8)
    h = model.activations(pd.DataFrame(X, columns=concrete.columns))
    warped = np.transpose(
        [np.interp(x, *w) for x, w in zip(X.T, model.warps_.values(), strict=True)]
    )
    rebuilt = model.intercept_ + warped @ model.linear_.T + h @ model.weights_
    assert_allclose(rebuilt[:, 0], expected, atol=1e-8)
    assert [rule.shape for rule in rules].count("spike") == model.n_spikes_ > 0
    ages = model.centers_[-model.n_spikes_ :, -1]
    assert set(ages.round(6)) <= set(concrete.age)
    lines = str(rules).splitlines()
    assert len(lines) < 50
    assert f"{len(rules) - 40} more" in lines[-1]


def test_float32_holds_spikes_whose_weights_are_moderate(concrete, tmp_path):
    y = concrete.pop("compressive_strength")
    model = RBFRegressor().fit(concrete, y)
    answers = run_c(model, concrete.to_numpy(float)[:50].copy(), tmp_path, float32=True)
    assert_allclose(answers[:, 0], model.predict(concrete[:50]), atol=1e-3 * y.std())


def test_rules_speak_of_levels_and_angles():
    texts = [rule.text for rule in fitted("numbers")[0].rules()]
    assert any("shop is S5" in text or "shop is rather S5" in text for text in texts)
    assert any("angle is about" in text for text in texts)
    assert not any("IF cos" in text or "AND cos" in text for text in texts)


def test_intervals_hold_and_strange_rows_are_not_covered():
    model, (X, y) = fitted("numbers")[0], sales(6, 3000)
    lower, upper = model.predict_interval(X).T
    assert 0.87 < np.mean((lower <= y) & (y <= upper)) < 0.96
    assert model.covered(X).mean() > 0.97
    assert not model.covered(queries()[1:4]).any()


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("tolerance", [0.1, 2])
def test_simplify_thins_the_spikes_or_drops_them(task, tolerance):
    model, X, y = fitted(task)
    smaller = model.simplify(X, y, tolerance)
    before, after = smaller.simplification_["error"]
    assert after <= before + tolerance * (1 if task == "classes" else y.std())
    assert smaller.n_units_ < (0.8 * model.n_units_ if tolerance < 1 else 200)


@pytest.mark.parametrize("task", TASKS)
def test_partial_fit_keeps_the_spikes_and_plots_draw(task):
    model, X, y = fitted(task)
    later = pickle.loads(
        pickle.dumps(type(model)(**model.get_params()).fit(X, y).partial_fit(X, y))
    )
    assert later.n_spikes_ == model.n_spikes_
    assert later.score(X, y) > model.score(X, y) - 0.02
    assert len(plot.overview(model, X, y).axes) >= 4


def test_the_command_streams_to_the_same_kind_of_model(command):
    X, y = sales(7, 40_000)
    X.assign(y=y).to_csv("t.csv", index=False)
    command("fit t.csv -t y --periodic angle=360 --recipes linear,spikes --memory 100M -o m.rbf")
    model, (fresh, truth) = rbfnet.load("m.rbf"), sales(8, 2000)
    assert f"{model.n_spikes_} of them spikes" in command("info m.rbf").stdout
    assert rmse(model.predict(fresh), truth) < 0.5


def test_spikes_do_not_cut_growth_short_on_many_clean_rows():
    rng = np.random.default_rng(11)
    X = rng.random((15_000, 2))
    y = np.sin(25 * X[:, 0]) * np.cos(19 * X[:, 1] + 5 * X[:, 0])
    model = RBFRegressor().fit(X[2000:], y[2000:] + 0.01 * rng.normal(size=13_000))
    assert rmse(model.predict(X[:2000]), y[:2000]) < 0.01


def test_a_heat_ahead_of_its_turn_ends_as_it_would_in_turn():
    X = pd.read_csv(ROOT / "examples/concrete.csv").head(400)
    y = X.pop("compressive_strength")
    for seed in range(10):
        one, four = (RBFRegressor(n_jobs=n, random_state=seed).fit(X, y) for n in (1, 4))
        assert_array_equal(one.predict(X), four.predict(X))
