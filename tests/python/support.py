from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
TEXTBOOK = {"alpha": 0, "scale": False, "fit_intercept": False}


def hill(X):
    return np.sin(3 * X[:, 0]) * np.cos(2 * X[:, 1]) + X[:, 0] / 2


def square(seed, rows=200, inputs=2):
    """Noise-free rows in the unit cube, and queries away from its faces."""
    rng = np.random.RandomState(seed)
    X = rng.rand(rows, inputs)
    return X, hill(X), rng.uniform(0.1, 0.9, (300, inputs))


JOBS = ["fixed", "freelance", "other", "part-time", "retired"]


def loans(seed, rows):
    """Thresholds, a set of levels, gaps that matter, a heavy tail and an idle column."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "income": rng.lognormal(4.7, 0.5, rows).round(),
            "job": rng.choice(JOBS, rows),
            "debt": 1000 * rng.lognormal(0, 1, rows),
            "age": rng.uniform(18, 80, rows),
            "idle": rng.normal(size=rows),
        }
    )
    X.loc[rng.random(rows) < 0.1, "debt"] = np.nan
    risk = 3.0 * ((X.income < 90) & X.job.isin(["other", "part-time"]))
    risk += np.log1p(X.debt.fillna(9000) / 1000) - 1.5 * X.age.between(35, 55)
    return X, risk.to_numpy() + 0.2 * rng.normal(size=rows)


def raw_rows(model, X):
    """The numbers that an export takes for these rows."""
    return model._fitted.raw_rows(model._table(X), 1)


def rmse(a, b):
    return np.sqrt(np.mean(np.square(np.asarray(a) - b)))


def gaussians(X, centers, widths, normalize=False):
    exponent = -0.5 * np.square((X[:, None] - centers) / widths).sum(axis=2)
    if not normalize:
        return np.exp(exponent)
    g = np.exp(exponent - exponent.max(axis=1, keepdims=True))
    return g / g.sum(axis=1, keepdims=True)


def rebuilt(model, X):
    """A Gaussian model's outputs on encoded inputs, from its fitted attributes alone."""
    h = gaussians(X, model.centers_, model.widths_, model.normalize_)
    sloped = np.einsum("ij,jok,ik->io", h, model.slopes_, X)
    return model.intercept_ + X @ model.linear_.T + h @ model.weights_ + sloped


class cantilever:
    """A warm beam: modulus, thickness, length, load, temperature, and an irrelevant roughness."""

    @staticmethod
    def deflection(X):
        stiffness = X[:, 0] * (1 - 4e-4 * (X[:, 4] - 293)) * 0.05 * X[:, 1] ** 3
        return 4000 * X[:, 3] * X[:, 2] ** 3 / stiffness

    @staticmethod
    def samples():
        low, high = np.transpose(
            [(7e10, 21e10), (8e-3, 16e-3), (0.3, 0.6), (50, 500), (250, 600), (1e-7, 1e-5)]
        )
        X = np.random.RandomState(40).uniform(low, high, (1500, 6))
        return X[:500], X[500:], high - low


UTM = np.array([512_000.0, 6_740_000.0])


def survey():
    """Lines, infill and repeat shots with 0.3 m of noise, and the ground that they measure."""

    def terrain(X):
        east, north = ((X - UTM) / 1000).T
        knoll = 18 * np.exp(-((east - 1.2) ** 2 + (north - 0.5) ** 2) / 0.03)
        return 310 + 25 * np.sin(3 * east) * np.cos(4 * north) + knoll

    rng = np.random.RandomState(42)
    lines = np.stack(np.meshgrid(np.arange(0, 2000, 12.5), np.arange(0, 1001, 100)), axis=-1)
    X = (np.vstack([lines.reshape(-1, 2), rng.rand(200, 2) * [2000, 1000]]) + UTM).round(2)
    X = np.vstack([X, X[rng.choice(len(X), 15, replace=False)]])
    return X, terrain(X) + 0.3 * rng.randn(len(X)), terrain


def sphere(count):
    """Evenly spread points of the unit sphere, and their normals."""
    z, angle = 1 - (2 * np.arange(count) + 1) / count, np.pi * (1 + 5**0.5) * np.arange(count)
    points = np.c_[np.sqrt(1 - z**2) * np.cos(angle), np.sqrt(1 - z**2) * np.sin(angle), z]
    return points, points.copy()


def torus(count):
    """Random points of a torus with radii 1 and 0.3, and their normals."""
    u, v = np.random.default_rng(0).uniform(0, 2 * np.pi, (2, count))
    normals = np.c_[np.cos(v) * np.cos(u), np.cos(v) * np.sin(u), np.sin(v)]
    return np.c_[np.cos(u), np.sin(u), 0 * u] + 0.3 * normals, normals
