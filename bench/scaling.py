"""How the default fit's time and memory grow with the rows."""

import tempfile

import numpy as np
import pandas as pd

from timing import command

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (10**4, 10**5, 10**6):
            X = rng.uniform(-2, 2, (rows, 8)).round(5)
            y = np.sin(2 * X[:, 0] * X[:, 1]) + np.abs(X[:, 2]) + 0.3 * rng.standard_normal(rows)
            pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(f"{folder}/t.csv", index=False)
            seconds, megabytes = command(
                "fit", f"{folder}/t.csv", "-t", "y", "-o", f"{folder}/m.rbf"
            )
            print(f"{rows} rows: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
