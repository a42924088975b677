"""In the plane: fit plus evaluation at as many queries as sites, beside SciPy and ferreus.

    ./run bench interpolation [DATA]

DATA may hold surveys as NAME.csv.gz: two coordinates, then a value.
"""

import sys
from pathlib import Path

from interpolators import Job, fit_and_evaluate, measure
from timing import report


def compare(peer, job):
    theirs = measure(fit_and_evaluate, peer, *job)
    # Beside ferreus we aim for the residual that it reached.
    aim = job._replace(tolerance=theirs[1]) if peer == "ferreus" else job
    ours = measure(fit_and_evaluate, "rbfnet", *aim)
    name = f"{Path(job.layout).name} {job.count or ''}{' local' if job.neighbors else ''}, {peer}"
    report(name, ours[0], theirs[0], f"residual {ours[1]:.1e} beside {theirs[1]:.1e}")


def main(data):
    for layout in ("uniform", "clusters", "tracks"):
        compare("scipy", Job(layout, 10_000))
        compare("ferreus", Job(layout, 100_000))
    compare("scipy", Job("uniform", 100_000, neighbors=50))
    for name, peer in (("glacier", "scipy"), ("rockies", "ferreus")) if data else ():
        compare(peer, Job(f"{data[0]}/{name}.csv.gz", 0))
    small, large = (measure(fit_and_evaluate, "rbfnet", "uniform", n) for n in (10**5, 10**6))
    growth = large[0] / small[0]
    print(f"a million points: {large[0]:.2f} s, {growth:.1f} times 100,000; {large[2]:.2f} GB")


if __name__ == "__main__":
    main(sys.argv[1:])
