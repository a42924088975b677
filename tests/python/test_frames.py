"""A value means the same however it is stored, and is paired with its own row and column."""

import datetime
import decimal
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor

ROWS = 120
STEP = np.arange(ROWS) % 4
X = pd.DataFrame(np.random.default_rng(0).random((ROWS, 2)), columns=["a", "b"])
Y = (np.sin(3 * X.a) + X.b).rename("y")

LIBRARIES = {
    "pandas": lambda table: table.to_pandas(integer_object_nulls=True),
    "pandas on Arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "objects": lambda table: pd.DataFrame(table.to_pydict(), dtype=object),
    "Polars": pl.from_arrow,
    "lazy": lambda table: pl.from_arrow(table).lazy(),
    "Arrow": lambda table: table,
    "stream": lambda table: table.to_reader(),
}
COLUMNS = {
    "integer": (lambda n: 3 * n, None, 1),
    "decimal": (lambda n: decimal.Decimal(n) / 8, None, 1),
    "date": (lambda n: datetime.date(2020, 1 + n, 5), None, 1),
    "moment": (lambda n: datetime.datetime(2020, 1, 1, n), pa.timestamp("ms", "Asia/Tokyo"), 1),
    "clock": (lambda n: datetime.time(5 * n), None, 1),
    "duration": (lambda n: datetime.timedelta(hours=17 * n - 5), None, 1),
    "boolean": (lambda n: n > 1, None, 2),
    "text": (lambda n: "wxyz"[n], None, 4),
    "category": (lambda n: "wxyz"[n], pa.dictionary(pa.int32(), pa.string()), 4),
    "long code": (lambda n: 2**63 + n, pa.uint64(), 4),
}


def quick(kind=RBFRegressor, **options):
    return kind(15, centers="kmeans", **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("column", COLUMNS)
def test_every_library_gives_the_same_model(column):
    cell, stored, inputs = COLUMNS[column]
    cells = pa.array([None, *map(cell, STEP[1:].tolist())], stored)
    table, y = pa.table({"c": cells, "a": X.a}), STEP + X.a
    model = quick().fit(table, y)
    assert len(model.encoded_names_) == inputs + 2
    for name, convert in LIBRARIES.items():
        answers = (
            model.predict(convert(table.select(["a", "c"]))),
            quick().fit(convert(table), y).predict(table),
        )
        assert_allclose(answers, [model.predict(table)] * 2, atol=1e-9, err_msg=name)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("trained", "given"),
    [
        (STEP > 1, (STEP > 1) * 1.0),
        ((STEP > 1) * 1, STEP > 1),
        ((STEP > 1) * 1, np.where(STEP > 1, "TRUE", "false")),
        (pd.Categorical(STEP / 10), np.float32(STEP / 10)),
        (pd.Categorical(2**62 + STEP), 2**62 + STEP),
        (pd.Categorical(STEP.astype("M8[D]")), STEP.astype("M8[D]")),
        (pd.to_timedelta(9 * STEP, "h"), pd.to_timedelta(9 * STEP, "h").astype(str)),
    ],
)
def test_a_column_may_change_its_type_after_training(trained, given):
    model = quick().fit(X.assign(c=trained), Y + STEP)
    assert_allclose(model.predict(X.assign(c=given)), model.predict(X.assign(c=trained)))


def test_wide_integers_and_sparse_matrices():
    expected = quick().fit(STEP[:, None], Y).predict(STEP[:, None])
    for stored in (pl.DataFrame({"x": STEP}, {"x": pl.Int128}), sparse.csr_array(STEP[:, None])):
        assert_array_equal(quick().fit(stored, Y).predict(stored), expected)
    with pytest.raises(ValueError, match="sparse"):
        quick().fit(sparse.coo_array((10**7, 10**5)), np.zeros(10**7))


def test_targets_and_weights_follow_their_index():
    mixed, weights = X.sample(frac=1, random_state=0), 1 + X.a
    for kind, y in ((RBFRegressor, Y), (RBFClassifier, Y > 1.2)):
        expected = quick(kind).fit(X, y, weights)
        with pytest.warns(UserWarning, match="paired by index"):
            model = quick(kind).fit(mixed, y, weights)
        assert_array_equal(model.predict(X), expected.predict(X))
        with pytest.warns(UserWarning, match="paired by index"):
            assert model.score(mixed, y) == pytest.approx(expected.score(X, y))
    with pytest.raises(ValueError, match="some repeat"):
        quick().fit(X.set_axis(STEP), Y.set_axis(STEP[::-1]))
    with warnings.catch_warnings(action="error"):
        assert quick().fit(X.set_axis(X.index + 500), Y).score(X, Y) > 0.99


def test_targets_follow_their_names():
    both = pd.DataFrame({"p": Y, "q": -2 * Y})
    model = quick().partial_fit(X, both).partial_fit(X, both[["q", "p"]])
    assert model.score(X, pl.from_pandas(both[["q", "p"]])) > 0.99
    with pytest.raises(ValueError, match="name them alike"):
        model.partial_fit(X, both.set_axis(["q", "r"], axis=1))
    twins = both.set_axis(["y", "y"], axis=1)
    assert quick().partial_fit(X, twins).partial_fit(X, twins).score(X, both.to_numpy()) > 0.99


def test_columns_follow_labels_of_any_type_and_none_serves_twice():
    numbered = X.set_axis([10, 20], axis=1)
    model = quick().fit(numbered, Y)
    assert_array_equal(model.predict(numbered[[20, 10]]), model.predict(numbered))
    with pytest.raises(ValueError, match="both 't' and 'T'"):
        quick().fit(X.set_axis(["t", "T"], axis=1), Y).predict(X.set_axis(["t", "u"], axis=1))


def test_later_batches_are_read_in_the_format_of_the_first():
    days = pd.Series(pd.date_range("2024-03-01", periods=ROWS))
    written = X.assign(day=days.dt.strftime("%m/%d/%Y"), size=["1.234.567", *["2.500"] * 119])
    clean = X.assign(day=days, size=[1234567, *[2500] * 119])
    models = [quick().partial_fit(f, Y).partial_fit(f[1:9], Y[1:9]) for f in (written, clean)]
    assert_array_equal(models[0].predict(written[1:9]), models[1].predict(clean[1:9]))


@pytest.mark.parametrize(
    "y",
    [
        pd.cut(X.a, 3),
        pl.Series(np.where(X.a > 0.5, "up", "down"), dtype=pl.Categorical),
        pa.chunked_array([np.where(X.a > 0.5, "up", "down")]),
        pa.array(np.where(X.a > 0.5, "up", "down")),
        np.where(X.a > 0.5, 0.5, 1.5),
    ],
)
def test_labels_of_any_type_are_fitted_and_scored(y):
    assert quick(RBFClassifier).fit(X, y).partial_fit(X[:1], y[:1]).score(X, y) > 0.9


def test_a_gap_in_arrow_labels_is_an_error():
    y = pa.chunked_array([pa.array(["up", "down", None] * 40).dictionary_encode()])
    with pytest.raises(ValueError, match="row 2"):
        quick(RBFClassifier).fit(X, y)


def test_class_weights_and_shapes_survive_saving(tmp_path):
    model = quick(RBFClassifier, class_weight={0: 1, 1: 4, 2: 9}).fit(X, Y > 1.2)
    twin = quick(RBFClassifier).fit(X, Y > 1.2, np.where(Y > 1.2, 4, 1))
    assert_allclose(model.predict_proba(X), twin.predict_proba(X))
    model.save(tmp_path / "m.rbf")
    assert rbfnet.load(tmp_path / "m.rbf").class_weight == {False: 1, True: 4, "2": 9}
    for y in (Y, Y.to_frame() > 1):
        quick().fit(X, y).save(tmp_path / "m.rbf")
        assert rbfnet.load(tmp_path / "m.rbf").predict(X).shape == y.shape


@pytest.mark.parametrize("scale", [True, False])
def test_rounding_is_covered_but_new_gaps_and_levels_are_not(scale):
    rows = X.assign(gappy=X.a.where(STEP > 0), level=np.take(list("wxyz"), STEP), fixed=101325.37)
    model = quick(scale=scale).fit(rows, Y)
    assert model.covered(rows.assign(fixed=101325.0)).mean() > 0.95
    for change in ({"b": np.nan}, {"level": None}, {"level": "v"}, {"fixed": 101400}):
        assert not model.covered(rows.assign(**change)).any()


def test_targets_in_text_keep_their_format_too():
    y = (1000 + 5000 * Y).astype(int).mask(X.index == 0, 1_000_001)
    text = y.map("{:,}".format).str.replace(",", ".")
    models = [quick().partial_fit(X, t).partial_fit(X[1:], t[1:]) for t in (text, y)]
    assert_array_equal(models[0].predict(X), models[1].predict(X))
