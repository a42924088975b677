"""Grids noisy soundings along a ship's tracks, with automatic smoothing.

python examples/survey.py docs/survey.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

from rbfnet import RBFInterpolator

rng = np.random.default_rng(0)
time = np.linspace(0, 1, 20_000)
east = 1000 + 1000 * np.sin(30 * np.pi * time) * (0.55 + 0.45 * np.sin(np.pi * time))
north = 1200 * time + 15 * np.sin(90 * time)
channel = 12 * np.exp(-(((north - 600 - 200 * np.sin(east / 300)) / 120) ** 2))
depth = (
    20
    + east / 200
    + channel
    + 2 * np.sin(east / 90) * np.cos(north / 110)
    + rng.normal(0, 0.5, len(time))
)

surface = RBFInterpolator(np.c_[east, north], depth, smoothing="auto")
x, y = np.meshgrid(np.linspace(0, 2000, 400), np.linspace(-20, 1220, 250))
cells = np.c_[x.ravel(), y.ravel()]
grid = np.where(surface.covered(cells), surface(cells), np.nan).reshape(x.shape)

figure, (left, right) = plt.subplots(
    1, 2, figsize=(11, 3.6), sharex=True, sharey=True, layout="constrained"
)
colors = {"cmap": "viridis_r", "vmin": depth.min(), "vmax": depth.max()}
left.scatter(east, north, c=depth, s=1, **colors)
left.set(title="20,000 noisy soundings", xlabel="east (m)", ylabel="north (m)")
figure.colorbar(right.pcolormesh(x, y, grid, **colors), label="depth (m)")
right.contour(x, y, grid, colors="black", linewidths=0.3)
right.set(title="The surface, blank where it is not covered", xlabel="east (m)")
figure.savefig(sys.argv[1], dpi=90)
