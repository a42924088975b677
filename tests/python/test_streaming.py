"""A small --memory makes a file of a few megabytes many blocks, and more rows than the sample."""

import gzip
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rbfnet
from rbfnet import RBFClassifier, RBFRegressor
from support import gaussians, hill, rmse

SMALL = "--memory 30M"
CLASSIC = "--centers kmeans --units 30 --widths 0.7 --alpha 0.001"


@pytest.fixture(scope="module")
def rows():
    """Sorted, so that no block is a fair sample. The dates are ambiguous until the last rows."""
    rng = np.random.default_rng(0)
    X = rng.random((150_000, 2)).round(5)
    X = X[np.argsort(X[:, 0])]
    days = pd.Timestamp("2026-03-01") + pd.to_timedelta((12.5 * X[:, 0]).astype(int), "D")
    kinds = np.where(X[:, 0] > 0.9, 'später,\n"late"', "early")
    y = (hill(X) + 0.05 * rng.standard_normal(len(X))).round(5)
    return pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "day": days, "kind": kinds, "y": y})


def test_a_streamed_fit_solves_on_all_the_rows(command, rows):
    rows[["a", "b", "y"]].to_csv("t.csv", index=False)
    command(f"fit t.csv -t y {CLASSIC} {SMALL} -o m.rbf")
    model = rbfnet.load("m.rbf")
    X = rows[["a", "b"]].to_numpy()
    np.testing.assert_allclose(model.widths_[0], 0.7 * X.std(axis=0), rtol=1e-10)
    h = gaussians(X, model.centers_, model.widths_)
    errors = rows.y - model.predict(X)
    np.testing.assert_allclose(errors @ h, 0.001 * model.weights_[:, 0], atol=1e-6)
    assert np.ptp(model.centers_[:, 0]) > 0.7


def test_every_way_of_saving_the_rows_gives_one_model(command, rows):
    rows.to_csv("clean.csv", index=False)
    rows[::-1].to_csv(
        "reversed.csv.gz", index=False, compression={"method": "gzip", "compresslevel": 1}
    )
    text = rows.to_csv(
        index=False, sep=";", decimal=",", date_format="%d/%m/%Y", lineterminator="\r\n"
    )
    Path("odd.csv").write_text(f"A title\n{text}Total;;;;5\n", encoding="utf-16")
    found = []
    for name in ("clean.csv", "reversed.csv.gz", "odd.csv --encoding utf-16", "-"):
        stdin = Path("clean.csv").read_text() if name == "-" else ""
        command(f"fit {name} -t y {CLASSIC} {SMALL} -o m.rbf", input=stdin)
        found.append(rbfnet.load("m.rbf").predict(rows[::500]))
    for other in found[1:]:
        np.testing.assert_allclose(other, found[0], atol=1e-8)

    command(f"predict m.rbf odd.csv --encoding utf-16 {SMALL} --keep kind -o out.csv")
    written = pd.read_csv("out.csv")
    np.testing.assert_allclose(written.y, rbfnet.load("m.rbf").predict(rows), atol=1e-14)
    assert (written.kind == rows.kind).all()
    score = json.loads(command(f"score m.rbf reversed.csv.gz {SMALL} --json").stdout)
    assert score["rows"] == len(rows)
    assert score["rmse"] == pytest.approx(rmse(written.y, rows.y))
    assert score["r2"] == pytest.approx(1 - score["rmse"] ** 2 / rows.y.var(ddof=0))


def test_the_default_finds_a_rare_class_at_the_end_of_the_file(command, rows):
    rare = (rows.a > 0.97) & (rows.b > 0.97)
    labels = np.where(rare, "rare", np.where(rows.y > 0.6, "high", "low"))
    rows[["a", "b"]].assign(label=labels).to_csv("t.csv", index=False)
    command(f"fit t.csv -t label --units 32 {SMALL} -o m.rbf")
    score = json.loads(command(f"score m.rbf t.csv {SMALL} --json").stdout)
    assert score["accuracy"] > 0.94
    assert score["classes"]["rare"]["rows"] == rare.sum()
    assert score["classes"]["rare"]["recall"] > 0.7


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0.5,oops,1", "not a number"),
        ("0.5,1", "fields"),
        ("0.5,inf,1", "infinite"),
        ('0.5,"1,1', "quote"),
        ("\udcff,1,1", "not UTF-8"),
    ],
)
def test_a_bad_row_deep_in_the_file_is_named_and_leaves_no_output(command, rows, row, cause):
    lines = rows[["a", "b", "y"]].to_csv(index=False).splitlines()
    Path("good.csv").write_text("\n".join(lines[:500]))
    command(f"fit good.csv -t y {CLASSIC} -o m.rbf")
    lines[140_000] = row
    Path("t.csv.gz").write_bytes(
        gzip.compress("\n".join(lines).encode(errors="surrogateescape"), 1)
    )
    before = set(Path().iterdir())
    for job in (
        f"fit t.csv.gz -t y {CLASSIC} -o out",
        "predict m.rbf t.csv.gz -o out",
        "score m.rbf t.csv.gz",
    ):
        message = command(f"{job} {SMALL}", status=1).stderr
        assert "t.csv.gz, line 140001" in message
        assert cause in message
    assert set(Path().iterdir()) == before


def test_the_hidden_layer_alone_takes_many_rows():
    X = np.random.default_rng(3).random((410_000, 2))
    features = rbfnet.RBFFeatures(10).fit(X)
    np.testing.assert_allclose(features.transform(X[:5]).sum(axis=1), 1)


def test_a_switch_leaves_the_next_word_alone(command):
    command("fit --normalize concrete.csv -t age --centers kmeans --refine no -o m.rbf")
    assert rbfnet.load("m.rbf").normalize_


def test_a_budget_needs_a_unit(command):
    assert "500M" in command("fit concrete.csv -t age -o m.rbf --memory 500", status=2).stderr


def test_a_float32_memory_map_is_used_in_place(tmp_path):
    X = np.lib.format.open_memmap(tmp_path / "X.npy", "w+", np.float32, (450_000, 3))
    X[:] = np.random.default_rng(1).random(X.shape)
    y = hill(X)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    model = RBFRegressor(20, centers="sample", widths=1.5)
    tracemalloc.start()
    model.fit(mapped, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10
    expected = model.predict(mapped)
    np.testing.assert_array_equal(model.fit(X.astype(float), y).predict(X.astype(float)), expected)


def test_many_copies_of_few_rows_are_those_rows_with_weights():
    frame = pd.DataFrame({"name": list("abcdefghijklmnop"), "x": np.arange(16.0)})
    labels = np.arange(16) % 3
    copies = np.random.default_rng(2).integers(16, size=420_000)
    options = {"centers": "all", "widths": 1.0, "alpha": 1.0}
    repeated = RBFClassifier(**options).fit(frame.iloc[copies], labels[copies])
    weighted = RBFClassifier(**options).fit(
        frame.astype({"name": "category"}), labels, np.bincount(copies)
    )
    np.testing.assert_allclose(
        repeated.predict_proba(frame), weighted.predict_proba(frame), atol=1e-9
    )
