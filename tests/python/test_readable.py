"""Rules for a reader: few, short, and the whole model."""

import json
import pickle
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeRegressor

import rbfnet
from rbfnet import RBFClassifier, RBFFeatures, RBFRegressor, plot
from runtimes import run_c, run_onnx
from support import loans, raw_rows, rmse

NUMBER = r"(-?[\d.]+(?:e[-+]\d+)?)"
TASKS = ["numbers", "two", "many", "poisson"]
pytestmark = pytest.mark.filterwarnings("ignore:column 'job'")


@cache
def fitted(task):
    X, y = loans(0, 1000)
    if task == "numbers":
        y = pd.Series(250 * y, name="loss")
    elif task == "poisson":
        y = np.random.default_rng(0).poisson(np.exp(y / 2))
    else:
        y = np.digitize(y, [1] if task == "two" else [-0.7, 0, 0.6, 1.3, 2.5])
    kind = RBFClassifier if task in ("two", "many") else RBFRegressor
    options = {"loss": "poisson"} if task == "poisson" else {}
    return kind(max_conditions=3, **options).fit(X, y), X, y


def scores(model, X):
    values = getattr(model, "decision_function", model.predict)(X).reshape(len(X), -1)
    return np.log(values) if model.loss == "poisson" else values


def degree(text, X):
    """What a reader would make of one condition, with nothing but its words."""
    column, says = text.split(" is ", 1)
    cells = X[column]
    if bounds := re.findall(rf"(above|below) about {NUMBER} \(± {NUMBER}\)", says):
        true = 1
        for side, threshold, width in bounds:
            past = (cells - float(threshold)) / float(width)
            true = true * (1 + np.tanh(past if side == "above" else -past)) / 2
        return true.fillna(1.0 * says.endswith(" or empty"))
    negated = says.startswith(("not ", "none of "))
    listed = re.split(", | n?or ", re.sub(r"^(not|n?one of) |[{}]", "", says))
    return 1.0 * (cells.astype(object).fillna("empty").isin(listed) != negated)


def by_hand(printed, X):
    """Each output that the printed rules name."""
    printed = printed.replace("the score of ", "")
    start = re.search(r"START with (.*)", printed)[1]
    totals = {
        name: float(value) for name, value in re.findall(rf"(.+?) at {NUMBER}(?:, |$)", start)
    }
    for asks, adds in re.findall(r"\d+\. IF (.*) THEN add (.*)    \(.*% of rows\)", printed):
        firing = np.prod([degree(condition, X) for condition in asks.split(" AND ")], axis=0)
        for amount, name in re.findall(rf"{NUMBER} to (.+?)(?:, |$)", adds):
            totals[name] = totals[name] + float(amount) * firing
    return np.column_stack(list(totals.values()))


@pytest.mark.parametrize("task", TASKS)
def test_the_printed_rules_are_the_whole_model(task):
    model, X = fitted(task)[0], loans(1, 200)[0]
    X.loc[0, "income"], X.loc[1, "age"], X.loc[2, "job"] = 1e9, -50, "pilot"
    rules = model.rules()
    assert_allclose(by_hand(str(rules), X), scores(model, X), rtol=1e-9, atol=1e-9)
    assert 2 < model.n_units_ == len(rules) - 1 <= 12
    assert len(str(rules)) < 4000
    assert model.n_spikes_ == np.count_nonzero(model.linear_) == len(model.warps_) == 0
    for rule in rules[1:]:
        columns = [condition.column for condition in rule.conditions]
        assert 1 <= len(set(columns)) == len(columns) <= 3
        assert " AND ".join(condition.text for condition in rule.conditions) in rule.text


@pytest.mark.parametrize("task", ["numbers", "two"])
def test_text_frame_and_json_agree_on_every_number(task):
    rules = fitted(task)[0].rules()
    frame, entries = rules.to_frame(), json.loads(rules.to_json())["rules"]
    for (_, row), entry in list(zip(frame.iterrows(), entries, strict=True))[1:]:
        said = [float(number) for number in re.findall(rf"(?:about|±|add) {NUMBER}", row["text"])]
        cells = row.filter(regex="^(above|below)( width)?:|^then").dropna()
        assert sorted(said) == sorted(cells.drop("then: 0", errors="ignore"))
        clauses = [clause for each in entry["conditions"] for clause in each["clauses"]]
        numbers = [c[key] for c in clauses if "width" in c for key in ("threshold", "width")]
        assert sorted(said) == sorted([*numbers, entry["constants"][-1]])
        assert max(len(f"{abs(number):g}".replace(".", "").strip("0")) for number in said) <= 5


def test_it_finds_the_rule_that_made_the_data_and_states_its_error():
    model, X, y = fitted("numbers")
    assert {c.column for c in model.rules()[1].conditions} == {"income", "job"}
    assert "job is one of {other, part-time}" in model.rules()[1].text
    assert model.rules().to_frame()["below: income"][1] == pytest.approx(89.5, abs=1)
    assert model.feature_importances_[-1] < 1e-3
    spreads = model.explain(X)[:, 1:].std(axis=0)
    assert (np.diff(spreads) < 0.01 * spreads[0]).all()

    fresh, truth = loans(2, 3000)
    error = rmse(model.predict(fresh), 250 * truth)
    tree = DecisionTreeRegressor(max_leaf_nodes=12).fit(pd.get_dummies(X), y)
    assert error < 0.7 * rmse(tree.predict(pd.get_dummies(fresh)), 250 * truth)
    assert 0.85 < model.validation_error_ / error < 1.35
    lower, upper = model.predict_interval(fresh).T
    assert 0.86 < np.mean((lower <= 250 * truth) & (250 * truth <= upper)) < 0.96


@pytest.mark.parametrize("task", ["numbers", "two"])
def test_files_threads_order_and_single_rows_agree(task, tmp_path):
    model, X, y = fitted(task)
    model.save(tmp_path / "m.rbf")
    loaded = rbfnet.load(tmp_path / "m.rbf")
    assert loaded.get_params() == model.get_params()
    again = type(model)(max_conditions=3, n_jobs=1).fit(X[::-1], y[::-1])
    for other in (loaded, pickle.loads(pickle.dumps(model)), again):
        assert str(other.rules()) == str(model.rules())
        assert_array_equal(scores(other, X[7:8]), scores(model, X)[7:8])


def test_gradients_and_evaluate_follow_the_model():
    model, X = fitted("numbers")[0], loans(3, 50)[0].dropna()
    for column in ("income", "debt", "age"):
        up, down = (model.predict(X.assign(**{column: X[column] + h})) for h in (1e-4, -1e-4))
        slopes = model.gradient(X)[:, model.encoded_names_.index(column)]
        assert_allclose(slopes, (up - down) / 2e-4, rtol=1e-4, atol=1e-6)
    encoded = pd.get_dummies(X, prefix_sep="=").reindex(columns=model.encoded_names_, fill_value=0)
    assert_allclose(model.rules().evaluate(encoded)[:, 0], model.predict(X), atol=1e-7)


def test_simplify_keeps_the_rules_readable():
    model, X, y = fitted("numbers")
    smaller = model.simplify(X, y, tolerance=0.08)
    assert 1 <= smaller.n_units_ < model.n_units_
    assert rmse(smaller.predict(X), y) <= rmse(model.predict(X), y) + 0.08 * y.std()
    assert_allclose(by_hand(str(smaller.rules()), X), scores(smaller, X), atol=1e-7)


def test_cycles_and_dates_are_told_in_their_own_terms(tmp_path):
    rng = np.random.default_rng(4)
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.uniform(0, 60, 1200), "D")
    X = pd.DataFrame({"when": when, "wind": rng.uniform(-400, 400, 1200)})
    y = 3.0 * (abs(when.hour - 13.5) < 3) + 2 * (when > "2024-02-10")
    y = y + 2 * (np.cos(np.radians(X.wind)) > 0.7) + 0.2 * rng.normal(size=1200)
    model = RBFRegressor(3, max_conditions=1, periodic={"wind": 360}).fit(X, y)
    text = str(model.rules())
    assert re.search(r"the hour of when is within about (2\.9|3|8\.9|9).* hours of (14|2):00", text)
    assert re.search(r"when is (after|before) about 2024-02-(09|10)", text)
    assert re.search(r"wind is within about (4[4-7]|13[3-6]).* of (0|180) THEN", text)
    assert_allclose(model.predict(X.assign(wind=X.wind + 720)), model.predict(X), atol=1e-9)
    for runtime in (run_c, run_onnx):
        assert_allclose(
            runtime(model, raw_rows(model, X), tmp_path)[:, 0], model.predict(X), atol=1e-6
        )


def test_many_long_levels_still_make_short_rules():
    rng = np.random.default_rng(5)
    codes = rng.integers(40, size=(1500, 3))
    X = pd.DataFrame(codes, columns=["a", "b", "c"]).map("the branch office number {}".format)
    y = rng.normal(size=40)[codes].prod(axis=1) + rng.normal(size=40)[codes].sum(axis=1)
    assert len(str(RBFRegressor(max_conditions=4).fit(X, y).rules())) < 4000


@pytest.mark.parametrize("rows", [1, 3, 60])
def test_with_nothing_to_learn_there_is_only_a_start(rows, tmp_path):
    X = np.random.default_rng(6).normal(size=(rows, 2))
    model = RBFRegressor(max_conditions=2).fit(X, np.full(rows, 7.25))
    assert [rule.text for rule in model.rules()] == ["START with y at 7.25"]
    assert_allclose(run_c(model, X, tmp_path), 7.25)


@pytest.mark.parametrize("loss", ["squared", "huber", "absolute"])
def test_wild_cells_and_wild_targets_do_no_harm(loss):
    (X, y), (fresh, truth) = loans(0, 1000), loans(1, 1000)
    X.loc[3, "age"], X.loc[4, "income"], y[5] = 9.97e36, -9999, 1e6
    assert rmse(RBFRegressor(max_conditions=3, loss=loss).fit(X, y).predict(fresh), truth) < 0.3


def test_class_weights_move_the_odds():
    model, X, y = fitted("two")
    weighed = RBFClassifier(max_conditions=3, class_weight={0: 1, 1: 5}).fit(X, y)
    shift = weighed.decision_function(X) - model.decision_function(X)
    assert np.median(shift) == pytest.approx(np.log(5), abs=0.3)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_an_ordered_category_keeps_its_order(library):
    order = ["low", "medium", "high", "extreme", "absurd"]
    codes = np.random.default_rng(7).integers(5, size=200)
    X = pd.DataFrame({"grade": pd.Categorical.from_codes(codes, order, ordered=True)})
    if library == "polars":
        pl = pytest.importorskip(library)
        X = pl.DataFrame({"grade": pl.Series(list(X.grade), dtype=pl.Enum(order))})
    elif library == "pyarrow":
        X = pytest.importorskip(library).table(X)
    model = RBFRegressor(max_conditions=1).fit(X, 1.0 * np.isin(codes, [1, 2]))
    assert "{medium, high}" in str(model.rules())
    assert [
        label.get_text() for label in plot.response(model, X, "grade").get_xticklabels()
    ] == order


def test_pictures_draw_the_clauses():
    X = np.random.default_rng(8).random((300, 2))
    y = (X[:, 0] > 0.4) * (X[:, 1] < 0.7)
    model = RBFRegressor(max_conditions=2).fit(X, 1.0 * y)
    steps, curve = plot.memberships(model, 0).lines[0].get_data()
    assert steps[np.argmax(curve > 0.5)] == pytest.approx(0.4, abs=0.02)
    assert "half their height" in plot.overview(model, X, 1.0 * y).axes[0].get_title()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"max_conditions": 0}, "at least 1"),
        ({"centers": "kmeans"}, "leave centers at its default"),
        ({"consequent": "linear"}, "leave consequent at its default"),
        ({"n_units": 5000}, "at most 200 rules"),
    ],
)
def test_what_it_cannot_keep_is_refused(options, reason):
    with pytest.raises(ValueError, match=reason):
        RBFRegressor(**{"max_conditions": 2} | options).fit(*loans(0, 50))


def test_it_needs_all_the_rows_and_a_target():
    model, X, y = fitted("numbers")
    with pytest.raises(ValueError, match="partial_fit cannot keep to max_conditions"):
        pickle.loads(pickle.dumps(model)).set_params(max_conditions=None).partial_fit(X, y)
    with pytest.raises(ValueError, match="need a target"):
        RBFFeatures(centers="grow", max_conditions=2).fit(X)


def test_the_command_prints_the_same_rules(command, penguins):
    command("fit penguins.csv -t species -o m.rbf --max-conditions 2")
    model = RBFClassifier(max_conditions=2).fit(penguins.drop(columns="species"), penguins.species)
    assert command("rules m.rbf").stdout.strip() == str(model.rules())
    assert command("explain m.rbf penguins.csv").stdout.startswith("rule_0:Adelie,")
