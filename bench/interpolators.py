"""Times one interpolator on one job, in a fresh process.

The peers run in an environment of their own, build/peers.
"""

import json
import subprocess
import sys
from typing import NamedTuple

import numpy as np

from layouts import LAYOUTS, bumpy_torus, with_field
from timing import ROOT, peak_megabytes, timed

PEERS = ROOT / "build/peers"


class Job(NamedTuple):
    layout: str
    """One of LAYOUTS, or a survey's file: two coordinates, then a value."""
    count: int
    dimensions: int = 2
    kernel: str = "thin_plate_spline"
    neighbors: int | None = None
    tolerance: float = 1e-6

    def data(self):
        rng = np.random.default_rng(1)
        if self.layout in LAYOUTS:
            return LAYOUTS[self.layout](self.count, self.dimensions, rng)
        table = np.loadtxt(self.layout, delimiter=",", skiprows=1)
        X, first = np.unique(table[:, :2], axis=0, return_index=True)
        return X, table[first, 2], with_field(X, rng)[2]


def ferreus(X, y, kernel, tolerance):
    from ferreus_rbf import RBFInterpolator
    from ferreus_rbf import interpolant_config as config

    kind = getattr(config.RBFKernelType, kernel.title().replace("_", ""))
    accuracy = config.FittingAccuracy(tolerance * np.ptp(y), config.FittingAccuracyType.Absolute)
    return RBFInterpolator(X, y, config.InterpolantSettings(kind, fitting_accuracy=accuracy))


def fitter(library, job):
    if library == "ferreus":
        __import__("ferreus_rbf")
        return lambda X, y: ferreus(X, y, job.kernel, job.tolerance).evaluate
    if library == "scipy":
        from scipy.interpolate import RBFInterpolator

        return lambda X, y: RBFInterpolator(X, y, job.neighbors, kernel=job.kernel)
    from rbfnet import RBFInterpolator

    return lambda X, y: RBFInterpolator(X, y, job.neighbors, kernel=job.kernel, tol=job.tolerance)


def fit_and_evaluate(library, *fields):
    """The seconds, the residual at 2,000 sites as a share of the range, and the peak gigabytes."""
    job = Job(*fields)
    (X, y, queries), fit = job.data(), fitter(library, job)

    def attempt():
        surface = fit(X, y)
        surface(queries)
        return surface

    times = []
    while sum(times) < 1:
        seconds, surface = timed(attempt)
        times.append(seconds)
    some = np.random.default_rng(0).permutation(len(X))[:2000]
    residual = np.abs(np.ravel(surface(X[some])) - y[some]).max() / np.ptp(y)
    return min(times), residual, peak_megabytes() / 1e3


def mesh_of_scan(library, sites_file, count, cell):
    """The seconds to fit and to mesh, and the volume. ferreus gets the sites that we made."""
    if library == "rbfnet":
        from rbfnet import RBFInterpolator

        scan = bumpy_torus(count, np.random.default_rng(1))
        fitting, field = timed(lambda: RBFInterpolator.from_oriented_points(*scan))
        meshing, (vertices, triangles) = timed(lambda: field.isosurface(cell, 0, [[-0.1, 1.1]] * 3))
        np.save(sites_file, np.c_[field.y, field.d])
    else:
        table = np.load(sites_file)
        fitting, field = timed(
            lambda: ferreus(table[:, :3].copy(), table[:, 3].copy(), "linear", 1e-6)
        )
        meshing, mesh = timed(lambda: field.build_isosurface(np.repeat([-0.1, 1.1], 3), cell, 0.0))
        vertices, triangles = mesh.vertices, mesh.facets
    return fitting, meshing, np.linalg.det(vertices[triangles]).sum() / 6, len(triangles)


def laplacian_matrix(library, count, dimensions):
    """The seconds, and the mean error on a smooth field."""
    X = np.random.default_rng(1).random((count, dimensions))
    degree, times = {2: 4, 3: 2}[dimensions], []
    if library == "rbfnet":
        from rbfnet import weight_matrix

        arguments, options = (X, X, "laplacian"), {}
    else:
        from rbf.pde.fd import weight_matrix

        arguments = (X, X, 30, 2 * np.eye(dimensions, dtype=int))
        options = {"phi": "phs3", "order": degree}
    for _ in range(3):  # The peer compiles its kernel on the first call.
        seconds, W = timed(lambda: weight_matrix(*arguments, **options))
        times.append(seconds)
    u = np.sin(3 * X[:, 0]) * np.cos(2 * X[:, 1])
    return min(times), np.abs(W @ u + 13 * u).mean()


def measure(task, library, *arguments, limit=None):
    """What ``task`` returns in a fresh process; None if that takes over ``limit`` seconds."""
    if not PEERS.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        wanted = ["ferreus-rbf", "treverhines-rbf", "scipy==1.17.*"]
        subprocess.run([PEERS / "bin/pip", "install", "-q", *wanted], check=True)
    python = sys.executable if library == "rbfnet" else PEERS / "bin/python"
    line = [python, __file__, task.__name__, json.dumps([library, *arguments])]
    try:
        return json.loads(subprocess.check_output(line, text=True, timeout=limit).splitlines()[-1])
    except subprocess.TimeoutExpired:
        return None


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
