"""The automatic choices beside PyKrige's best variogram.

    ./run bench surveys [DATA]   needs pykrige

DATA may hold surveys as NAME.csv.gz: two coordinates, then a value.
"""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from pykrige import OrdinaryKriging, OrdinaryKriging3D

from rbfnet import RBFInterpolator
from timing import best_of, report, timed

AUTO = {"smoothing": "auto", "kernel": "auto", "anisotropy": "auto"}
VARIOGRAMS = ("linear", "spherical", "exponential")


def kriged(X, y, queries, variogram):
    kind = OrdinaryKriging if X.shape[1] == 2 else OrdinaryKriging3D
    return np.asarray(kind(*X.T, y, variogram_model=variogram).execute("points", *queries.T)[0])


def splits(path):
    """Random folds of a small survey; of a large one, samples of 500 and 2,000 points."""
    table = pd.read_csv(path).to_numpy(float)
    table = table[np.unique(table[:, :2], axis=0, return_index=True)[1]]
    if len(table) < 2500:
        order = np.random.default_rng(0).permutation(len(table))
        folds = np.array_split(order, 10)
        yield "", [(np.delete(table, fold, 0), table[fold]) for fold in folds]
        return
    shuffled = [np.random.default_rng(seed).permutation(table) for seed in range(3)]
    for size in 500, 2000:
        yield f" {size}", [(rows[:size], rows[size : size + 3000]) for rows in shuffled]


def layers(P):
    return np.sin((P[:, 2] + 5 * np.sin(P[:, 0] / 1500) + P[:, 1] / 800) / 6)


def folds_on_a_map(P):
    across = 0.8 * P[:, 0] + 0.6 * P[:, 1] + 0.05 * np.sin(4 * (P[:, 1] - P[:, 0]))
    return np.sin(25 * across) + 0.4 * np.cos(41 * across)


def made_up(seed):
    """Noisy samples, and exact values elsewhere."""
    rng = np.random.default_rng(seed)
    holes = np.array(
        [[*hole, z] for hole in rng.uniform(0, 5000, (40, 2)) for z in range(0, 60, 2)]
    )
    lines = np.c_[rng.random(1500), rng.integers(15, size=1500) / 14]
    for name, field, X, box in [
        ("layers, down holes", layers, holes, [5000, 5000, 58]),
        ("layers, scattered", layers, rng.random((1000, 3)) * [5000, 5000, 60], [5000, 5000, 60]),
        ("folds, scattered", folds_on_a_map, rng.random((600, 2)), [1, 1]),
        ("folds, on lines", folds_on_a_map, lines, [1, 1]),
    ]:
        queries = rng.uniform(0.05, 0.95, (1000, len(box))) * box
        noisy = field(X) + 0.03 * rng.normal(size=len(X))
        yield name, (np.c_[X, noisy], np.c_[queries, field(queries)])


def cases(data):
    for path in sorted(Path(data[0]).glob("*.csv.gz")) if data else ():
        if pd.read_csv(path, nrows=1).shape[1] == 3:
            yield from ((path.name.split(".")[0] + size, pairs) for size, pairs in splits(path))
    for same in zip(*map(made_up, range(3)), strict=True):
        yield same[0][0], [pair for _, pair in same]


def ours(pairs):
    errors, deviations = [], []
    for train, test in pairs:
        surface = RBFInterpolator(train[:, :-1], train[:, -1], **AUTO)
        errors += list(surface(test[:, :-1]) - test[:, -1])
        deviations += list(surface.std(test[:, :-1]))
    return np.linalg.norm(errors), np.mean(np.abs(errors) < 2 * np.array(deviations))


def theirs(pairs):
    def errors(train, test, variogram):
        return kriged(train[:, :-1], train[:, -1], test[:, :-1], variogram) - test[:, -1]

    return min(np.linalg.norm(np.concatenate([errors(*p, v) for p in pairs])) for v in VARIOGRAMS)


def terrain(count):
    rng = np.random.default_rng(0)
    X, waves = rng.random((count, 2)), rng.normal(size=(60, 2)) * np.geomspace(3, 1500, 60)[:, None]
    heights = sum(np.sin(X @ wave + n) / np.hypot(*wave) ** 0.8 for n, wave in enumerate(waves))
    return X, heights + 0.002 * rng.normal(size=count)


def speed():
    X, y = terrain(5000)
    queries = np.random.default_rng(1).random((5000, 2))

    def with_errors():
        surface = RBFInterpolator(X, y, **AUTO)
        return surface(queries), surface.std(queries)

    peer, _ = timed(lambda: kriged(X, y, queries, "linear"))  # Its quickest.
    report("5,000 points, beside PyKrige", best_of(3, with_errors)[0], peer)

    X, y = terrain(10**6)
    plain, _ = timed(lambda: RBFInterpolator(X, y)(X[::-1] * 0.999))
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(f"{folder}/a.xyz", np.c_[X, y], "%.8f")
        words = f"interpolate {folder}/a.xyz --cell 0.001 --std -o {folder}/a.tif".split()
        measure = (
            "import sys, timing, rbfnet.__main__ as m; m.main(); print(timing.peak_megabytes())"
        )
        line = [sys.executable, "-c", measure, *words]
        seconds, peak = timed(lambda: subprocess.check_output(line, cwd=Path(__file__).parent))
    print(f"a million to a GeoTIFF: {seconds:.1f} s, {seconds / plain:.1f} times the plain fit")
    print(f"in {float(peak) / 1e3:.2f} GB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name, pairs in cases(sys.argv[1:]):
        error, within = ours(pairs)
        print(f"{name:22} {error / theirs(pairs):5.3f} of PyKrige's error; {within:.0%} within two")
    speed()
