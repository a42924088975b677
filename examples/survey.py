"""Maps noisy soundings along a ship's tracks, some of them bad, with every choice automatic.

python examples/survey.py docs/pictures/survey.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from rbfnet import RBFInterpolator

rng = np.random.default_rng(0)
time = np.linspace(0, 1, 10_000)
east = 1000 + 1000 * np.sin(20 * np.pi * time) * (0.55 + 0.45 * np.sin(np.pi * time))
north = 1200 * time + 15 * np.sin(90 * time)
channel = 12 * np.exp(-(((north - 600 - 200 * np.sin(east / 300)) / 120) ** 2))
depth = 20 + east / 200 + channel + 2 * np.sin(east / 90) * np.cos(north / 110)
depth += rng.normal(0, 0.3, len(time))
depth[rng.choice(len(time), 12)] *= 0.5  # Echoes from fish.
depth[5000:5020] = -9999

sites = pd.DataFrame({"east": east, "north": north})
surface = RBFInterpolator(sites, depth, smoothing="auto", kernel="auto", anisotropy="auto")
print(surface.kernel_, surface.validation_error_, len(surface.outliers_))

figure, (left, middle, right) = plt.subplots(
    1, 3, figsize=(14, 3.2), sharex=True, sharey=True, layout="constrained"
)
colors = {"cmap": "viridis_r", "vmin": 17, "vmax": 42}
left.scatter(east, north, c=depth, s=1, **colors)
left.scatter(*sites.iloc[surface.outliers_].to_numpy().T, c="red", marker="x")
left.set(title="10,000 soundings, and those set aside", xlabel="east")
grid = surface.grid(5)
grid.plot(ax=middle, **colors)
grid.plot.contour(ax=middle, colors="black", linewidths=0.3)
middle.set(title="The depth (m), blank where it is not covered", ylabel="")
surface.grid(5, std=True).plot(ax=right, cmap="Oranges")
right.set(title="Its standard error (m)", ylabel="")
figure.savefig(sys.argv[1], dpi=75)
