"""Where to run next."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.stats import norm, qmc

from rbfnet import RBFRegressor
from support import hill, square

BOX = [[0, 1], [0, 1]]
X = qmc.LatinHypercube(2, seed=0).random(10)
GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 101)] * 2), axis=-1).reshape(-1, 2)


def bowls(X):
    return np.sin(7 * X[:, 0]) + 4 * (X[:, 1] - 0.3) ** 2 + X[:, 0] / 2


@pytest.fixture(scope="module")
def model():
    return RBFRegressor().fit(X, bowls(X))


@pytest.mark.parametrize("goal", ["minimize", "maximize", "explore"])
def test_it_finds_the_best_score_on_a_grid(model, goal):
    def score(points):
        mean, std = model.predict(points, return_std=True)
        sign = 1 if goal == "maximize" else -1
        z = (sign * mean - (sign * model.predict(X)).max()) / std
        return std if goal == "explore" else std * (norm.pdf(z) + z * norm.cdf(z))

    assert score(model.suggest(BOX, goal=goal))[0] > 0.995 * score(GRID).max()


def test_a_search_finds_the_least_value():
    runs = X
    for _ in range(10):
        runs = np.r_[runs, RBFRegressor().fit(runs, bowls(runs)).suggest(BOX)]
    assert bowls(runs).min() < bowls(GRID).min() + 1e-3
    assert pdist(runs).min() > 1e-3


def test_a_batch_is_spread_inside_the_bounds_and_repeatable(model):
    bounds = np.array([[0.2, 0.9], [-0.5, 0.6]])
    batch = model.suggest(bounds, 6, "explore")
    assert batch.shape == (6, 2)
    assert np.all((bounds[:, 0] <= batch) & (batch <= bounds[:, 1]))
    assert pdist(batch).min() > 0.1
    np.testing.assert_array_equal(model.set_params(n_jobs=1).suggest(bounds, 6, "explore"), batch)
    assert not np.array_equal(model.suggest(bounds, 6, "explore", random_state=1), batch)


def test_a_best_run_in_a_corner_is_not_repeated():
    runs = np.r_[X, [[0, 0]]]
    batch = RBFRegressor().fit(runs, runs.sum(axis=1)).suggest(BOX, 3)
    assert min(cdist(batch, runs).min(), pdist(batch).min()) > 1e-3


def test_a_large_fit_suggests_too():
    rows, y, _ = square(0, 1000)
    batch = RBFRegressor(30, centers="kmeans").fit(rows, y).suggest(BOX, 3, "maximize")
    assert hill(batch)[0] > hill(GRID).max() - 0.02
    assert pdist(batch).min() > 1e-3


def test_names_fixed_inputs_categories_and_targets():
    runs = qmc.LatinHypercube(2, seed=1).random(24)
    frame = pd.DataFrame({"Speed": runs[:, 0], "alloy": ["a", "b"] * 12, "angle": runs[:, 1]})
    cost = (runs[:, 0] - 0.4) ** 2 + runs[:, 1] - (frame.alloy == "b")
    model = RBFRegressor().fit(frame, pd.DataFrame({"mass": hill(runs), "cost": cost}))
    ((speed, alloy, angle),) = model.suggest({"speed": (0, 1), "angle": 0.0}, target="cost")
    assert (speed, alloy, angle) == (pytest.approx(0.4, abs=0.1), "b", 0)
    with pytest.raises(ValueError, match="'mass'"):
        model.suggest()


def test_bad_requests_are_named(model):
    for message, arguments in [
        ("each of the 2 inputs", ([[0, 1]],)),
        ("the lower first", ([[1, 0], [0, 1]],)),
        ("finite", ([[0, np.inf], [0, 1]],)),
        ("'speed'", ({"speed": (0, 1)},)),
        ("no room", ([[0.5, 0.5], [0.5, 0.5]], 2)),
        ("1 to 1000", (BOX, 0)),
        ("minimize, maximize", (BOX, 1, "lowest")),
    ]:
        with pytest.raises(ValueError, match=message):
            model.suggest(*arguments)


def test_the_command_agrees_with_python(command, tmp_path):
    frame = pd.DataFrame(X, columns=["a", "b, deg"])
    slopes = pd.DataFrame({"a": np.where(X[:, 1] < 0.5, 7 * np.cos(7 * X[:, 0]) + 0.5, np.nan)})
    frame.assign(y=bowls(X), dy=slopes.a).to_csv(tmp_path / "runs.csv", index=False)
    model = RBFRegressor().fit(frame, bowls(X), gradients=slopes)
    command("fit runs.csv -t y --gradient A=dy -o y.rbf")
    text = command(["suggest", "y.rbf", "--bounds", "a=-1:1,b, deg=0:1", "-n", "2"]).stdout
    runs = pd.read_csv(io.StringIO(text))
    assert list(runs) == list(frame)
    np.testing.assert_allclose(runs, model.suggest([[-1, 1], [0, 1]], 2), atol=1e-12)
    (tmp_path / "next.csv").write_text(text)
    answers = pd.read_csv(io.StringIO(command("predict y.rbf next.csv --std").stdout))
    np.testing.assert_allclose(answers[["y", "y_std"]].T, model.predict(runs, return_std=True))
