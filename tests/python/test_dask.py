import os
import signal
from pathlib import Path

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from sklearn.base import clone

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from support import hill, rmse

CHUNKS = (0, 7, 31_000, 0, 1, 18_992, 10_000, 0)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(0)
    X = rng.random((sum(CHUNKS), 3)) * [1, 1, 50]
    X = X[np.argsort(X[:, 0])]
    return X, hill(X) + 0.05 * rng.standard_normal(len(X))


def given(X, kind=RBFRegressor, **options):
    return kind(centers=X[::1500], widths=1.0, **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"alpha": 0}, {"alpha": 0.01, "solver": "cg"}, {"consequent": "linear", "alpha": 0.1}],
)
def test_given_centres_give_the_single_machine_model(client, rows, options):
    X, y = rows
    weights = np.arange(len(y)) % 3
    parts = da.from_array(X, (CHUNKS, 2))
    model = rbfnet.dask.fit(given(X, **options), parts, da.from_array(y, 9000), weights)
    expected = given(X, **options).fit(X, y, weights).predict(X)
    np.testing.assert_allclose(
        rbfnet.dask.predict(model, parts).compute(), expected, atol=1e-7, rtol=0
    )


def test_frames_keep_their_text_classes_and_index(client, rows):
    X, y = rows
    frame = pd.DataFrame(
        {"a": X[:, 0], "b": np.where(X[:, 0] > 0.99, np.nan, X[:, 1])}, 5 + np.arange(len(y))
    )
    frame["side"] = np.where(X[:, 0] > 0.8, "far", "near")
    labels = pd.Series(
        np.where(X[:, 0] > 0.9, "edge", np.where(y > 0.6, "high", "low")), frame.index, name="label"
    )
    table = dd.from_pandas(frame.assign(label=labels), npartitions=6)
    table = table[(table.a < 0.3) | (table.a > 0.6)]
    kept = (frame.a < 0.3) | (frame.a > 0.6)
    centers = np.random.default_rng(1).random((30, 5))
    model = RBFClassifier(centers=centers, widths=2.0, alpha=0.1, class_weight="balanced")
    expected = clone(model).fit(frame[kept], labels[kept])

    rbfnet.dask.fit(model, table.drop(columns="label"), table.label)
    chances = rbfnet.dask.predict(model, table, proba=True).compute()
    assert list(chances.columns) == ["edge", "high", "low"]
    np.testing.assert_allclose(chances, expected.predict_proba(frame[kept]), atol=1e-7)
    assert rbfnet.dask.predict(model, table).compute().to_dict() == dict(
        zip(frame.index[kept], expected.predict(frame[kept]), strict=True)
    )


def test_a_worker_killed_while_summing_changes_nothing(client, rows, tmp_path):
    X, y = rows

    def die_on_second_pass(block, block_id=None):
        if block_id == (2, 0) and not Path(tmp_path, "died").exists():
            if Path(tmp_path, "surveyed").exists():
                Path(tmp_path, "died").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            Path(tmp_path, "surveyed").touch()
        return block

    parts = da.from_array(X, (CHUNKS, 3)).map_blocks(die_on_second_pass, meta=X[:0])
    model = rbfnet.dask.fit(given(X), parts, y)
    assert (tmp_path / "died").exists()
    np.testing.assert_allclose(model.predict(X), given(X).fit(X, y).predict(X), atol=1e-7, rtol=0)


def test_the_default_is_as_good_as_on_one_machine(client, rows):
    X, y = (part[::20] for part in rows)
    model = rbfnet.dask.fit(RBFRegressor(), da.from_array(X, 700), da.from_array(y, 700))
    errors = [rmse(each.predict(rows[0]), rows[1]) for each in (model, RBFRegressor().fit(X, y))]
    assert errors[0] < 1.05 * errors[1]


def test_a_bad_row_names_its_partition(client, rows):
    X, y = rows[0], rows[1].copy()
    y[31_010] = np.nan
    with pytest.raises(ValueError, match=r"partition 5: row 2, .* missing"):
        rbfnet.dask.fit(given(X), da.from_array(X, (CHUNKS, 3)), y)
    with pytest.raises(ValueError, match="60000 rows"):
        rbfnet.dask.fit(given(X), da.from_array(X, (CHUNKS, 3)), y[1:])


def test_targets_follow_their_index_into_partitions(rows):
    frame = pd.DataFrame(rows[0][::100], columns=list("abc"))
    y, mixed = pd.Series(rows[1][::100]), frame.sample(frac=1, random_state=0)
    model = RBFRegressor(20, centers="kmeans")
    expected = clone(model).fit(frame, y).predict(frame)
    for parts, targets in ((mixed, y[mixed.index]), (frame, y[::-1])):
        rbfnet.dask.fit(model, dd.from_pandas(parts, 3), targets)
        np.testing.assert_allclose(model.predict(frame), expected, atol=1e-9)
    with pytest.raises(ValueError, match="different rows"):
        rbfnet.dask.fit(model, dd.from_pandas(frame, 3), dd.from_pandas(y[mixed.index], 3, False))


def test_partitions_share_one_date_format_and_one_set_of_classes(tmp_path):
    days = pd.Series(pd.date_range("2024-01-01", periods=41))
    frame = pd.DataFrame({"day": days.dt.strftime("%m/%d/%Y")})
    parts = dd.from_pandas(frame, chunksize=10)
    for y in (np.where(days.index > 20, "late", "early"), np.where(days.index > 20, 0.5, 1.5)):
        model = rbfnet.dask.fit(RBFClassifier(6, centers="kmeans"), parts, y)
        assert model.score(days.to_frame("day"), y) > 0.95
        rbfnet.dask.predict(model, parts).to_frame().to_parquet(tmp_path)
        assert pd.read_parquet(tmp_path).y.tolist() == model.predict(frame).tolist()


def test_only_the_columns_in_use_are_read(tmp_path):
    def check(path):
        table = dd.read_parquet(path)
        return rbfnet.dask.fit(RBFRegressor(3, centers="kmeans"), table[["a"]], table.y).weights_

    frame = pd.DataFrame({"a": np.arange(50.0), "y": np.arange(50.0), "unused": "damage me" * 9})
    path = tmp_path / "t.parquet"
    frame.to_parquet(path, compression=None)
    expected, data = check(path), bytearray(path.read_bytes())
    start = pq.read_metadata(path).row_group(0).column(2).dictionary_page_offset
    data[start : start + 20] = bytes(20)
    path.write_bytes(data)
    with pytest.raises(OSError, match="page header"):
        pd.read_parquet(path)
    np.testing.assert_array_equal(check(path), expected)


@pytest.mark.parametrize("validation", ["auto", "time"])
def test_groups_and_time_cross_partitions(client, validation):
    rng = np.random.default_rng(2)
    who = np.repeat(np.arange(200), 150)
    X = rng.normal(size=(200, 4))[who] + 0.01 * rng.normal(size=(len(who), 4))
    y = X[:, 0] + rng.normal(size=200)[who]
    groups = who if validation == "auto" else None
    model = RBFRegressor(150, centers="kmeans", validation=validation)
    expected = clone(model).fit(X, y, groups=groups).validation_error_
    model = rbfnet.dask.fit(model, da.from_array(X, (7001, 4)), y, groups=groups)
    assert model.validation_error_ == pytest.approx(expected, rel=1e-6)
    assert 0.8 < expected < 1.4
