"""The C header's covered and interval, and its build for a Cortex-M4."""

import ctypes
import re
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rbfnet import RBFClassifier, RBFRegressor
from runtimes import STRICT, compile_c, run
from support import loans, raw_rows

pytestmark = pytest.mark.filterwarnings("ignore:column 'job'")
MODELS = {
    "readable": {"max_conditions": 3},
    "spikes": {"recipes": ["linear", "spikes"], "periodic": {"idle": 5}},
    "gamma": {"n_units": 4, "loss": "gamma", "recipes": ["tied"]},
    "two targets": {"n_units": 9, "centers": "kmeans", "widths": "nearest"},
}
CORTEX_M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-Os"]


@cache
def fitted(kind):
    X, y = loans(0, 300)
    if kind == "classes":
        return RBFClassifier(max_conditions=2).fit(X, np.digitize(y, [0, 1]))
    y = np.exp(y) if kind == "gamma" else np.c_[y, X.age] if kind == "two targets" else y
    return RBFRegressor(**MODELS[kind]).fit(X, y)


@pytest.mark.parametrize(("kind", "real"), [*((kind, "f8") for kind in MODELS), ("readable", "f4")])
def test_covered_and_intervals_agree(kind, real, tmp_path):
    model, X = fitted(kind), loans(1, 80)[0]
    X["idle"] *= np.linspace(1, 6, 80)
    X.loc[0, "income"], X.loc[1, "age"], X.loc[2, "job"], X.loc[3, "job"] = 1e6, None, "pilot", None
    library, raw = compile_c(model, tmp_path, real == "f4"), raw_rows(model, X).astype(real)
    covered = [library.my_model_covered(row.ctypes) for row in raw]
    assert_array_equal(covered, model.covered(X))
    assert 4 <= covered.count(0) < 70

    for level in (0.5, 0.93, 0.9999):
        bounds = np.zeros((len(X), 2, len(model.intercept_)), real)
        number = (ctypes.c_float if real == "f4" else ctypes.c_double)(level)
        for row, (lower, upper) in zip(raw, bounds, strict=True):
            library.my_model_interval(row.ctypes, number, lower.ctypes, upper.ctypes)
        with pytest.warns(match="cannot vouch") if level > 0.999 else np.errstate():
            expected = model.predict_interval(X, level)
        tolerance = 1e-3 if real == "f4" else 1e-8
        assert_allclose(bounds.swapaxes(1, 2).squeeze(), expected, rtol=tolerance, atol=tolerance)


def linked_symbols(model, folder, float32):
    model.export(folder / "m.h", float32=float32)
    (folder / "main.c").write_text('#include "m.h"\nint main(void) { return 0; }\n')
    link = ["--specs=nano.specs", "--specs=nosys.specs", "-lm", "-o", folder / "m.elf"]
    run("arm-none-eabi-gcc", "-std=c99", *CORTEX_M4, *STRICT, folder / "main.c", *link)
    return run("arm-none-eabi-nm", folder / "m.elf")


@pytest.mark.parametrize("kind", ["readable", "classes", "gamma"])
def test_in_float32_a_cortex_m4_needs_no_double_routine(kind, tmp_path):
    doubles = r"__aeabi_(d\w+|\w+2d)\b"
    symbols = linked_symbols(fitted(kind), tmp_path, float32=True)
    assert "m_covered" in symbols
    assert not re.search(doubles, symbols)
    assert re.search(doubles, linked_symbols(fitted(kind), tmp_path, float32=False))
