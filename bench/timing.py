"""Timing two things side by side."""

import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build/develop/rbfnet"
sys.path.append(str(ROOT / "examples"))


def timed(work):
    """Return the seconds that ``work`` takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def best_of(runs, work):
    """The quickest of several runs. Idle BLAS threads spin for a while, so it waits them out."""
    time.sleep(0.3)
    return min((timed(work) for _ in range(runs)), key=lambda run: run[0])


def report(job, ours, theirs, note=""):
    print(f"{job:44} {ours:9.3g} s {theirs:9.3g} s {theirs / ours:6.1f} times  {note}", flush=True)


def peak_megabytes():
    status = Path("/proc/self/status").read_text().split()
    return int(status[status.index("VmHWM:") + 1]) / 1e3


def command(*words):
    """Return the seconds and the peak megabytes of one run of the program."""
    # A child of this process would start from this one's peak, so a small one stands between.
    measure = (
        "import os, sys; os.dup2(os.open(os.devnull, os.O_WRONLY), 1);"
        "_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0);"
        "print(usage.ru_maxrss, file=sys.stderr); sys.exit(status != 0)"
    )
    line = [sys.executable, "-S", "-c", measure, PROGRAM, *words]
    seconds, done = timed(lambda: subprocess.run(line, capture_output=True, check=True))
    return seconds, int(done.stderr.split()[-1]) / 1e3
