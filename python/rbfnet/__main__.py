"""The ``rbfnet`` command: the C++ program, plus the jobs that need Python's libraries."""

import io
import os
import signal
import sys
from typing import Any

from rbfnet import _core
from rbfnet._extras import onnx_bytes, require


def picture_bytes(model: _core.Model, raw: Any, targets: Any, kind: str) -> bytes:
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


def main() -> int:
    """Run the command line and return its exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.main([os.fsencode(word) for word in sys.argv[1:]], onnx_bytes, picture_bytes)


if __name__ == "__main__":
    sys.exit(main())
