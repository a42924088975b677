"""Three dimensions: solves, derivatives, meshes and stencils, each beside its peer.

    ./run bench space [solves KERNEL COUNT ... | sweep PICTURE | reuse | meshes | stencils]

With no argument it runs them all, which takes over an hour.
"""

import sys
import tempfile
import time
from functools import partial

import numpy as np

from interpolators import Job, fit_and_evaluate, laplacian_matrix, measure, mesh_of_scan
from layouts import LAYOUTS
from rbfnet import RBFInterpolator
from timing import best_of, report, timed

IN_SPACE = ("uniform", "clusters", "boreholes", "surface", "wing")


def solves(kernel, *counts):
    """Asked for a millionth, ferreus overshoots, so we aim for the residual that it reached."""
    for count in map(int, counts):
        for layout in IN_SPACE:
            job, name = Job(layout, count, 3, kernel), f"{kernel} {layout} {count}"
            ours = measure(fit_and_evaluate, "rbfnet", *job._replace(tolerance=1e-7))
            limit = (3 if count <= 100_000 else 2.2) * ours[0]  # It can take hours.
            # The rest is for it to start, and to find its residual.
            theirs = measure(fit_and_evaluate, "ferreus", *job, limit=1.1 * limit + 1)
            if theirs is None:
                report(name, ours[0], limit, f"or more; {ours[1]:.1e}, {ours[2]:.2f} GB")
                continue
            ours = measure(fit_and_evaluate, "rbfnet", *job._replace(tolerance=theirs[1]))
            notes = f"{ours[1]:.1e} beside {theirs[1]:.1e}; {ours[2]:.2f} beside {theirs[2]:.2f} GB"
            report(name, ours[0], theirs[0], notes)


def quickest(kind, X, y, queries, **options):
    """The least time of a fit and its evaluation, in about a fifth of a second."""
    time.sleep(0.12)  # For idle BLAS threads to stop spinning.
    times = []
    while sum(times) < 0.2:
        times.append(timed(lambda: kind(X, y, **options)(queries))[0])
    return min(times)


def sweep(picture):
    import matplotlib.pyplot as plt
    from scipy.interpolate import RBFInterpolator as SciPy

    counts = np.array([100, 300, 1000, 2000, 3000, 5000, 10_000, 20_000])
    kernels = ("linear", "thin_plate_spline", "cubic", "quintic", "multiquadric", "gaussian")
    figure, panels = plt.subplots(2, 3, figsize=(11, 6), sharex=True, sharey=True, layout="tight")
    for kernel, panel in zip(kernels, panels.flat, strict=True):
        for layout in IN_SPACE:
            times = {RBFInterpolator: [], SciPy: []}
            for count in counts:
                data = LAYOUTS[layout](count, 3, np.random.default_rng(1))
                epsilon = 0.7 * count ** (1 / 3) if kernel in kernels[-2:] else 1
                for kind, found in times.items():
                    if count <= (3000 if kind is SciPy else 10_000) or (
                        kind is not SciPy and epsilon == 1
                    ):
                        found.append(quickest(kind, *data, kernel=kernel, epsilon=epsilon))
            ours, theirs = map(np.array, times.values())
            panel.loglog(counts[: len(ours)], ours, ".-", label=layout)
            panel.loglog(counts[: len(theirs)], theirs, "k:", label="SciPy" * (layout == "wing"))
            ratios = np.round(theirs / ours[: len(theirs)], 1)
            print(f"{kernel:18} {layout:10} {ratios} {ours[len(theirs) :].round(2)} s", flush=True)
        panel.set(title=kernel, xlabel="sites", ylabel="seconds")
        panel.label_outer()
    panels[0, 0].legend()
    figure.savefig(picture, dpi=75)


def reuse():
    from scipy.interpolate import RBFInterpolator as SciPy

    rng = np.random.default_rng(1)
    for count, dimensions, kernel in (
        (1500, 3, "thin_plate_spline"),
        (10_000, 3, "thin_plate_spline"),
        (50_000, 2, "thin_plate_spline"),
        (50_000, 3, "linear"),
        (50_000, 3, "cubic"),
    ):
        X, y, queries = LAYOUTS["uniform"](count, dimensions, rng)
        fitting, surface = timed(partial(RBFInterpolator, X, y, kernel=kernel))
        again = timed(partial(surface.with_values, np.roll(X, 1, axis=1)[:, 0] * y))[0]
        values, slopes = (best_of(2, partial(f, queries))[0] for f in (surface, surface.gradient))
        print(
            f"{kernel} {count} {dimensions}-D: with gradients {1 + slopes / values:.1f} times the "
            f"values; new values {(again + values) / (fitting + values):.2f} of the first"
        )
    for count, outputs in ((100, 5000), (500, 4000), (3000, 2000)):
        X, queries = rng.random((2, count, 3))
        data = (X, rng.normal(size=(count, outputs)), queries)
        ours, theirs = (min(quickest(k, *data) for _ in range(3)) for k in (RBFInterpolator, SciPy))
        report(f"{outputs} values at {count} sites, SciPy", ours, theirs)


def meshes():
    with tempfile.NamedTemporaryFile(suffix=".npy") as sites:
        ours, theirs = (
            measure(mesh_of_scan, library, sites.name, 100_000, 0.004)
            for library in ("rbfnet", "ferreus")
        )
    report("fit a scan of 100,000 points", ours[0], theirs[0])
    notes = f"volume {ours[2]:.6f} beside {theirs[2]:.6f}; triangles {ours[3]} beside {theirs[3]}"
    report("mesh it", ours[1], theirs[1], notes)


def stencils():
    for job in ((200, 2), (5000, 2), (100_000, 2), (100_000, 3)):
        ours, theirs = (measure(laplacian_matrix, name, *job) for name in ("rbfnet", "rbf"))
        notes = f"error {ours[1]:.2e} beside {theirs[1]:.2e}"
        report("Laplacian on {} nodes in {}-D".format(*job), ours[0], theirs[0], notes)


def everything():
    for kernel in ("linear", "cubic"):
        solves(kernel, 20_000, 100_000, 300_000)
    sweep("build/sweep.png")
    reuse()
    meshes()
    stencils()


if __name__ == "__main__":
    name, *arguments = sys.argv[1:] or ["everything"]
    globals()[name](*arguments)
