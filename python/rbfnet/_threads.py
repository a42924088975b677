"""Holds SciPy's BLAS to one thread during a fit, since its rounding changes with the count."""

import numbers
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from rbfnet import _core


class _Limit:
    """The limit is global, so the first fit sets it and the last one lifts it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.users = 0
        self.undo = ExitStack()


_limit = _Limit()
os.register_at_fork(after_in_child=lambda: _Limit.__init__(_limit))


@cache
def _blas() -> ThreadpoolController:
    _core.import_blas()
    return ThreadpoolController().select(user_api="blas")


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


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Make BLAS available to the C++ code, on one thread."""
    with _limit.lock:
        if _limit.users == 0:
            _limit.undo.enter_context(_blas().limit(limits=1))
        _limit.users += 1
    try:
        yield
    finally:
        with _limit.lock:
            _limit.users -= 1
            if _limit.users == 0:
                _limit.undo.close()
