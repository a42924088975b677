"""Each export, run in its real runtime on raw columns with awkward names."""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rbfnet import RBFClassifier, RBFRegressor
from runtimes import run_c, run_fuzzylite, run_octave, run_onnx
from support import square

LEVELS = ["$x$", 'a*/"b', "very\n??/", "硫"]
MODELS = {
    "grown": {"n_units": 6},
    "plain": {"n_units": 7, "centers": "kmeans", "widths": 1.0},
    "normalized": {"n_units": 5, "centers": "lbg", "widths": "nearest"},
    "sloped": {"n_units": 3, "centers": "lbg", "widths": "nearest", "consequent": "linear"},
    "readable": {"max_conditions": 3},
    "monotonic": {"monotonic_cst": {"O2 (%)": 1}, "n_units": 5, "warp": False},
    "plain sloped": {"n_units": 3, "centers": "lbg", "widths": 1.0, "consequent": "linear"},
}
BASES = [
    "matern1_2",
    "matern3_2",
    "matern5_2",
    "inverse_multiquadric",
    "inverse_quadratic",
    "wendland",
    "multiquadric",
    "linear",
    "thin_plate_spline",
    "cubic",
    "quintic",
]


@cache
def fitted(kind, task, columns="gaps", basis="gaussian"):
    """A model, raw rows, its answers on them, and their standard deviations."""
    rng = np.random.RandomState(0)
    raw = np.c_[500 + rng.rand(150), 1e-3 * rng.randn(150), rng.randint(4, size=150)]
    y = np.sin(4 * raw[:, 0]) + 500 * raw[:, 1] + raw[:, 2] % 2 + 0.2 * rng.randn(150)
    if columns == "gaps":
        raw[::9, 1] = raw[::11, 2] = np.nan
    frame = pd.DataFrame(raw, columns=["max", "O2 (%)", 'a*/"b\n@~'])
    if columns != "numbers":
        frame[frame.columns[2]] = frame[frame.columns[2]].map(dict(enumerate(LEVELS)))
    if task == "classes":
        labels = np.take(LEVELS, np.digitize(y, [0] if kind == "monotonic" else [0, 1]))
        model = RBFClassifier(basis=basis, **MODELS[kind]).fit(frame, labels)
        return model, raw[:25], model.predict_proba(frame[:25]), 1
    targets = pd.DataFrame({"then": 1000 * y + 5, "#硫": np.cos(y)})
    model = RBFRegressor(basis=basis, **MODELS[kind]).fit(frame, targets)
    return model, raw[:25], model.predict(frame[:25]), targets.std().to_numpy()


@pytest.mark.parametrize(
    ("runtime", "tolerance"), [(run_c, 1e-9), (run_onnx, 1e-9), (run_fuzzylite, 1e-6)]
)
@pytest.mark.parametrize("task", ["values", "classes"])
@pytest.mark.parametrize("columns", ["gaps", "numbers"])
@pytest.mark.parametrize("kind", MODELS)
def test_exports_agree(kind, columns, task, runtime, tolerance, tmp_path):
    model, raw, expected, spread = fitted(kind, task, columns)
    assert_allclose((runtime(model, raw, tmp_path) - expected) / spread, 0, atol=tolerance)


@pytest.mark.parametrize("kind", MODELS)
def test_fis_agrees(kind, tmp_path):
    model, raw, expected, spread = fitted(kind, "values", "categories")
    assert_allclose((run_octave(model, raw[:6], tmp_path) - expected[:6]) / spread, 0, atol=1e-6)


def test_a_classifiers_fis_gives_its_scores(tmp_path):
    model, raw, _, _ = fitted("normalized", "classes", "numbers")
    assert_allclose(run_octave(model, raw, tmp_path), model.decision_function(raw), atol=1e-6)


@pytest.mark.parametrize("runtime", [run_c, run_onnx])
@pytest.mark.parametrize("basis", BASES)
def test_every_basis(basis, runtime, tmp_path):
    model, raw, expected, spread = fitted("normalized", "values", basis=basis)
    assert_allclose((runtime(model, raw, tmp_path) - expected) / spread, 0, atol=1e-9)


@pytest.mark.parametrize("runtime", [run_c, run_onnx])
def test_a_far_row_gives_the_nearest_rule(runtime, tmp_path):
    model = fitted("normalized", "values", "numbers")[0]
    far = np.array([[1e6, 0, 0], [500, -1e4, 1]])
    assert_allclose(runtime(model, far, tmp_path), model.predict(far))


def test_float32_is_accurate_or_refused(tmp_path):
    X, y, queries = square(0)
    model = RBFRegressor(20, centers="kmeans", widths="nearest").fit(X, y)
    assert_allclose(
        run_c(model, queries, tmp_path, float32=True)[:, 0], model.predict(queries), atol=1e-5
    )
    for wrong in (
        RBFRegressor(30, centers="kmeans", widths=6.0, alpha=0).fit(X, y),
        model.fit(X + 6e6, y),
    ):
        with pytest.raises(ValueError, match="in float32 this model could be off"):
            wrong.export(tmp_path / "m.h", float32=True)


@pytest.mark.parametrize(
    ("name", "basis", "reason"),
    [
        ("m.fis", "gaussian", "empty cell"),
        ("m.fll", "cubic", "Gaussian"),
        ("m.txt", "gaussian", "suffix"),
    ],
)
def test_refusals_give_the_reason(name, basis, reason, tmp_path):
    with pytest.raises(ValueError, match=reason):
        fitted("normalized", "values", basis=basis)[0].export(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_only_pips_command_has_onnx_and_plots(command):
    command("fit penguins.csv -t species -o m.rbf --centers kmeans")
    for words in ("export m.rbf -o m.onnx", "plot m.rbf penguins.csv -o m.png"):
        assert "pip install" in command(words, 1).stderr
        command(words, program=[sys.executable, "-m", "rbfnet"])
    onnx.checker.check_model("m.onnx")
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")
