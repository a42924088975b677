"""Pitches an aerofoil and drops its flap, and moves the mesh around it without folding a cell.

python examples/morph.py docs/pictures/morph.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

from rbfnet import RBFInterpolator

# Rings of nodes around a Joukowski aerofoil, as complex numbers, crowded toward its skin.
radii = 1.14 + np.r_[0, np.geomspace(0.01, 20, 44)]
circles = -0.12 + radii[:, None] * np.exp(2j * np.pi * np.arange(160) / 160)
rings = circles + 1 / circles
skin, far = rings[0], rings[-1]

bent = skin - 0.12j * np.maximum(skin.real - 0.5, 0) ** 2
movement = np.r_[bent * np.exp(-0.25j) - skin, 0 * far]


def as_points(nodes):
    return np.c_[nodes.real.ravel(), nodes.imag.ravel()]


morph = RBFInterpolator(as_points(np.r_[skin, far]), as_points(movement))
nodes = as_points(rings)
moved = (nodes + morph(nodes)).view(complex).reshape(rings.shape)

# A cell folds where the determinant of the map's Jacobian passes through zero.
growth = np.linalg.det(np.eye(2) + morph.gradient(nodes))
print(f"Each cell keeps {growth.min():.2f} to {growth.max():.2f} of its area.")

figure, panels = plt.subplots(1, 2, figsize=(11, 3.6), layout="constrained")
for panel, mesh, title in zip(panels, (rings, moved), ("Before", "After"), strict=True):
    for lines in (np.c_[mesh, mesh[:, 0]].T, mesh):
        panel.plot(lines.real, lines.imag, color="steelblue", linewidth=0.4)
    panel.fill(mesh[0].real, mesh[0].imag, color="0.3")
    panel.set(title=title, xlim=(-3.4, 3.4), ylim=(-2.1, 2.1), aspect=1, xticks=[], yticks=[])
figure.savefig(sys.argv[1], dpi=75)
