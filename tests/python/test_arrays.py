"""Arrays and frames as they really come, and scikit-learn's conventions."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import rbfnet
from rbfnet import RBFClassifier, RBFFeatures, RBFRegressor
from support import ROOT, hill, rmse, square


@parametrize_with_checks([RBFRegressor(), RBFClassifier(), RBFFeatures()])
def test_scikit_learn(estimator, check):
    check(estimator)


def classic(X, y):
    return RBFRegressor(12, centers="kmeans").fit(X, y)


def test_grid_search_of_a_pipeline_in_worker_processes():
    X, y, _ = square(0)
    search = GridSearchCV(
        make_pipeline(RBFFeatures(), Ridge(1e-3)), {"rbffeatures__n_units": [2, 30]}, n_jobs=2
    )
    assert search.fit(X, y).best_params_ == {"rbffeatures__n_units": 30}


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        np.ma.array,
        pd.DataFrame,
        pl.DataFrame,
        lambda X: np.repeat(X[::-1], 2, axis=1)[::-1, ::2],
        lambda X: pd.DataFrame(X).astype("Int64"),
        *(lambda X, t=t: X.astype(t) for t in ("f4", "f2", ">f8", "i2", "u1", "g", object, str)),
    ],
)
def test_any_container_gives_the_same_model(convert):
    X = np.random.RandomState(0).randint(100, size=(60, 3)).astype(float)
    y = hill(X / 100)
    assert_array_equal(classic(convert(X), y).predict(convert(X)), classic(X, y).predict(X))


def test_masked_cells_are_empty():
    X, y, _ = square(1)
    mask = X > 0.9
    gaps = np.where(mask, np.nan, X)
    assert_array_equal(
        classic(np.ma.array(X, mask=mask), y).predict(gaps), classic(gaps, y).predict(gaps)
    )


def test_frames_of_every_type_agree(penguins):
    y = penguins.pop("species") == "Gentoo"
    penguins["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(344) % 50, "D")
    penguins["tagged"] = np.arange(344) % 3 == 0
    expected = classic(penguins, y).predict(penguins)
    polars = pl.read_csv(penguins.to_csv(index=False).encode(), try_parse_dates=True)
    for frame in (
        penguins.convert_dtypes(),
        penguins.astype({"island": "category", "sex": object, "day": str}),
        penguins.assign(day=penguins.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        penguins.assign(day=penguins.day.dt.date),
        polars,
        polars.cast({"sex": pl.Categorical}),
    ):
        assert_array_equal(classic(frame, y).predict(frame), expected)


def test_columns_by_name_identifiers_and_unseen_categories(penguins):
    y = penguins.pop("species")
    with pytest.warns(UserWarning, match="left out column 'ring'"):
        model = RBFClassifier(centers="kmeans").fit(
            penguins.assign(ring=[f"R{i}" for i in range(344)]), y
        )
    other = penguins.iloc[:, ::-1].rename(columns=str.upper).assign(extra=1)
    assert_array_equal(model.predict_proba(other), model.predict_proba(penguins))
    with pytest.warns(UserWarning, match="344 of 344 rows.*'Atlantis'"):
        assert model.score(penguins.assign(island="Atlantis"), y) > 0.9
    with pytest.raises(ValueError, match="no column 'sex'"):
        model.predict(penguins.drop(columns="sex"))


def test_thousands_of_levels_are_capped():
    frame = pd.DataFrame({"town": [f"t{i % 3000}" for i in range(9000)]})
    with pytest.warns(UserWarning, match="rare"):
        assert len(classic(frame, np.arange(9000.0)).encoded_names_) == 100


@pytest.mark.parametrize("centers", ["grow", "kmeans", "ols", "gas"])
def test_units_and_offsets_do_not_matter(centers):
    X, y, queries = square(11)
    plain = RBFRegressor(centers=centers).fit(X, y).predict(queries)
    for scale, offset, unit in [
        ([1e-4, 1e6], 0, 1),
        (1e-160, 0, 1e160),
        (1e160, 3e160, 1e-160),
        (10, [512e3, 674e4], 1),
    ]:
        model = RBFRegressor(centers=centers).fit(X * scale + offset, (y + 100) * unit)
        predicted = model.predict(queries * scale + offset) / unit - 100
        assert_allclose(
            predicted,
            hill(queries) if centers == "grow" else plain,
            atol=0.01 if centers == "grow" else 1e-5,
        )
        assert 0 < model.validation_error_ / unit < 0.1


def test_map_coordinates_cost_no_accuracy_unscaled():
    X, y, queries = square(8, rows=400)
    model = RBFRegressor(centers="all", widths=5**0.5, scale=False, alpha=1e-6)
    near, far = (
        model.fit(10 * X + origin, y).predict(10 * queries + origin)
        for origin in (0, np.array([512e3, 674e4]))
    )
    assert_allclose(far, near, atol=1e-7, rtol=0)


@pytest.mark.parametrize("centers", ["grow", "kmeans", "all", "ols", "gas"])
def test_degenerate_shapes(centers):
    X, y, queries = square(4)
    fit = RBFRegressor(centers=centers).fit

    def padded(A):
        return np.c_[A, A[:, 0], np.full(len(A), 7.1), A @ [0.3, -0.8], np.full(len(A), np.nan)]

    assert rmse(fit(padded(X), y).predict(padded(queries)), hill(queries)) < 0.08
    assert_allclose(fit(X[:1], y[:1]).predict(queries), y[0])
    assert_allclose(fit(X, np.full(200, 3.0)).predict(queries), 3)
    assert_allclose(fit(np.ones((200, 2)), y).predict([[1, 1]]), y.mean(), atol=0.01)
    wide = np.random.RandomState(7).rand(6, 10)
    assert np.isfinite(fit(wide, wide.sum(axis=1)).predict(wide)).all()


def test_a_batch_equals_its_rows():
    X, y, queries = square(5)
    model = RBFRegressor(6).fit(X, np.c_[y, X[:, 0], y**2])
    for method in (model.predict, model.activations):
        assert_array_equal(
            np.concatenate([method(row[None]) for row in queries[:40]]), method(queries[:40])
        )


def test_a_model_owns_its_memory():
    X, y, queries = square(6)
    centers = X[:9].copy()
    model = RBFRegressor(centers=centers).fit(X, y)
    before = model.predict(queries)
    for array in (X, y, centers, model.centers_, model.weights_):
        array[:] = 0
    assert_array_equal(model.predict(queries), before)


@pytest.mark.parametrize(
    "labels", [["None", "NA"], [-1, 7], [True, False], [0.5, 2.0], ["a", "A"], [2**62, 2**62 + 1]]
)
def test_labels_survive_saving(labels, tmp_path):
    X = square(7)[0]
    model = RBFClassifier(9, centers="lbg").fit(X, np.where(X[:, 0] > 0.5, *labels))
    model.save(tmp_path / "m.rbf")
    for again in (rbfnet.load(tmp_path / "m.rbf"), pickle.loads(pickle.dumps(model))):
        assert [repr(label) for label in again.predict([[0.9, 0.5], [0.1, 0.5]]).tolist()] == [
            repr(label) for label in labels
        ]
        assert_array_equal(again.predict_proba(X), model.predict_proba(X))
        assert again.get_params() == model.get_params()


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/fixtures").glob("*.rbf")), ids=lambda path: path.stem
)
@pytest.mark.filterwarnings("error")
def test_every_released_format_still_opens(path, penguins):
    model = rbfnet.load(path)
    answers = getattr(model, "predict_proba", model.predict)(penguins[::40])
    assert_allclose(answers, np.loadtxt(path.with_suffix(".txt")), rtol=1e-9, atol=1e-12)


def test_threads_and_forks_agree():
    X, y, _ = square(9, rows=30_000)
    model = RBFRegressor(200, centers="sample", widths=0.5).fit(X, y)
    expected = model.predict(X)
    with ThreadPoolExecutor(4) as pool:
        refits = pool.map(
            lambda jobs: RBFRegressor(**model.get_params() | {"n_jobs": jobs}).fit(X, y), [1, 2, 3]
        )
        results = list(pool.map(lambda fitted: fitted.predict(X), [*refits, model, model]))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        results.append(pool.apply_async(model.predict, [X]).get(60))
    for result in results:
        assert_array_equal(result, expected)


def test_bad_input_is_named(tmp_path):
    X, y, _ = square(10)
    at_17 = np.arange(200) == 17
    for call, message in [
        (lambda: classic(X, np.where(at_17, np.nan, y)), "row 17.*missing"),
        (lambda: classic(X, np.ma.array(y, mask=at_17)), "row 17.*missing"),
        (lambda: classic(X, np.where(at_17, np.inf, y)), "row 17.*infinite"),
        (lambda: RBFClassifier().fit(X, np.where(at_17, None, "a")), "row 17.*missing"),
        (lambda: classic(X, y).predict(np.where(at_17[:, None], np.inf, X)), "row 17, column 'x0'"),
        (lambda: classic(X, y[1:]), "200 rows.*199"),
        (lambda: classic(pd.DataFrame({"a": []}), []), "no rows"),
        (lambda: RBFRegressor().fit(X, y, np.where(at_17, -1, 1)), "row 17.*weight"),
        (lambda: RBFRegressor(centers="kmean").fit(X, y), "centers must be one of.*kmeans"),
        (lambda: RBFRegressor(0).fit(X, y), "n_units"),
        (lambda: RBFRegressor(centers=X[:3, :1]).fit(X, y), "centers has 1 columns"),
        (lambda: RBFRegressor(basis="cubic", normalize=True).fit(X, y), "normalize needs"),
        (lambda: RBFClassifier().fit(np.ones((2000, 1)), np.arange(2000)), "limit is 1000"),
        (lambda: RBFRegressor(centers="all").fit(*square(0, rows=10**6)[:2]), "GB.*fewer units"),
        (lambda: rbfnet.load(ROOT / "LICENSE"), "not an rbfnet model"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(FileNotFoundError):
        rbfnet.load(tmp_path / "absent.rbf")
