"""How the default fit's time and memory grow with the rows, and what a second thread gives."""

import os
import subprocess
import tempfile

import numpy as np
import pandas as pd

from timing import PROGRAM, timed


def fit(path, *options):
    """Return the seconds and the peak megabytes of one run of the command."""
    command = [PROGRAM, "fit", path, "--target", "y", "-o", f"{path}.rbf", *options]
    seconds, (_, status, usage) = timed(
        lambda: os.wait4(os.spawnv(os.P_NOWAIT, PROGRAM, command), 0)
    )
    if status != 0:
        raise subprocess.CalledProcessError(status, command)
    return seconds, usage.ru_maxrss / 1e3


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (10**4, 10**5, 10**6):
            X = rng.uniform(-2, 2, (rows, 8)).round(5)
            y = np.sin(2 * X[:, 0] * X[:, 1]) + np.abs(X[:, 2]) + 0.3 * rng.standard_normal(rows)
            pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(f"{folder}/t.csv", index=False)
            for threads in ("1", "2") if rows == 10**5 else ("2",):
                print(
                    "{} rows, {} threads: {:.1f} s, {:.0f} MB\n".format(
                        rows, threads, *fit(f"{folder}/t.csv", "-j", threads)
                    ),
                    flush=True,
                )
