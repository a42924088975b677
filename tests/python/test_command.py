"""The command line, run as a user runs it."""

import gzip
import io
import json
import resource
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

import rbfnet

FIT = "fit concrete.csv -t compressive_strength -o m.rbf --centers kmeans"
FIT_PENGUINS = "fit penguins.csv -t species -o m.rbf --centers kmeans"


def table(done):
    return pd.read_csv(io.StringIO(done.stdout))


def test_pips_command_and_python_make_the_same_file(command, penguins):
    command("fit penguins.csv -t species -o m.rbf", program=[sys.executable, "-m", "rbfnet"])
    rbfnet.RBFClassifier().fit(penguins.drop(columns="species"), penguins.species).save(
        "python.rbf"
    )
    assert_array_equal(rbfnet.load("m.rbf").weights_, rbfnet.load("python.rbf").weights_)
    native = table(command("predict python.rbf penguins.csv --proba"))
    assert list(native) == ["species", "p_Adelie", "p_Chinstrap", "p_Gentoo"]
    assert_array_equal(native.iloc[:, 1:], rbfnet.load("m.rbf").predict_proba(penguins))


def test_scores_are_scikit_learns(command, concrete, penguins):
    assert "constant guess" in command(FIT).stdout
    y, predicted = (
        concrete.compressive_strength,
        table(command("predict m.rbf concrete.csv")).iloc[:, 0],
    )
    score = json.loads(command("score m.rbf concrete.csv --json").stdout)
    expected = [
        f(y, predicted)
        for f in (metrics.root_mean_squared_error, metrics.max_error, metrics.r2_score)
    ]
    assert_allclose([score["rmse"], score["worst_error"], score["r2"]], expected)

    command(FIT_PENGUINS + " --units 4")
    y, predicted = penguins.species, table(command("predict m.rbf penguins.csv --proba"))
    score = json.loads(command("score m.rbf penguins.csv --json").stdout)
    assert_allclose(score["accuracy"], metrics.accuracy_score(y, predicted.species))
    assert_allclose(score["log_loss"], metrics.log_loss(y, predicted.iloc[:, 1:]))
    for name, measure in (("recall", metrics.recall_score), ("precision", metrics.precision_score)):
        assert_allclose(
            [c[name] for c in score["classes"].values()],
            measure(y, predicted.species, average=None),
        )


@pytest.mark.parametrize(
    "write",
    [
        lambda f: f.to_csv(sep=";", decimal=",", index=False),
        lambda f: f.to_csv(sep="\t", na_rep="NA", lineterminator="\r\n"),
        lambda f: (
            "\ufeffSurvey of 2009\n\n"
            + f[::-1].rename(columns=lambda n: f" {n.upper()} ").to_csv(index=False)
            + ",,,,,,\n"
        ),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_model(command, penguins, write):
    command(FIT_PENGUINS)
    clean = table(command("predict m.rbf penguins.csv --proba")).to_numpy()
    Path("odd.csv.gz").write_bytes(gzip.compress(write(penguins).encode()))
    command(FIT_PENGUINS.replace("penguins.csv", "odd.csv.gz"))
    assert_array_equal(
        table(command("predict m.rbf - --proba", input=penguins.to_csv())).to_numpy(), clean
    )


def test_choosing_columns_weights_and_several_targets(command, concrete):
    command(FIT + " -t water --ignore cement,fly_ash --categorical age --weight coarse_aggregate")
    inputs = concrete[["blast_furnace_slag", "superplasticizer", "fine_aggregate", "age"]].astype(
        {"age": "category"}
    )
    model = rbfnet.RBFRegressor(centers="kmeans").fit(
        inputs, concrete[["compressive_strength", "water"]], concrete.coarse_aggregate
    )
    assert_allclose(table(command("predict m.rbf concrete.csv")), model.predict(inputs), rtol=1e-6)
    command(FIT + " --inputs age,cement")
    assert [c["name"] for c in json.loads(command("info m.rbf --json").stdout)["columns"]] == [
        "age",
        "cement",
    ]


def test_thresholds_kept_columns_and_formulas(command):
    x = np.linspace(0, 1, 60)
    pd.DataFrame(
        {"id": ["007", "=1+1", "-5"] * 20, "x": x, "@y": np.where(x > 0.5, "NA", "+cmd")}
    ).to_csv("t.csv", index=False)
    command("fit t.csv -t @y --ignore id -o m.rbf")
    lines = command("predict m.rbf t.csv --keep id").stdout.splitlines()
    assert lines[:4] + lines[-1:] == ["'@y,id", "'+cmd,007", "'+cmd,'=1+1", "'+cmd,-5", "NA,-5"]
    assert set(command("predict m.rbf t.csv --threshold 0").stdout.splitlines()[1:]) == {"NA"}


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("fit concrete.csv -t strength -o m.rbf", 1, "no column 'strength'"),
        ("fit penguins.csv -t sex -o m.rbf", 1, "line 5, column 'sex'"),
        ("fit absent.csv -t y -o m.rbf", 1, "absent.csv"),
        ("fit /dev/null -t y -o m.rbf", 1, "empty"),
        (FIT + " --units 0", 2, "--units"),
        (FIT + " --colour red", 2, "--colour"),
        ("fit concrete.csv -t age -o ./concrete.csv", 2, "overwrite"),
        ("predict m.rbf concrete.csv -o m.rbf", 2, "overwrite"),
        ("predict m.rbf penguins.csv -o old.csv", 1, "no column 'cement'"),
        ("predict m.rbf concrete.csv --proba", 2, "--proba"),
        ("predict m.rbf concrete.csv -o /dev/full", 1, "No space"),
        ("predict concrete.csv concrete.csv", 1, "not an rbfnet model"),
    ],
)
def test_a_failure_says_why_and_loses_nothing(command, words, status, message):
    command(FIT)
    Path("old.csv").write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in command(words, status).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_write_that_fails_midway_keeps_the_old_file(command):
    command(FIT)
    Path("old.csv").write_text("precious")
    command(
        "predict m.rbf concrete.csv -o old.csv",
        1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert Path("old.csv").read_text() == "precious"
    assert not list(Path().glob(".*"))
    with open("/dev/full", "w") as full:
        command("predict m.rbf concrete.csv", 1, stdout=full)
