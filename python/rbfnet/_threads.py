"""How many threads a call may use."""

import numbers
import sys
from functools import lru_cache
from typing import Any

from rbfnet import _core


@lru_cache(maxsize=1)
def _openmp_runtimes(modules_imported: int) -> Any:
    """Looking for them is slow, and only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp").lib_controllers


def _default_count() -> int:
    """All that the process is allowed, within ``threadpool_limits`` and ``parallel_config``."""
    allowed = _core.allowed_threads()
    limits = [runtime.num_threads for runtime in _openmp_runtimes(len(sys.modules))]
    if joblib := sys.modules.get("joblib.parallel"):
        configured = joblib.get_active_backend()[1] or allowed
        limits.append(configured if configured > 0 else allowed + 1 + configured)
    return max(1, min([allowed, *limits]))


def thread_count(n_jobs: object) -> int:
    """Return ``n_jobs`` as C++ takes it."""
    if n_jobs is None:
        return _default_count()
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a non-zero integer or None; got {n_jobs!r}")
    return int(n_jobs)
