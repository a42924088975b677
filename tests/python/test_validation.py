"""What a model says of its own error must hold on fresh rows, however its rows depend."""

import json

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.signal import lfilter
from sklearn.model_selection import GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from support import hill, rmse

METHODS = [{}, {"centers": "kmeans"}, {"centers": "ols", "n_units": 60}]


def inside(model, X, y):
    lower, upper = model.predict_interval(X).T
    return (lower <= y) & (y <= upper)


def assert_honest(model, X, y, least=0.8):
    assert least < model.validation_error_ / rmse(model.predict(X), y) < 1.3
    assert 0.82 < inside(model, X, y).mean() < 0.97


def noisy(seed, rows):
    rng = np.random.default_rng(seed)
    X = rng.random((rows, 2))
    return X, hill(X) + 0.1 * rng.standard_normal(rows)


def patients(seed, count, visits=10):
    """Four inputs and most of the noise belong to the patient; one input to the visit."""
    rng = np.random.default_rng(seed)
    who = np.repeat(np.arange(count), visits)
    X = np.c_[rng.normal(size=(count, 4))[who], rng.normal(size=len(who))]
    noise = 0.7 * rng.normal(size=count)[who] + 0.1 * rng.normal(size=len(who))
    return X, X[:, 0] + np.sin(2 * X[:, 4]) + noise, who


def drifting(seed, rows):
    def slow(shape):
        return lfilter([np.sqrt(1 - 0.95**2)], [1, -0.95], rng.normal(size=shape), axis=0)

    rng = np.random.default_rng(seed)
    X = slow((rows, 5))
    return X, X[:, 0] - X[:, 1] + 0.7 * slow(rows)


@pytest.mark.parametrize("options", METHODS)
def test_declared_groups_are_held_out_whole(options):
    X, y, who = patients(0, 120)
    model = RBFRegressor(**options).fit(X, y, groups=who)
    fresh = patients(1, 2000, 1)[:2]
    assert_honest(model, *fresh)
    assert model.covered(fresh[0]).mean() > 0.9
    assert_honest(model.simplify(X, y, groups=who), *fresh)


def test_strangers_are_not_covered_when_groups_were_not_declared(tmp_path):
    X, y, _ = patients(2, 100, 15)
    later = np.arange(len(y)) % 5 == 0
    RBFRegressor().fit(X[~later], y[~later]).save(tmp_path / "m.rbf")
    model = rbfnet.load(tmp_path / "m.rbf")
    assert model.covered(X[later]).mean() > 0.95
    strangers, truth, _ = patients(3, 2000, 1)
    assert np.mean(model.covered(strangers) & ~inside(model, strangers, truth)) < 0.1


def test_groups_mean_the_same_however_they_are_named_and_ordered():
    X, y, who = patients(4, 40)
    model = RBFRegressor(20, centers="kmeans")
    expected = model.fit(X, y, groups=who).validation_error_
    order = np.random.default_rng(0).permutation(len(y))
    names = pd.Series(who).map("patient {}".format).to_numpy()
    again = model.fit(X[order], y[order], groups=names[order]).validation_error_
    assert again == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [(np.zeros(50), "one group"), (np.arange(49), "49"), (np.r_[np.nan, 1:50], "row 0")],
)
def test_bad_groups_are_named(groups, cause):
    with pytest.raises(ValueError, match=cause):
        RBFRegressor().fit(*noisy(0, 50), groups=groups)


def test_groups_are_routed_as_metadata():
    X, y, who = patients(5, 60)
    with sklearn.config_context(enable_metadata_routing=True):
        model = RBFRegressor(centers="kmeans").set_fit_request(groups=True)
        results = cross_validate(
            make_pipeline(StandardScaler(), model),
            X,
            y,
            cv=GroupKFold(2),
            params={"groups": who},
            return_estimator=True,
        )
    assert min(pipeline[-1].validation_error_ for pipeline in results["estimator"]) > 0.55


@pytest.mark.parametrize(("count", "memory"), [(100, "1G"), (400, "30M")])
def test_the_command_holds_groups_out_in_memory_and_streamed(command, count, memory):
    X, y, who = patients(6, count, 10 if memory == "1G" else 250)
    frame = pd.DataFrame(X.round(4), columns=list("abcde"))
    frame.assign(y=y.round(4), who=[f"p{n}" for n in who]).to_csv("t.csv", index=False)
    command(f"fit t.csv -t y --groups who --centers kmeans --units 200 --memory {memory} -o m.rbf")
    model = rbfnet.load("m.rbf")
    assert list(model.feature_names_in_) == list("abcde")
    fresh, truth, _ = patients(7, 2000, 1)
    assert_honest(model, pd.DataFrame(fresh, columns=list("abcde")), truth)
    pd.read_csv("t.csv").groupby("who").head(10).to_csv("some.csv", index=False)
    command("simplify m.rbf some.csv --groups who -o s.rbf")
    assert_honest(rbfnet.load("s.rbf"), pd.DataFrame(fresh, columns=list("abcde")), truth)


@pytest.mark.parametrize("options", METHODS)
def test_copies_of_a_row_are_held_out_together(options):
    X, y = noisy(8, 400)
    copies = np.repeat(np.arange(400), np.random.default_rng(0).integers(1, 9, 400))
    assert_honest(RBFRegressor(**options).fit(X[copies], y[copies]), *noisy(9, 3000))


def test_a_row_that_recurs_by_nature_is_learned():
    def plant(seed, rows):
        X, y = noisy(seed, rows)
        X[: rows // 2], y[: rows // 2] = 0, -3
        return X, y

    model, (X, y) = RBFRegressor().fit(*plant(10, 1500)), plant(11, 4000)
    assert rmse(model.predict(X), y) < 0.1
    assert model.validation_error_ < 0.15


@pytest.mark.parametrize("options", METHODS[:2])
def test_later_rows_validate_earlier_ones(options):
    X, y = drifting(12, 6000)
    model = RBFRegressor(validation="time", **options).fit(X[:1500], y[:1500])
    assert_honest(model, X[1500:], y[1500:], least=0.75)


def test_time_order_survives_streaming(command):
    X, y = drifting(13, 2000)
    rows = np.repeat(np.arange(1500), 60)
    jitter = 0.01 * np.random.default_rng(0).normal(size=(len(rows), 5))
    frame = pd.DataFrame((X[rows] + jitter).round(4), columns=list("abcde"))
    frame.assign(y=y[rows].round(4)).to_csv("t.csv", index=False)
    command("fit t.csv -t y --validation time --centers kmeans --units 200 --memory 30M -o m.rbf")
    model = rbfnet.load("m.rbf")
    error = rmse(model.predict(pd.DataFrame(X[1500:], columns=list("abcde"))), y[1500:])
    assert model.validation_error_ > 0.7 * error


@pytest.mark.parametrize(("validation", "covered"), [("auto", 0), ("time", 1)])
def test_later_dates_are_covered_only_if_later_rows_were_held_out(validation, covered):
    X, y = drifting(14, 620)
    frame = pd.DataFrame({"x": X[:, 0], "day": pd.date_range("2025-01-01", periods=620)})
    model = RBFRegressor(validation=validation).fit(frame[:600], y[:600])
    assert model.covered(frame[:600]).mean() > 0.95
    assert model.covered(frame[600:]).mean() == pytest.approx(covered, abs=0.2)


@pytest.mark.parametrize(
    "options",
    [
        {"centers": "ols", "n_units": 100, "widths": 0.7, "alpha": 1e-3},
        {"centers": "gas", "n_units": 60, "alpha": 1e-3},
        {"centers": "kmeans", "n_units": 30, "refine": True},
        {},
    ],
)
def test_rows_that_chose_the_units_do_not_judge_them(options):
    rng = np.random.default_rng(15)
    X, y = rng.normal(size=(3200, 5)), rng.normal(size=3200)
    assert_honest(RBFRegressor(**options).fit(X[:200], y[:200]), X[200:], y[200:], least=0.85)


@pytest.mark.parametrize("options", [{"alpha": 1e4}, {"alpha": 0}, {"solver": "cg"}])
def test_weights_solved_again_state_their_own_error(options):
    assert_honest(RBFRegressor(**options).fit(*noisy(16, 500)), *noisy(17, 3000), least=0.85)


def test_a_simplified_model_states_its_own_error():
    def two_hills(seed, rows):
        X, y = noisy(seed, rows)
        return X, y + hill(1 - X[:, ::-1] ** 2)

    X, y = two_hills(18, 600)
    model = RBFRegressor().fit(X, y)
    smaller = model.simplify(X, y, tolerance=0.6)
    assert smaller.validation_error_ > 1.3 * model.validation_error_
    assert_honest(smaller, *two_hills(19, 3000))


@pytest.mark.parametrize("options", [*METHODS, {"centers": "gas", "n_units": 20}])
@pytest.mark.parametrize("factor", [2.0**-20, 2.0**20])
def test_scaling_all_weights_changes_nothing(options, factor):
    X, y = noisy(20, 300)
    weights = np.random.default_rng(0).integers(1, 5, 300)
    plain, scaled = (RBFRegressor(**options).fit(X, y, k * weights) for k in (1, factor))
    np.testing.assert_allclose(scaled.predict_interval(X), plain.predict_interval(X), atol=1e-6)
    assert scaled.validation_error_ == pytest.approx(plain.validation_error_, rel=1e-6)


def rare_class(seed, rows):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 2))
    return X, rng.logistic(size=rows) < 1.5 * X[:, 0] + np.sin(2 * X[:, 1]) - 4


@pytest.mark.parametrize("class_weight", ["balanced", {True: 20, False: 1}])
def test_class_weights_survive_simplifying_and_resuming(class_weight, tmp_path):
    X, y = rare_class(21, 2000)
    RBFClassifier(class_weight=class_weight).fit(X, y).save(tmp_path / "m.rbf", resumable=True)
    model = rbfnet.load(tmp_path / "m.rbf")
    fresh, truth = rare_class(22, 8000)
    assert model.simplify(X, y).predict(fresh[truth]).mean() > 0.7
    assert model.partial_fit(*rare_class(23, 20_000)).predict(fresh[truth]).mean() > 0.7


def test_sample_weights_survive_simplifying():
    X, y = noisy(24, 800)
    spoiled = np.arange(800) % 2 == 0
    y, weights = y + 3 * spoiled, np.where(spoiled, 1e-4, 1)
    model = RBFRegressor(40, centers="kmeans").fit(X, y, weights)
    assert rmse(model.simplify(X, y, sample_weight=weights).predict(X), hill(X)) < 0.1
    with pytest.warns(UserWarning, match="weight for each row"):
        model.simplify(X, y)


@pytest.mark.parametrize("solver", ["cg", "gradient"])
@pytest.mark.parametrize("alpha", [0, 1e-6, 1])
@pytest.mark.parametrize("rows", [40, 400])
def test_all_solvers_agree(solver, alpha, rows):
    X, y = noisy(25, rows)
    options = {"centers": "kmeans", "widths": "nearest", "consequent": "linear", "alpha": alpha}
    direct, other = (RBFRegressor(30, solver=s, **options).fit(X, y) for s in ("direct", solver))
    queries = noisy(26, 500)[0]
    np.testing.assert_allclose(other.predict(queries), direct.predict(queries), atol=2e-3)


def test_candidates_show_every_recipe_and_its_share(command, concrete):
    y = concrete.pop("compressive_strength")
    model = RBFRegressor().fit(concrete, y)
    table = pd.DataFrame(model.candidates_).set_index("name")
    assert {"constant", "linear", "tied", "sparse"} <= set(table.index)
    assert table.share.sum() == pytest.approx(1)
    assert table.validation_error["constant"] == pytest.approx(y.std(), rel=0.05)
    assert table.share.idxmax() == table.validation_error.idxmin()
    model.save("m.rbf")
    assert json.loads(command("info m.rbf --json").stdout)["candidates"] == model.candidates_
    assert all(name in command("info m.rbf").stdout for name in table.index)


@pytest.mark.parametrize(
    "name",
    ["constant", "linear", "tied", "sparse", "local", "partition", "local_linear", "projection"],
)
def test_any_recipe_runs_alone(name):
    model = RBFRegressor(recipes=[name]).fit(*noisy(27, 300))
    assert [(each["name"], each["share"]) for each in model.candidates_] == [(name, 1)]
    assert_honest(model, *noisy(28, 2000))


def test_the_order_of_recipes_does_not_matter():
    X, y = noisy(29, 300)
    names = ["sparse", "linear", "tied"]
    forward, backward = (RBFRegressor(recipes=r).fit(X, y) for r in (names, names[::-1]))
    np.testing.assert_array_equal(forward.predict(X), backward.predict(X))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"recipes": ["spline"]}, "the recipes are"),
        ({"recipes": ["tied"], "centers": "kmeans"}, "belong to growth"),
        ({"recipes": ["sparse"], "normalize": True}, "cannot keep to"),
        ({"validation": "later"}, "time"),
    ],
)
def test_impossible_requests_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        RBFRegressor(**options).fit(*noisy(0, 50))
