"""The ``rbfnet`` command: the C++ program, plus the jobs that need Python's libraries."""

import os
import signal
import sys

from rbfnet import _core
from rbfnet._extras import onnx_bytes, picture_bytes


def main() -> int:
    """Run the command line and return its exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.main([os.fsencode(word) for word in sys.argv[1:]], onnx_bytes, picture_bytes)


if __name__ == "__main__":
    sys.exit(main())
