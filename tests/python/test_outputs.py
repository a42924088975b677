"""No file is harmed, misread or mislabelled."""

import gzip
import os
from pathlib import Path

import pandas as pd
import pytest

import rbfnet

FIT = "fit concrete.csv -t age --centers kmeans --units 5 -o m.rbf"
PREDICT = "predict m.rbf concrete.csv"
GRID = "interpolate concrete.csv --value age --inputs cement,water --cell 50"


@pytest.fixture
def answers(command):
    command(FIT)
    return command(PREDICT).stdout


def test_gzip_members_join_and_damage_is_an_error(command, answers):
    text = Path("concrete.csv").read_bytes()
    first, second = gzip.compress(text[:9000]), gzip.compress(text[9000:])
    Path("t.gz").write_bytes(first + bytes(5) + second + bytes(512))
    assert command("predict m.rbf t.gz").stdout == answers
    for tail in (second[:-3], second[:1], b"x" + second[1:], second[:-6] + bytes(6), text[9000:]):
        Path("t.gz").write_bytes(first + tail)
        assert "damaged" in command("predict m.rbf t.gz", 1).stderr


@pytest.mark.parametrize(
    ("words", "suffix"),
    [
        *[(f"{PREDICT} -o", suffix) for suffix in (".xlsx", ".JSON", ".gz", ".asc", ".vtk")],
        *[(f"{GRID} -o", suffix) for suffix in (".tif", ".nc", ".png")],
        (f"{GRID} --residuals", ".parquet"),
        *[(FIT.removesuffix(" m.rbf"), suffix) for suffix in (".onnx", ".h", ".pkl", ".csv")],
    ],
)
def test_a_format_that_we_do_not_write_is_refused_by_name(command, answers, words, suffix):
    assert suffix.lower() in command(f"{words} out{suffix}", 2).stderr
    assert not Path(f"out{suffix}").exists()


@pytest.mark.parametrize("name", ["t.parquet", "t.XLSX", "t.json.gz", "t.csv.zip"])
def test_a_format_that_we_do_not_read_is_refused_by_name(command, name):
    Path(name).write_bytes(b"PK\x03\x04\x00\xff")
    assert "save it as CSV" in command(f"fit {name} -t y -o m.rbf", 1).stderr


def test_names_that_promise_text_get_it(command, answers):
    for name in ("plain", "out.txt", "tmp.Xk3P9qLm2a", "run.2026"):
        command(f"{PREDICT} -o {name}")
        assert Path(name).read_text() == answers
    command(f"{PREDICT} --covered -o out.tsv")
    assert list(pd.read_csv("out.tsv", sep="\t")) == ["age", "covered"]
    with pytest.raises(ValueError, match="export"):
        rbfnet.load("m.rbf").save("m.onnx")


def test_links_are_written_through(command, answers):
    Path("folder").mkdir()
    Path("folder/soft.csv").symlink_to("new.csv")
    Path("old.csv").write_text(2 * answers)
    Path("old.csv").chmod(0o640)
    os.link("old.csv", "hard.csv")
    for name in ("folder/soft.csv", "hard.csv"):
        command(f"{PREDICT} -o {name}")
    assert Path("folder/soft.csv").is_symlink()
    assert Path("folder/new.csv").read_text() == Path("old.csv").read_text() == answers
    assert Path("old.csv").stat().st_mode & 0o777 == 0o640
    Path("loop.csv").symlink_to("loop.csv")
    assert "symbolic links" in command(f"{PREDICT} -o loop.csv", 1).stderr


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_appends_but_never_to_an_input(command, answers, name):
    Path("log.csv").write_text("earlier\n")
    with open("log.csv", "a") as log, open("concrete.csv", "a") as table, open("n.rbf", "w") as new:
        command(f"{PREDICT} -o {name}", stdout=log)
        assert "overwrite" in command(f"{PREDICT} -o {name}", 2, stdout=table).stderr
        command(FIT.replace("m.rbf", name), stdout=new)
    assert Path("log.csv").read_text() == "earlier\n" + answers
    assert Path("n.rbf").read_bytes() == Path("m.rbf").read_bytes()


def test_residuals_replace_only_residuals(command):
    for _ in range(2):
        command(f"{GRID} --residuals r.csv")
    before = Path("penguins.csv").read_bytes()
    assert "overwrite" in command(f"{GRID} --residuals penguins.csv", 2).stderr
    assert Path("penguins.csv").read_bytes() == before


def test_a_name_that_is_not_utf8_is_still_a_missing_file():
    with pytest.raises(FileNotFoundError, match="caf"):
        rbfnet.load(os.fsdecode(b"caf\xe9.rbf"))
