"""Makes a closed mesh from a noisy scan of a knot, with a patch that the scanner missed.

python examples/scan.py docs/pictures/scan.png
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

from rbfnet import RBFInterpolator


def knot(t):
    return np.c_[np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)]


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


rng = np.random.default_rng(0)
t = rng.uniform(0, 2 * np.pi, 5000)
normals = unit(np.cross(knot(t + 1e-6) - knot(t), rng.normal(size=(len(t), 3))))
points = rng.normal(knot(t) + 0.4 * normals, 0.004)
seen = np.linalg.norm(points - knot(np.pi) - [0, 0, 0.4], axis=1) > 0.45
points, normals = points[seen], normals[seen]

distance = RBFInterpolator.from_oriented_points(points, normals)
vertices, triangles = distance.isosurface(0.07)
print(f"{len(triangles)} triangles enclose {np.linalg.det(vertices[triangles]).sum() / 6:.2f}.")

figure, (left, middle, right) = plt.subplots(1, 3, figsize=(12, 4), layout="constrained")
facing = normals[:, 2] > 0
left.scatter(*points[facing, :2].T, c=points[facing, 2], s=2)
left.set_title("The points that face us")
x = np.linspace(-3.6, 3.6, 150)
plane = np.stack(np.meshgrid(x, x, 0), axis=-1).reshape(-1, 3)
section = distance(plane).reshape(len(x), len(x))
middle.contourf(x, x, section, np.linspace(-0.5, 0.5, 21), cmap="RdBu_r", extend="both")
middle.contour(x, x, section, [0], colors="black", linewidths=0.6)
middle.set_title("The signed distance in a section")
triangles = triangles[np.argsort(vertices[triangles, 2].mean(axis=1))]  # The nearest go on top.
light = unit(distance.gradient(vertices[triangles].mean(axis=1))) @ [-0.4, 0.4, 0.8]
right.tripcolor(*vertices[:, :2].T, triangles, facecolors=light, cmap="copper", vmin=-0.5)
right.set_title("The mesh")
for panel in (left, middle, right):
    panel.set(xlim=x[[0, -1]], ylim=x[[0, -1]], aspect=1, xticks=[], yticks=[])
figure.savefig(sys.argv[1], dpi=75)
