"""Runs an export as its users would."""

import ctypes
import subprocess

import numpy as np
import onnx
import onnxruntime


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def run_c(model, raw, folder, float32=False):
    model.export(folder / "my-model.h", float32=float32)
    (folder / "use.c").write_text(
        '#include "my-model.h"\nconst char *names[] = MY_MODEL_OUTPUT_NAMES;\n'
    )
    strict = ["-pedantic", "-Wall", "-Wextra", "-Wdouble-promotion", "-Werror", folder / "use.c"]
    run("g++", "-fsyntax-only", "-x", "c++", *strict)
    run("gcc", "-std=c99", "-O1", "-shared", "-fPIC", *strict, "-lm", "-o", folder / "use.so")
    library = ctypes.CDLL(folder / "use.so")
    outputs = np.zeros((len(raw), len(model.intercept_)), "f4" if float32 else "f8")
    for row, output in zip(raw.astype(outputs.dtype), outputs, strict=True):
        library.my_model_predict(row.ctypes, output.ctypes)
    first_name = ctypes.c_char_p.in_dll(library, "names").value.decode()
    assert first_name == (model._info["classes"] or model._info["targets"])[0]
    return outputs


def run_onnx(model, raw, folder):
    model.export(folder / "m.onnx")
    onnx.checker.check_model(folder / "m.onnx", full_check=True)
    return onnxruntime.InferenceSession(folder / "m.onnx").run(None, {"inputs": raw})[0]
