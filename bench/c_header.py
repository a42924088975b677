"""One row through an exported C header, beside onnxruntime running gradient boosting.

Both are timed as their users call them: the header from C, onnxruntime from Python. It needs
skl2onnx, which is not among the project's requirements.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from skl2onnx import to_onnx
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor

from rbfnet import RBFRegressor
from timing import ROOT, best_of, report

DRIVER = """
#include <stdio.h>
#include <time.h>
void model_predict(const double *inputs, double *outputs);
int main(void) {
  double row[8] = {300, 70, 50, 180, 6, 970, 770, 28}, answer;
  const clock_t start = clock();
  for (int n = 0; n < 1000000; ++n) row[7] = n % 90, model_predict(row, &answer);
  printf("%g", (double)(clock() - start) / CLOCKS_PER_SEC / 1e6);
}
"""


def run_header(model, folder):
    """Return the seconds for a row, and the bytes of code and data."""
    model.export(folder / "model.h")
    (folder / "main.c").write_text(DRIVER)
    script = "gcc -O2 -c -x c model.h -o m.o && gcc -O2 main.c m.o -lm && size m.o && ./a.out"
    words = subprocess.check_output(script, shell=True, cwd=folder, text=True).split()
    return float(words[-1]), int(words[9])


def main():
    frame = pd.read_csv(ROOT / "examples/concrete.csv")
    y, X = frame.pop("compressive_strength"), frame.to_numpy()
    model = RBFRegressor(32, centers="kmeans", refine=True).fit(X, y)
    with tempfile.TemporaryDirectory() as folder:
        ours, size = run_header(model, Path(folder))
    row = X[:1].astype(np.float32)
    for peer in (GradientBoostingRegressor(), HistGradientBoostingRegressor()):
        file = to_onnx(peer.fit(X, y), row).SerializeToString()
        session = onnxruntime.InferenceSession(file)
        theirs, _ = best_of(20, lambda s=session: [s.run(None, {"X": row}) for _ in range(1000)])
        report(
            type(peer).__name__,
            ours,
            theirs / 1000,
            f"{size} bytes beside {len(file)}: {len(file) / size:.1f} times",
        )


if __name__ == "__main__":
    main()
