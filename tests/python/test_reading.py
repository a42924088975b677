"""Rules, explanations, simplification, coverage and intervals."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rbfnet
from problems import busy_corner
from rbfnet import RBFClassifier, RBFRegressor
from support import TEXTBOOK, cantilever, hill, rmse, square

KINDS = [
    {"n_units": 8},
    {"centers": "kmeans"},
    {"centers": "gas", "n_units": 6, "consequent": "linear"},
]


@pytest.mark.parametrize("options", KINDS)
def test_rules_and_shares_reproduce_the_model(options, concrete):
    y = concrete.pop("compressive_strength")
    model = RBFRegressor(**options).fit(concrete, y)
    predicted, rules = model.predict(concrete), model.rules()
    assert_allclose(rules.evaluate(concrete)[:, 0], predicted, atol=1e-7)
    assert rules.to_frame().coverage.is_monotonic_decreasing
    for by, shares in (("rule", len(rules)), ("input", 9)):
        explained = model.explain(concrete[:50], by=by)
        assert explained.shape == (50, shares)
        assert_allclose(explained.sum(axis=1), predicted[:50], atol=1e-7)


def test_a_rule_reads_in_the_users_names_and_units():
    frame = pd.DataFrame(
        {
            "age": [20.0, 28, 60, 70],
            "idle": [1.0, 2, 3, 4],
            "plan": ["basic", "basic", "pro", "pro"],
        }
    )
    model = RBFRegressor(
        centers=[[28, 0, 1, 0], [65, 0, 0, 1]],
        widths=[[9, np.inf, 0.2, 0.2]] * 2,
        normalize=True,
        alpha=0,
    )
    model.fit(frame, pd.Series([41.2, 41.2, 7, 7], name="strength"), [2, 2, 1, 1])
    assert (
        str(model.rules()[0]) == "IF age is about 28 (± 9) AND plan is basic THEN strength = 41.2"
    )
    assert model.rules()[0].coverage == pytest.approx(2 / 3)


def test_other_bases_are_not_rules():
    with pytest.raises(ValueError, match="not a product"):
        RBFRegressor(centers="kmeans", basis="cubic").fit(*square(0)[:2]).rules()


def test_shares_and_importances_find_the_columns_that_matter():
    X = np.random.RandomState(0).rand(400, 3)
    model = RBFRegressor().fit(X, 2 * X[:, 0] + X[:, 1])
    shares = model.explain(X, by="input")
    assert_allclose(
        shares[:, :3] - shares[:, :3].mean(axis=0), (X - X.mean(axis=0)) * [2, 1, 0], atol=1e-3
    )
    assert_allclose(model.feature_importances_, [0.8, 0.2, 0], atol=0.04)


def test_classifiers_explain_their_decision_function(penguins):
    species = penguins.pop("species")
    for y in (species, species == "Gentoo"):
        model = RBFClassifier(6, centers="kmeans").fit(penguins, y)
        for by in ("rule", "input"):
            assert_allclose(
                model.explain(penguins, by).sum(axis=1),
                model.decision_function(penguins),
                atol=1e-8,
            )


def test_with_several_outputs_a_batch_equals_its_rows():
    X, y, queries = square(1)
    model = RBFRegressor(5).fit(X, np.c_[y, 100 * X[:, 0] ** 2, -y])
    assert model.gradient(queries).shape == model.predict_interval(queries).shape == (300, 3, 2)
    for method in (
        model.gradient,
        model.predict_interval,
        model.covered,
        model.explain,
        lambda Q: model.explain(Q, "input"),
    ):
        assert_array_equal(
            np.concatenate([method(row[None]) for row in queries[:35]]), method(queries[:35])
        )


def test_a_surrogate_has_the_simulations_gradient():
    X, queries, span = cantilever.samples()
    model = RBFRegressor().fit(X, cantilever.deflection(X))
    truth = cantilever.deflection(queries)
    assert rmse(model.predict(queries), truth) < 0.01 * truth.std()
    slopes = (
        np.column_stack(
            [
                cantilever.deflection(queries + step) - cantilever.deflection(queries - step)
                for step in np.diag(1e-6 * span)
            ]
        )
        / 2e-6
    )
    assert np.linalg.norm(model.gradient(queries) * span - slopes) < 0.04 * np.linalg.norm(slopes)


def test_simplify_halves_moody_and_darken():
    X, y, queries, truth = busy_corner()
    model = RBFClassifier(64, centers="kmeans", widths="nearest", normalize=True, **TEXTBOOK).fit(
        X, y
    )
    smaller = model.simplify(X, y)
    assert (model.n_units_, smaller.n_units_) == smaller.simplification_["n_units"]
    assert smaller.n_units_ <= 32 < model.n_units_
    assert smaller.score(queries, truth) >= model.score(queries, truth) - 0.005


def test_simplify_keeps_to_its_tolerance(concrete):
    y = concrete.pop("compressive_strength")
    model = RBFRegressor(centers="kmeans").fit(concrete, y)
    smaller = model.simplify(concrete, y, tolerance=0.05)
    errors = [rmse(fitted.predict(concrete), y) for fitted in (model, smaller)]
    assert_allclose(smaller.simplification_["error"], errors)
    assert smaller.n_units_ < model.n_units_
    assert errors[1] <= errors[0] + 0.05 * y.std()


@pytest.mark.parametrize(("rows", "inputs"), [(30, 2), (120, 2), (500, 40), (5000, 3)])
@pytest.mark.parametrize("draw", ["random", "standard_normal", "lognormal"])
def test_fresh_rows_are_covered_and_far_ones_are_not(rows, inputs, draw):
    X = getattr(np.random.default_rng(0), draw)(size=(rows + 2000, inputs))
    model = RBFRegressor(5, centers="sample").fit(X[:rows], X[:rows, 0])
    assert model.covered(X[rows:]).mean() >= 0.95
    far = X[:2].copy()
    far[:, 0] = np.array([5, -5]) * np.abs(X).max()
    assert not model.covered(far).any()


def test_a_hole_in_the_data_is_not_covered():
    angle = np.random.RandomState(0).uniform(0, 7, 500)
    model = RBFRegressor(5, centers="sample").fit(np.c_[np.cos(angle), np.sin(angle)], angle)
    assert model.covered([[0, 0], [0, 1]]).tolist() == [False, True]


@pytest.mark.parametrize("centers", ["grow", "kmeans"])
def test_intervals_cover_widen_with_noise_and_survive_saving(centers, tmp_path):
    rng = np.random.RandomState(0)
    X = rng.rand(5000, 2)
    y = hill(X) + (0.02 + 0.3 * X[:, 1]) * rng.randn(5000)
    model = RBFRegressor(20, centers=centers).fit(X[:1000], y[:1000])
    for level in (0.5, 0.9):
        lower, upper = model.predict_interval(X[1000:], level).T
        assert np.mean((lower <= y[1000:]) & (y[1000:] <= upper)) == pytest.approx(level, abs=0.04)
    quiet, noisy, far = np.diff(model.predict_interval([[0.5, 0.05], [0.5, 0.95], [0.5, 3]]))[:, 0]
    assert 2 * quiet < noisy < far
    with pytest.warns(UserWarning, match="cannot vouch"):
        assert np.isinf(model.predict_interval(X[:1], 0.9999)).all()
    model.save(tmp_path / "m.rbf")
    again = rbfnet.load(tmp_path / "m.rbf")
    assert_array_equal(again.predict_interval(X), model.predict_interval(X))
    assert_array_equal(again.covered(2 * X), model.covered(2 * X))


def test_the_commands(command, concrete):
    command("fit concrete.csv -t compressive_strength -o m.rbf --centers kmeans")
    model = rbfnet.load("m.rbf")
    assert command("rules m.rbf").stdout == f"{model.rules()}\n"
    assert len(json.loads(command("rules m.rbf --json").stdout)["rules"]) == len(model.rules())
    command("explain m.rbf concrete.csv --by input -o shares.csv")
    assert_allclose(pd.read_csv("shares.csv").sum(axis=1), model.predict(concrete))
    assert "Units: 126 to" in command("simplify m.rbf concrete.csv -o small.rbf").stdout
    assert rbfnet.load("small.rbf").n_units_ < 126

    rows = concrete[100:102].assign(age=[28, 5000])
    rows.to_csv("new.csv")
    assert (
        "1 of 2 rows are outside"
        in command("predict m.rbf new.csv --interval 0.8 --covered -o out.csv").stderr
    )
    assert_allclose(
        pd.read_csv("out.csv"),
        np.c_[model.predict(rows), model.predict_interval(rows, 0.8), [1, 0]],
    )
