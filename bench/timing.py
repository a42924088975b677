"""Timing two things side by side."""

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
