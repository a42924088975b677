"""Parquet and Excel, through the command that pip installs."""

import datetime
import decimal
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rbfnet
from rbfnet import _core
from rbfnet.__main__ import Jobs

QUICK = "--centers kmeans --units 12 --widths 2 --alpha 0.01"


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, since a new one would spend a second on its imports."""
    monkeypatch.chdir(tmp_path)

    def run(words, status=0):
        words = words.split() if isinstance(words, str) else words
        found = _core.main([os.fsencode(word) for word in words], Jobs())
        said = capfd.readouterr()
        assert found == status, said.err
        return said

    return run


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    size = rng.normal(size=300).round(3) + 5
    kind = rng.choice(["north", "sü,d", 'the "east"'], 300)
    day = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(0, 9000, 300), "h")
    frame = pd.DataFrame({"size": size.round(3), "count": rng.integers(0, 9, 300), "kind": kind})
    frame = frame.assign(day=day, born=day.date, open=rng.random(300) < 0.5)
    frame["y"] = (np.sin(size) + (kind == "north") + frame.open + day.month / 9).round(4)
    frame.loc[::17, "size"] = np.nan
    frame.loc[::23, "kind"] = None
    return frame


def workbook(name, **sheets):
    """Each sheet is a frame under a title."""
    with pd.ExcelWriter(name, engine="xlsxwriter") as book:
        for sheet, frame in sheets.items():
            frame.to_excel(book, sheet_name=sheet, index=False, startrow=3, startcol=1)
            book.sheets[sheet].write(0, 0, "Trial of 2026, all sites")


@pytest.mark.parametrize("target", ["y", "open", "count --task classification"])
def test_one_table_gives_one_model(run, table, target):
    table.to_csv("t.csv", index=False)
    table.set_axis(table.index**2).to_parquet("t.parquet", row_group_size=70)
    table.astype({"kind": "category", "count": "Int8"}).to_parquet("typed.PQ")
    workbook("t.xlsx", Data=table)
    found = set()
    for name in ("t.csv", "t.parquet", "typed.PQ", "t.xlsx"):
        run(f"fit {name} -t {target} {QUICK} -o m.rbf")
        found.add((run("predict m.rbf t.csv").out, run(f"predict m.rbf {name}").out))
    assert len(found) == 1


def test_the_default_too(run, table):
    table.to_csv("t.csv", index=False)
    table.to_parquet("t.parquet")
    for name in ("csv", "parquet"):
        run(f"fit t.{name} -t y -o {name}.rbf")
    assert run("predict csv.rbf t.csv").out == run("predict parquet.rbf t.csv").out


def test_the_sheet_is_found_by_its_columns_or_named(run, table):
    workbook("t.xlsx", Notes=pd.DataFrame({"about": ["a trial"]}), Train=table, Test=table[:50])
    said = run(f"fit t.xlsx -t y {QUICK} -o m.rbf")
    assert "from 300 rows" in said.out
    assert "read sheet 'Train', and not 'Notes', 'Test'" in said.err
    for sheet in ("Test", "test", "3"):
        assert json.loads(run(f"score m.rbf t.xlsx --sheet {sheet} --json").out)["rows"] == 50
    assert "'Notes', 'Train', 'Test'" in run("score m.rbf t.xlsx --sheet 4", 1).err
    table.to_csv("t.csv")
    assert "needs a workbook" in run("score m.rbf t.csv --sheet Test", 2).err


def test_a_fault_names_its_row(run, table):
    faulty = table.astype({"size": object})
    faulty.loc[5, "size"] = "broken"
    workbook("t.xlsx", Data=faulty)
    assert "t.xlsx, sheet 'Data', line 10, column 'size'" in run("fit t.xlsx -t y -o m.rbf", 1).err
    table.assign(size=table["size"].where(table.index != 5, np.inf)).to_parquet("t.parquet")
    assert "t.parquet, row 6, column 'size'" in run("fit t.parquet -t y -o m.rbf", 1).err


@pytest.mark.parametrize("option", ["", "--decimal ,"])
def test_numbers_in_a_sheet_are_not_misread_beside_decimal_commas(run, option):
    rng = np.random.default_rng(0)
    typed = [f"{k},5" for k in rng.integers(0, 20, 40)]
    frame = pd.DataFrame({"a": rng.integers(100, 900, 40) / 100 + 0.001, "b": typed})
    workbook("t.xlsx", Data=frame.round(3).assign(y=range(40)))
    run(f"fit t.xlsx -t y {QUICK} {option} -o m.rbf")
    assert rbfnet.load("m.rbf").centers_.max(axis=0).tolist() < [10, 20]
    assert rbfnet.load("m.rbf").encoded_names_ == ["a", "b"]


def test_parquet_is_written_with_the_types_that_it_was_read_with(run, table):
    kept = {
        "id": pa.array(2**60 + np.arange(300)),
        "when": pa.array(table.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        "price": pa.array([decimal.Decimal("1.10"), None] * 150),
        "code": pa.array(["007"] * 300),
    }
    rows = pa.Table.from_pandas(table)
    pq.write_table(pa.table({name: rows[name] for name in table} | kept), "t.parquet")
    run(f"fit t.parquet -t count --task classification --inputs size,kind {QUICK} -o m.rbf")
    words = f"predict m.rbf t.parquet --proba --keep {','.join(kept)},count,born,open,size"
    run(f"{words} -o out.parquet")
    run(f"{words} -o out.csv")
    out, text = pq.read_table("out.parquet"), pd.read_csv("out.csv", engine="pyarrow")
    for name in (*kept, "born", "open", "size"):
        assert out[name].equals(pq.read_table("t.parquet")[name]), name
    assert out["count_input"].equals(rows["count"])
    for name in ("count", "p_3", "id"):
        assert out[name].to_pylist() == text[name].tolist()
    assert text.born[0] == table.born[0]


def test_the_other_commands_take_them(run):
    rng = np.random.default_rng(0)
    points = pd.DataFrame(rng.random((60, 2)), columns=["x", "y"]).eval("z = x * y")
    points.to_parquet("p.parquet")
    workbook("p.xlsx", Points=points)
    for _ in range(2):
        run("interpolate p.xlsx --value z --at p.parquet -o at.parquet --residuals r.parquet")
    np.testing.assert_allclose(pd.read_parquet("at.parquet").z, points.z, atol=1e-3)
    Path("other.parquet").write_bytes(Path("p.parquet").read_bytes())
    said = run("interpolate p.xlsx --value z --residuals other.parquet", 2)
    assert "would overwrite" in said.err
    run(f"fit p.parquet -t z {QUICK} -o m.rbf")
    run("explain m.rbf p.xlsx --by input --background p.parquet -o shares.parquet")
    assert pd.read_parquet("shares.parquet").shape == (60, 3)
    run("explain m.rbf p.xlsx --by input --background p.parquet -o p.parquet", 2)
    run("suggest m.rbf -n 2 -o next.parquet")
    assert pd.read_parquet("next.parquet").shape == (2, 2)
    run("simplify m.rbf p.parquet -o small.rbf")
    run("report m.rbf p.xlsx -o m.html")


def test_what_is_no_table_is_left_out_or_refused(run, table):
    plain = table[["size", "y"]]
    plain.to_csv("t.csv", index=False)
    run(f"fit t.csv -t y {QUICK} -o m.rbf")
    expected = run("predict m.rbf t.csv").out
    odd = plain.assign(shape=b"\xff", vector=[[1, 2]] * 300, at=datetime.time(9))
    odd.reindex(range(303)).to_parquet("t.parquet")
    said = run(f"fit t.parquet -t y {QUICK} --ignore at -o m.rbf")
    assert "left out column 'shape'" in said.err
    assert "left out column 'vector'" in said.err
    assert run("predict m.rbf t.csv").out == expected
    assert len(run("predict m.rbf t.parquet").out.splitlines()) == 304

    plain[:0].to_parquet("none.parquet")
    run("predict m.rbf none.parquet -o out.parquet")
    assert pd.read_parquet("out.parquet").shape == (0, 1)
    for name in ("bad.parquet", "bad.xlsx"):
        assert "No such file" in run(f"predict m.rbf {name}", 1).err
        Path(name).write_text("size,y\n1,2\n")
        assert f"cannot read {name}" in run(f"predict m.rbf {name} -o lost.parquet", 1).err
    assert not Path("lost.parquet").exists()
    assert ".xlsx" in run("predict m.rbf t.csv -o out.xlsx", 2).err


def test_a_missing_library_names_its_extra(run, table, monkeypatch):
    monkeypatch.setattr("rbfnet._extras.find_spec", lambda module: None)
    for name, extra in (("t.parquet", "parquet"), ("t.xlsx", "excel")):
        Path(name).touch()
        assert f"rbfnet[{extra}]" in run(f"fit {name} -t y -o m.rbf", 1).err


def test_blocks_of_parquet_give_the_model_of_blocks_of_text(run):
    """The dates are ambiguous until the last rows."""
    rng = np.random.default_rng(0)
    a = np.sort(rng.random(90_000)).round(5)
    days = [f"{day:02}/03/2026" for day in (1 + 12.5 * a).astype(int)]
    rows = pd.DataFrame({"a": a, "day": days, "y": (a**2 + rng.normal(0, 0.1, len(a))).round(5)})
    rows.to_csv("t.csv", index=False)
    rows.to_parquet("t.parquet")
    for name in ("csv", "parquet"):
        run(f"fit t.{name} -t y {QUICK} --memory 20M -o m.rbf")
        run(f"predict m.rbf t.{name} --keep day --memory 20M -o {name}.parquet")
    assert pq.ParquetFile("parquet.parquet").num_row_groups > 2
    pd.testing.assert_frame_equal(*map(pd.read_parquet, ("csv.parquet", "parquet.parquet")))


def test_memory_does_not_grow_with_a_row_group(run):
    script = (
        "import sys, pyarrow, rbfnet.__main__ as command; assert command.main() == 0;"
        "print(pyarrow.default_memory_pool().max_memory())"
    )
    rows = pd.DataFrame(np.random.default_rng(0).random((1_000_000, 6))).add_prefix("c")
    rows.to_parquet("t.parquet", compression=None, use_dictionary=False, row_group_size=10**6)
    rows[:200].to_csv("t.csv", index=False)
    run(f"fit t.csv -t c0 {QUICK} -o m.rbf")
    words = ["predict", "m.rbf", "t.parquet", "--memory", "50M", "-o", "out.parquet"]
    peak = int(subprocess.check_output([sys.executable, "-c", script, *words]))
    assert 0 < peak < Path("t.parquet").stat().st_size / 2
    assert pq.ParquetFile("out.parquet").metadata.num_rows == len(rows)


@pytest.mark.parametrize("name", ["t.parquet", "t.xlsx"])
def test_a_damaged_file_gives_an_answer_or_a_message_that_names_it(run, table, capfd, name):
    table[:40].to_parquet("t.parquet", compression=None)
    workbook("t.xlsx", Data=table[:40])
    run(f"fit {name} -t y {QUICK} -o m.rbf")
    sound = np.fromfile(name, np.uint8)
    rng = np.random.default_rng(0)
    refusals = []
    for _ in range(int(os.environ.get("RBFNET_FUZZ_RUNS", "40"))):
        damaged = sound.copy()
        damaged[rng.integers(len(sound), size=3)] = rng.integers(256, size=3)
        damaged.tofile(name)
        status = _core.main(f"predict m.rbf {name} -o out.csv".encode().split(), Jobs())
        said = capfd.readouterr().err
        refusals += [said] if status != 0 else []
    assert len(refusals) > 5
    assert [said for said in refusals if name not in said] == []
