import copy
import pickle

import numpy as np
import pytest

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from support import hill, rmse, square


def noisy(seed, rows):
    rng = np.random.default_rng(seed)
    X = rng.random((rows, 2))
    return X, hill(X) + 0.05 * rng.standard_normal(rows)


def given(kind=RBFRegressor, **options):
    centers = np.random.default_rng(9).random((25, 2))
    return kind(centers=centers, widths=0.2, scale=False, **{"alpha": 1e-4} | options)


@pytest.mark.parametrize(
    "options",
    [{}, {"alpha": 0}, {"fit_intercept": False}, {"normalize": True, "consequent": "linear"}],
)
@pytest.mark.parametrize("cuts", [[1, 2, 3, 50], [4500, 4501, 8000], range(500, 9000, 500)])
def test_any_split_equals_one_fit(options, cuts):
    X, y = noisy(0, 9000)
    order = np.argsort(X[:, 0])
    X, y, weights = X[order], y[order], np.random.default_rng(1).integers(1, 4, len(y))
    model = given(**options)
    for rows in np.split(np.arange(len(y)), cuts):
        model.partial_fit(X[rows], y[rows], weights[rows])
    whole = given(**options).fit(X, y, weights)
    np.testing.assert_allclose(model.predict(X), whole.predict(X), atol=1e-8)
    assert model.covered(X).mean() > 0.97
    lower, upper = model.predict_interval(X).T
    assert 0.86 < np.mean((lower <= y) & (y <= upper)) < 0.95


def test_classes_may_arrive_one_at_a_time():
    X, y = noisy(1, 600)
    labels = np.array(["low", "middle", "high"])[np.digitize(y, [0.3, 0.8])]
    model = given(RBFClassifier, class_weight={"low": 2})
    for label in ("middle", "high", "low"):
        model.partial_fit(X[labels == label], labels[labels == label], classes=set(labels))
    whole = given(RBFClassifier, class_weight={"low": 2}).fit(X, labels)
    np.testing.assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=1e-8)


def test_forgetting_is_a_weight_that_fades_with_each_row():
    X, y = noisy(2, 6000)
    y[3000:] *= -1
    model = given(forgetting=0.995)
    for rows in np.array_split(np.arange(6000), 7):
        model.partial_fit(X[rows], y[rows])
    faded = given().fit(X, y, 0.995 ** np.arange(6000)[::-1])
    np.testing.assert_allclose(model.predict(X), faded.predict(X), atol=1e-8)
    assert rmse(model.predict(X), -hill(X)) < 0.04
    assert np.median(np.diff(model.predict_interval(X))) < 0.25


@pytest.mark.parametrize("centers", ["grow", "kmeans", "ols"])
def test_more_rows_improve_any_placement_and_move_no_unit(centers):
    model = RBFRegressor(30, centers=centers).fit(*noisy(3, 150))
    queries = square(0)[2]
    before, units = rmse(model.predict(queries), hill(queries)), model.centers_
    for seed in range(4, 10):
        model.partial_fit(*noisy(seed, 1000))
    assert rmse(model.predict(queries), hill(queries)) < 0.8 * before
    np.testing.assert_array_equal(model.centers_, units)


def test_a_grown_classifier_follows_a_drifting_boundary():
    X = np.random.default_rng(4).random((6000, 2))
    model = RBFClassifier(forgetting=0.998).partial_fit(X[:1000], X[:1000, 0] > 0.5)
    edges = np.linspace(0.5, 0.65, 50)
    for rows, edge in zip(np.split(X[1000:], 50), edges, strict=True):
        model.partial_fit(rows, rows[:, 0] > edge)
    assert model.score(X, X[:, 0] > 0.64) > 0.97


@pytest.mark.parametrize("n_units", ["auto", 120])
def test_a_gas_grows_into_new_ground_and_remembers_the_old(n_units):
    X, y = noisy(5, 8000)
    order = np.argsort(X[:, 0] > 0.5, kind="stable")
    model, counts = RBFRegressor(n_units, centers="gas"), []
    for rows in np.split(order, 40):
        counts.append(model.partial_fit(X[rows], y[rows]).n_units_)
    assert counts == sorted(counts)
    assert counts[0] < counts[-1] <= (400 if n_units == "auto" else n_units)
    assert rmse(model.predict(X), hill(X)) < (0.03 if n_units == "auto" else 0.1)


@pytest.mark.parametrize("make", [given, RBFRegressor])
def test_a_resumable_file_goes_on_and_an_ordinary_one_stays_small(make, tmp_path):
    model = make().fit(*noisy(6, 800))
    model.save(tmp_path / "plain.rbf")
    model.save(tmp_path / "resumable.rbf", resumable=True)
    twins = [rbfnet.load(tmp_path / "resumable.rbf"), copy.deepcopy(model)]
    assert len(pickle.dumps(model)) < 2 * (tmp_path / "plain.rbf").stat().st_size + 4000
    X, y = noisy(7, 5000)
    for each in (model, *twins):
        each.partial_fit(X, y)
    twins.append(pickle.loads(pickle.dumps(model)))
    expected = model.partial_fit(X[:9], y[:9]).predict(X)
    for twin in twins:
        np.testing.assert_array_equal(twin.partial_fit(X[:9], y[:9]).predict(X), expected)
    with pytest.raises(ValueError, match="resumable=True"):
        rbfnet.load(tmp_path / "plain.rbf").partial_fit(X, y)


def test_a_failed_call_leaves_the_model_as_it_was():
    X, y = noisy(8, 300)
    model = given(RBFClassifier).partial_fit(X, y > 0.5)
    untouched = copy.deepcopy(model)
    bad = X.copy()
    bad[299, 1] = np.inf
    for rows, labels, cause in [
        (bad, y > 0, "row 299"),
        (X, 2 * (y > 0), "not among"),
        (X[:, :1], y > 0, "features"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.partial_fit(rows, labels)
    for each in (model, untouched):
        each.partial_fit(X, y > 0.4)
    np.testing.assert_array_equal(model.predict_proba(X), untouched.predict_proba(X))


def test_later_frames_are_matched_by_name(penguins):
    rows = penguins.dropna().sample(frac=1, random_state=0)
    y = rows.pop("body_mass_g")
    model = RBFRegressor(20, centers="kmeans").partial_fit(rows[:100], y[:100])
    twin = copy.deepcopy(model).partial_fit(rows[100:].iloc[:, ::-1], y[100:])
    np.testing.assert_array_equal(
        model.partial_fit(rows[100:], y[100:]).predict(rows), twin.predict(rows)
    )
    assert model.score(rows, y) > 0.8


FORGETFUL = [
    {},
    {"centers": "kmeans", "n_units": 25, "consequent": "linear", "normalize": True},
    {"centers": "gas", "n_units": 40},
]


@pytest.mark.parametrize("options", FORGETFUL)
@pytest.mark.parametrize(("calls", "rows"), [(600, 1), (40, 100), (1, 5000)])
def test_idling_forgets_nothing_else(options, calls, rows):
    model = RBFRegressor(forgetting=0.99, **options).fit(*noisy(10, 1500))
    queries, rng = square(0)[2], np.random.default_rng(0)
    for _ in range(calls):
        idle = rng.normal(0.2, 0.005, (rows, 2))
        model.partial_fit(idle, hill(idle) + 0.05 * rng.standard_normal(rows))
    assert rmse(model.predict(queries), hill(queries)) < 0.04
    assert model.covered(queries).mean() > 0.9


@pytest.mark.parametrize("options", FORGETFUL)
@pytest.mark.parametrize("rows", [1, 100])
def test_a_plant_that_changes_is_followed(options, rows):
    model = RBFRegressor(forgetting=0.995, **options).fit(*noisy(11, 1500))
    X, y = noisy(12, 1500)
    for piece in np.split(np.arange(1500), 1500 // rows):
        model.partial_fit(X[piece], y[piece] + 1)
    queries = square(0)[2]
    assert rmse(model.predict(queries), hill(queries) + 1) < 0.1
