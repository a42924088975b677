"""Sites as they really lie, each with values and as many queries."""

import numpy as np


def field(X):
    return np.sin(5 * X[:, 0]) * np.cos(3 * X[:, -1]) + np.exp(-40 * np.square(X - 0.4).sum(axis=1))


def with_field(X, rng):
    return X, field(X), rng.uniform(X.min(axis=0), X.max(axis=0), X.shape)


def uniform(count, dimensions, rng):
    return with_field(rng.random((count, dimensions)), rng)


def clusters(count, dimensions, rng):
    centers = rng.random((30, dimensions))[rng.integers(30, size=count)]
    return with_field(centers + 0.03 * rng.standard_normal(centers.shape), rng)


def tracks(count, dimensions, rng):
    X, lines = rng.random((count, dimensions)), int(count**0.5 / 4)
    X[:, 1] = (rng.integers(lines, size=count) + 0.2 * np.sin(9 * X[:, 0])) / lines
    return with_field(X, rng)


def boreholes(count, _dimensions, rng):
    """Slanted holes that curve a little, logged at even steps."""
    holes = int(count**0.5)
    hole, step = np.divmod(np.arange(count), -(-count // holes))
    depth = 0.5 * (step / step.max())[:, None]
    collar, slant, bend = rng.random((holes, 2)), *rng.normal(0, 0.15, (2, holes, 2))
    return with_field(np.c_[collar[hole] + depth * slant[hole] + depth**2 * bend[hole], depth], rng)


def bumpy_torus(count, rng):
    """Points on a closed surface, and its normals."""

    def place(u, v):
        tube = 0.12 + 0.02 * np.sin(5 * u) * np.cos(3 * v)
        ring = 0.35 + tube * np.cos(v)
        return 0.5 + np.c_[ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)]

    u, v = rng.uniform(0, 2 * np.pi, (2, count))
    normals = np.cross(place(u + 1e-6, v) - place(u, v), place(u, v + 1e-6) - place(u, v))
    return place(u, v), normals / np.linalg.norm(normals, axis=1, keepdims=True)


def surface(count, _dimensions, rng):
    """A field on a surface in space, which is mapped to other points of it."""
    X = bumpy_torus(count, rng)[0]
    return X, field(X), bumpy_torus(count, rng)[0]


def wing(count, _dimensions, rng):
    """The nodes of a swept wing, crowded at its edges and tip, in a far box that stays still.

    The values are its deflection, and the queries thin out with distance as a volume mesh does.
    """
    far = rng.uniform(-20, 20, (min(count // 5, 700), 3))
    far *= 20 / np.abs(far).max(axis=1, keepdims=True)
    around = 2 * round((count - len(far)) ** 0.5)
    angle, span = np.meshgrid(
        np.linspace(0, 2 * np.pi, around, endpoint=False),
        3 * np.sin(np.linspace(0, 1.54, (count - len(far)) // around)),
    )
    chord, taper = (1 + np.cos(angle)) / 2, 1 - 0.15 * span
    height = 0.16 * np.sign(np.sin(angle)) * np.sqrt(chord) * (1.01 - chord)
    skin = np.stack([chord * taper + 0.4 * span, span, height * taper], axis=-1).reshape(-1, 3)
    lift = 0.3 * (span / 3) ** 2 - (chord * taper - 0.25) * np.sin(0.02 * span)
    X = np.r_[skin, far]
    away = rng.standard_normal(X.shape) * 10 ** rng.uniform(-3, 0.7, (len(X), 1))
    return (
        X,
        np.r_[lift.ravel(), np.zeros(len(far))],
        skin[rng.integers(len(skin), size=len(X))] + away,
    )


LAYOUTS = {f.__name__: f for f in (uniform, clusters, tracks, boreholes, surface, wing)}
