"""The command loses no row and changes no cell, in one block or in many."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rbfnet
from support import rmse

FIT = "fit t.csv -t y --centers kmeans --units 12 -o m.rbf"
SMALL = " --memory 20M"


def table(done):
    return pd.read_csv(io.StringIO(done.stdout), dtype=str, skip_blank_lines=False)


def padded(**columns):
    """Several blocks' worth of text."""
    return pd.DataFrame(columns).assign(pad="-" * 150)


def test_predict_answers_every_row_that_the_model_can_read(command):
    makers = ["#1", "Sum", "Total"] * 20
    pd.DataFrame({"maker": makers, "x": np.arange(60), "y": np.arange(60) % 7}).to_csv("t.csv")
    command(FIT)
    rows = "#1,3\n,\n\n# pump off\nSum,4\n#1,5\nTotal,12\n"
    done = command("predict m.rbf - --keep x --covered", input=f"maker,x\n{rows}")
    assert table(done).x.fillna("").tolist() == ["3", "", "4", "5", "12"]
    assert table(done).covered.tolist() == ["1", "0", "1", "1", "1"]
    assert "empty cells are kept" in done.stderr

    command(FIT + " --inputs x")
    assert len(table(command("predict m.rbf -", input='x\n1\n\n2\n""\n\n'))) == 4
    assert len(table(command("predict m.rbf -", input="x,z\n1,1\n2,1\nTotal,2\n"))) == 2


@pytest.mark.parametrize(
    ("labels", "task", "loaded"),
    [
        (["007", "7", "1.10", "1.1"], "classification", str),
        (["01", "02"], "auto", str),
        (["0.0", "1.0"], "auto", float),
        (["FALSE", "TRUE"], "auto", lambda text: text == "TRUE"),
        (["-3", "100000", "5"], "classification", int),
        ([str(2**60 + n) for n in range(3)], "auto", str),
    ],
)
@pytest.mark.parametrize("rows", [100, 30_000])
def test_labels_stay_as_typed(command, labels, task, loaded, rows):
    y = np.resize(labels, rows)
    padded(x=np.arange(rows) % len(labels) + np.linspace(0, 0.1, rows), y=y).to_csv(
        "t.csv", index=False
    )
    command(f"{FIT} --task {task} --inputs x{SMALL}")
    assert table(command("predict m.rbf t.csv")).y.tolist() == y.tolist()
    assert set(rbfnet.load("m.rbf").classes_.tolist()) == set(map(loaded, labels))


def test_a_late_cell_settles_the_format_of_every_block(command):
    size = np.append(np.arange(30_000) * 30 + 1001, 1_000_001)
    day = pd.Timestamp("2021-01-01") + pd.to_timedelta(
        np.append(np.arange(30_000) % 12, 40 + 5), "D"
    )
    grouped = [f"{n:,}".replace(",", ".") for n in size]
    written = padded(size=grouped, day=day.strftime("%m/%d/%Y"), y=size / 1e5 // 1)
    written.astype({"y": int}).to_csv("t.csv", sep="\t", index=False)
    command(FIT + " --inputs size,day" + SMALL)
    ranges = [c["range"] for c in json.loads(command("info m.rbf --json").stdout)["columns"]]
    assert ranges == [[1001, 1_000_001], [18628, 18673]]
    expected = rbfnet.load("m.rbf").predict(pd.DataFrame({"size": size, "day": day}))
    assert_allclose(table(command("predict m.rbf t.csv" + SMALL)).y.astype(float), expected)


def test_a_format_that_shows_too_late_is_asked_for(command):
    size = np.r_[np.arange(200), np.arange(1001, 31_000), 1_000_001]
    grouped = [f"{n:,}".replace(",", ".") for n in size]
    padded(size=grouped, y=size % 5).to_csv("t.csv", sep="\t", index=False)
    assert "--decimal" in command(FIT + SMALL, 1).stderr
    command(FIT + SMALL + " --decimal ,")


def test_totals_close_a_file_of_many_blocks(command):
    x = np.random.default_rng(0).random(30_000)
    padded(x=np.append(x, x.sum()), y=np.append(x, x.sum())).to_csv("t.csv", index=False)
    assert "line 30002, as a row of totals" in command(FIT + SMALL).stderr
    assert rmse(rbfnet.load("m.rbf").predict(pd.DataFrame({"x": x, "pad": "-" * 150})), x) < 0.01


def test_a_model_remembers_how_its_short_dates_were_read(command):
    day = pd.date_range("1925-01-01", periods=90, freq="200D")
    written = pd.DataFrame({"day": day.strftime("%y/%m/%d"), "y": day.year})
    written.to_csv("t.csv", index=False)
    assert "--last-year" in command(FIT, 1).stderr
    command(FIT + " --last-year 1999")
    expected = rbfnet.load("m.rbf").predict(pd.DataFrame({"day": day[:3]}))
    assert_allclose(rbfnet.load("m.rbf").predict(written[:3]), expected)
    done = command("predict m.rbf -", input=written[:3].to_csv())
    assert_allclose(table(done).y.astype(float), expected)


def test_identifiers_do_not_stop_a_file_from_streaming(command):
    x = np.random.default_rng(0).random(20_000).round(4)
    ids = [f"row{n}" for n in range(len(x))]
    pd.DataFrame({"id": ids, "x": x, "y": x}).to_csv("t.csv", index=False)
    command(FIT.replace("12", "300") + " --inputs x")
    assert table(command("explain m.rbf t.csv --keep id" + SMALL)).id.tolist() == ids


def test_class_weights_may_name_any_label(command):
    y = np.resize(["<=50K", ">50K", "a,b=c"], 30)
    pd.DataFrame({"x": np.arange(30), "y": y}).to_csv("t.csv", index=False)
    command(FIT + " --class-weight <=50K=1,>50K=2.5,a,b=c=3")
    assert rbfnet.load("m.rbf").class_weight == {"<=50K": 1, ">50K": 2.5, "a,b=c": 3}
    assert "'<50K'" in command(FIT + " --class-weight <50K=2", 2).stderr
