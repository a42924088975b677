"""Runs an export as its users would."""

import ctypes
import io
import subprocess

import numpy as np
import onnx
import onnxruntime

STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wdouble-promotion", "-Werror"]


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout


def compile_c(model, folder, float32=False):
    model.export(folder / "my-model.h", float32=float32)
    (folder / "use.c").write_text(
        '#include "my-model.h"\nconst char *names[] = MY_MODEL_OUTPUT_NAMES;\n'
    )
    strict = [*STRICT, folder / "use.c"]
    run("g++", "-fsyntax-only", "-x", "c++", *strict)
    run("gcc", "-std=c99", "-O1", "-shared", "-fPIC", *strict, "-lm", "-o", folder / "use.so")
    library = ctypes.CDLL(folder / "use.so")
    first_name = ctypes.c_char_p.in_dll(library, "names").value.decode()
    assert first_name == (model._info["classes"] or model._info["targets"])[0]
    return library


def run_c(model, raw, folder, float32=False):
    library = compile_c(model, folder, float32)
    outputs = np.zeros((len(raw), len(model.intercept_)), "f4" if float32 else "f8")
    for row, output in zip(raw.astype(outputs.dtype), outputs, strict=True):
        library.my_model_predict(row.ctypes, output.ctypes)
    return outputs


def run_fuzzylite(model, raw, folder):
    model.export(folder / "m.fll")
    np.savetxt(folder / "in.fld", raw)
    plain = "-if fll -of fld -decimals 15 -dheader false -dinputs false"
    files = ("-i", folder / "m.fll", "-d", folder / "in.fld", "-o", folder / "out.fld")
    run("fuzzylite", *files, *plain.split())
    return np.loadtxt(folder / "out.fld")[:, -len(model.intercept_) :]


def run_octave(model, raw, folder):
    model.export(folder / "m.fis")
    np.savetxt(folder / "in.txt", raw)
    outputs = f"evalfis(load('{folder}/in.txt'), readfis('{folder}/m.fis'))"
    script = f"pkg load fuzzy-logic-toolkit; printf('%.17g ', {outputs}')"
    return np.loadtxt(io.StringIO(run("octave-cli", "--eval", script))).reshape(len(raw), -1)


def run_onnx(model, raw, folder):
    model.export(folder / "m.onnx")
    onnx.checker.check_model(folder / "m.onnx", full_check=True)
    return onnxruntime.InferenceSession(folder / "m.onnx").run(None, {"inputs": raw})[0]
