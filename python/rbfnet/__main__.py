"""The ``rbfnet`` command: the C++ program, plus the jobs that need Python's libraries."""

import os
import signal
import sys
from contextlib import nullcontext

from rbfnet import _core
from rbfnet._extras import onnx_bytes, picture_bytes
from rbfnet._threads import single_threaded_blas


def main() -> int:
    """Run the command line and return its exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    words = sys.argv[1:]
    # Importing SciPy takes longer than most predictions do.
    solves = not {"fit", "simplify", "interpolate"}.isdisjoint(words)
    with single_threaded_blas if solves else nullcontext():
        return _core.main([os.fsencode(word) for word in words], onnx_bytes, picture_bytes)


if __name__ == "__main__":
    sys.exit(main())
