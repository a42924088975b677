"""The jobs that need optional libraries, which are imported only when they are asked for."""

import io
from importlib.util import find_spec
from typing import TYPE_CHECKING

from rbfnet import _core

if TYPE_CHECKING:
    from rbfnet._tables import Floats


def require(module: str, extra: str) -> None:
    """Raise an ImportError that names the extra to install, if ``module`` is missing."""
    if find_spec(module) is None:
        raise ImportError(f"this needs {module}: pip install 'rbfnet[{extra}]'")


def onnx_bytes(model: _core.Model) -> bytes:
    """Return the model as an ONNX file."""
    require("onnx", "onnx")
    from rbfnet._onnx import to_onnx

    return bytes(to_onnx(model).SerializeToString())


def picture_bytes(model: _core.Model, raw: "Floats", targets: "Floats", kind: str) -> bytes:
    """Return the overview of a model on raw rows, as a picture file of this kind."""
    require("matplotlib", "plot")
    from matplotlib.figure import Figure

    from rbfnet.plot._overview import draw_overview
    from rbfnet.plot._subject import Subject

    figure = Figure()
    draw_overview(Subject(model, raw, targets), figure)
    file = io.BytesIO()
    figure.savefig(file, format=kind)
    return file.getvalue()
