"""Threads and limits, each in a process of its own where it must be."""

import os
import resource
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from rbfnet import RBFRegressor
from rbfnet._threads import thread_count
from support import ROOT, square


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        capture_output=True,
        text=True,
        timeout=60,
        env=os.environ | environment,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", ["OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "LOKY_MAX_CPU_COUNT"])
def test_the_default_obeys_the_environment(name):
    code = "from rbfnet._threads import thread_count as count; print(count(None), count(3))"
    assert python(code, **{name: "1"}).split() == ["1", "3"]


def test_the_default_obeys_joblib_and_threadpoolctl():
    allowed = thread_count(None)
    with joblib.parallel_config(n_jobs=1):
        assert thread_count(None) == 1
    with threadpool_limits(1):
        assert thread_count(None) == 1
    assert thread_count(None) == allowed


def test_other_threads_neither_change_a_model_nor_lose_their_blas_threads():
    X, y, _ = square(0, 4000, 4)

    def weights(units):
        return RBFRegressor(units, centers="sample", widths=0.7).fit(X, y).weights_

    alone = weights(500)
    with threadpool_limits(3), ThreadPoolExecutor(2) as pool:
        before = threadpool_info()
        assert_array_equal(list(pool.map(weights, [200, 500]))[1], alone)
        assert threadpool_info() == before


@pytest.mark.parametrize("work", ["model.predict(X)", "model.fit(X, X[:, 0])", "surface(X)"])
def test_python_exits_while_a_daemon_thread_works(work):
    python(f"""
        import threading, numpy as np, rbfnet
        X = np.random.default_rng(0).random((5000, 3))
        model = rbfnet.RBFRegressor(40, centers="kmeans").fit(X, X[:, 0])
        surface = rbfnet.RBFInterpolator(X[:500], X[:500, 0])
        started = threading.Event()
        def serve():
            while True:
                {work}
                started.set()
        threading.Thread(target=serve, daemon=True).start()
        started.wait()
        """)


@pytest.mark.parametrize("megabytes", [100, 250, 400, 800])
def test_a_limit_on_address_space_gives_a_model_or_a_message(megabytes, tmp_path):
    words = ["fit", ROOT / "examples/concrete.csv", "-t", "age", "--units", "6", "-j", "48"]
    done = subprocess.run(
        [ROOT / "build/develop/rbfnet", *words, "-o", tmp_path / "m.rbf"],
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2),
    )
    assert done.returncode == 0 or (done.returncode == 1 and "memory" in done.stderr), done.stderr
    assert done.returncode == 0 or megabytes < 800


def test_workers_of_a_search_give_the_same_model():
    X, y, queries = square(1)

    def predictions():
        return RBFRegressor(8, centers="kmeans").fit(X, y).predict(queries)

    found = joblib.Parallel(2)(joblib.delayed(predictions)() for _ in range(2))
    assert_array_equal(found, np.tile(predictions(), (2, 1)))
