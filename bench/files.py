"""Reading a 100 MB numeric file beside pandas, and the whole predict command beside a pipeline."""

import subprocess
import tempfile

import numpy as np
import pandas as pd
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rbfnet import RBFRegressor
from timing import PROGRAM, best_of, report


def compare(folder, digits):
    rows = 10**7 // (digits + 4)
    frame = pd.DataFrame(
        np.random.default_rng(0).standard_normal((rows, 10)).round(digits)
    ).add_prefix("c")
    path = f"{folder}/rows.csv"
    frame.to_csv(path, index=False)

    def command(*words):
        return best_of(
            3, lambda: subprocess.run([PROGRAM, *words], check=True, capture_output=True)
        )[0]

    reader = [PROGRAM.parent / "bench/rbfnet_features", "read", path]
    ours = float(subprocess.check_output(reader))
    report(f"read {rows} rows of {digits} decimals", ours, best_of(5, lambda: pd.read_csv(path))[0])

    head = frame[:2000]
    RBFRegressor(200, centers="sample").fit(head, head.c0.rename("y")).save(f"{folder}/m.rbf")
    pipeline = make_pipeline(StandardScaler(), Nystroem(n_components=200), Ridge()).fit(
        head, head.c0
    )
    theirs, _ = best_of(
        2,
        lambda: pd.Series(pipeline.predict(pd.read_csv(path))).to_csv(
            f"{folder}/theirs.csv", index=False
        ),
    )
    report(
        "predict them with 200 units, to a file",
        command("predict", f"{folder}/m.rbf", path, "-o", f"{folder}/ours.csv"),
        theirs,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for decimals in (5, 15):
            compare(scratch, decimals)
