"""Fit plus evaluation at as many queries as points, beside SciPy and ferreus.

    ./run bench interpolation [DATA]

DATA may hold surveys as NAME.csv.gz: two coordinates, then a value. The peers run in an
environment of their own, build/peers. Every run is a fresh process, which times its best attempt.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from timing import ROOT, peak_megabytes, report, timed

PEERS = ROOT / "build/peers"


def points(layout, count, dimensions):
    rng = np.random.default_rng(0)
    X = rng.random((count, dimensions))
    if layout == "clustered":
        X = rng.random((30, dimensions))[rng.integers(30, size=count)] + 0.03 * rng.standard_normal(
            X.shape
        )
    elif layout == "tracks":
        lines = int(count**0.5 / 4)
        X[:, 1] = (rng.integers(lines, size=count) + 0.2 * np.sin(9 * X[:, 0])) / lines
    values = np.sin(5 * X[:, 0]) * np.cos(3 * X[:, -1]) + np.exp(
        -40 * np.square(X - 0.4).sum(axis=1)
    )
    if layout.endswith(".gz"):
        table = np.loadtxt(layout, delimiter=",", skiprows=1)
        X, first = np.unique(table[:, :2], axis=0, return_index=True)
        values = table[first, 2]
    return X, values, rng.uniform(X.min(axis=0), X.max(axis=0), X.shape)


def fitter(library, kernel, neighbors, tolerance):
    if library == "ferreus":
        from ferreus_rbf import RBFInterpolator
        from ferreus_rbf import interpolant_config as config

        kind = (
            config.RBFKernelType.Linear
            if kernel == "linear"
            else config.RBFKernelType.ThinPlateSpline
        )

        def fit(X, y):
            accuracy = config.FittingAccuracy(
                tolerance * np.ptp(y), config.FittingAccuracyType.Absolute
            )
            return RBFInterpolator(
                X, y, config.InterpolantSettings(kind, fitting_accuracy=accuracy)
            ).evaluate

        return fit
    if library == "scipy":
        from scipy.interpolate import RBFInterpolator

        return lambda X, y: RBFInterpolator(X, y, neighbors, kernel=kernel)
    from rbfnet import RBFInterpolator

    return lambda X, y: RBFInterpolator(X, y, neighbors, kernel=kernel, tol=tolerance)


def measure(library, layout, count, dimensions, neighbors, tolerance):
    """Prints the seconds, the residual as a share of the range, and the peak gigabytes."""
    X, y, queries = points(layout, count, dimensions)
    fit = fitter(
        library, "linear" if dimensions == 3 else "thin_plate_spline", neighbors, tolerance
    )

    def attempt():
        surface = fit(X, y)
        surface(queries)
        return surface

    times = []
    while sum(times) < 1:
        seconds, surface = timed(attempt)
        times.append(seconds)
    residual = np.abs(np.ravel(surface(X)) - y).max() / np.ptp(y)
    print(json.dumps([min(times), residual, peak_megabytes() / 1e3]))


def run(library, layout, count, dimensions=2, neighbors=None, tolerance=1e-6):
    python = sys.executable if library == "rbfnet" else PEERS / "bin/python"
    job = json.dumps([library, layout, count, dimensions, neighbors, tolerance])
    return json.loads(
        subprocess.check_output([python, __file__, "--measure", job], text=True).splitlines()[-1]
    )


def compare(peer, layout, count, dimensions=2, neighbors=None):
    theirs = run(peer, layout, count, dimensions, neighbors)
    # Beside ferreus we aim for the residual that it reached.
    ours = run(
        "rbfnet", layout, count, dimensions, neighbors, theirs[1] if peer == "ferreus" else 1e-6
    )
    job = f"{Path(layout).name} {count or ''} {dimensions}-D{' local' if neighbors else ''}, {peer}"
    report(job, ours[0], theirs[0], f"residual {ours[1]:.1e} beside {theirs[1]:.1e}")


def main(data):
    if not PEERS.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run(
            [PEERS / "bin/pip", "install", "-q", "ferreus-rbf", "scipy==1.17.*"], check=True
        )
    for count in (100, 300, 1000, 6000):
        compare("scipy", "uniform", count)
    for layout in ("uniform", "clustered", "tracks"):
        compare("scipy", layout, 10_000)
        compare("ferreus", layout, 100_000)
    compare("scipy", "uniform", 100_000, neighbors=50)
    compare("ferreus", "uniform", 100_000, 3)
    for name, peer in (("glacier", "scipy"), ("rockies", "ferreus")) if data else ():
        compare(peer, f"{data[0]}/{name}.csv.gz", 0)
    small, large = (run("rbfnet", "uniform", count) for count in (10**5, 10**6))
    growth = large[0] / small[0]
    print(f"a million points: {large[0]:.2f} s, {growth:.1f} times 100,000; {large[2]:.2f} GB")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(*json.loads(sys.argv[2]))
    else:
        main(sys.argv[1:])
