"""Holds SciPy's BLAS to one thread during a fit, since its rounding changes with the count."""

import numbers
import os
import threading
from contextlib import ExitStack
from functools import cache

from threadpoolctl import ThreadpoolController

from rbfnet import _core


@cache
def _blas() -> ThreadpoolController:
    _core.import_blas()
    return ThreadpoolController().select(user_api="blas")


class _SingleThreadedBlas:
    """The limit is global, so the first call to enter sets it and the last to leave lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._undo = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._undo.enter_context(_blas().limit(limits=1))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._undo.close()


single_threaded_blas = _SingleThreadedBlas()
os.register_at_fork(after_in_child=lambda: _SingleThreadedBlas.__init__(single_threaded_blas))


def thread_count(n_jobs: object) -> int:
    """Return ``n_jobs`` as C++ takes it."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a non-zero integer or None; got {n_jobs!r}")
    return int(n_jobs)


def blas_name() -> str:
    """Name the libraries and their kernels, for ``--version``."""
    names = {f"{lib['internal_api']}, kernel {lib.get('architecture')}" for lib in _blas().info()}
    return "SciPy's " + "; ".join(sorted(names))
