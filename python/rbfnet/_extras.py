"""The jobs that need optional libraries, which are imported only when they are asked for."""

from importlib.util import find_spec

from rbfnet import _core


def require(module: str, extra: str) -> None:
    """Raise an ImportError that names the extra to install, if ``module`` is missing."""
    if find_spec(module) is None:
        raise ImportError(f"this needs {module}: pip install 'rbfnet[{extra}]'")


def onnx_bytes(model: _core.Model) -> bytes:
    """Return the model as an ONNX file."""
    require("onnx", "onnx")
    from rbfnet._onnx import to_onnx

    return bytes(to_onnx(model).SerializeToString())
