"""Test problems with known difficulties. Each returns X_train, y_train, X_test, y_test."""

import numpy as np


def mackey_glass(horizon=6):
    """The chaotic delay equation of Mackey and Glass (delay 17), as Jang (1993) set it.

    Four past values, six time units apart, predict the one ``horizon`` ahead.
    """
    per_unit, delay = 10, 17
    dt, lag = 1 / per_unit, delay * per_unit
    x = [1.2]

    def rate(now, then):
        return 0.2 * then / (1 + then**10) - 0.1 * now

    for n in range(1300 * per_unit):
        first, last = (x[n - lag], x[n - lag + 1]) if n >= lag else (0.0, 0.0)
        stages = [rate(x[n], first)]
        for part, then in ((0.5, (first + last) / 2), (0.5, (first + last) / 2), (1, last)):
            stages.append(rate(x[n] + part * dt * stages[-1], then))
        x.append(x[n] + dt * np.dot([1, 2, 2, 1], stages) / 6)
    series = np.array(x[::per_unit])
    times = np.arange(118, 1118)
    X, y = series[times[:, None] - [18, 12, 6, 0]], series[times + horizon]
    return X[:500], y[:500], X[500:], y[500:]


def two_spirals():
    """Lang and Witbrock's 194 points, tested on three more in each gap along the arms."""
    position = np.arange(0, 96.25, 0.25)
    angle, radius = position * np.pi / 16, 6.5 * (1 - position / 104)
    arm = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
    X, y = np.vstack([arm, -arm]), np.repeat([0, 1], len(arm))
    train = np.tile(position == np.floor(position), 2)
    return X[train], y[train], X[~train], y[~train]


def busy_corner(seed=0):
    """A grid of 36 equal clusters. Two classes split it plainly, but for a chequered corner."""
    rng = np.random.RandomState(seed)
    cell = rng.randint(36, size=4000)
    column, row = cell // 6, cell % 6
    X = (np.column_stack([column, row]) + 0.5) / 6 + rng.normal(0, 0.025, (4000, 2))
    y = (column + row < 4).astype(int)
    corner = np.minimum(column, row) >= 4
    y[corner] = (column + row)[corner] % 2
    return X[:1000], y[:1000], X[1000:], y[1000:]


def borehole(seed=0):
    """The flow of water through a borehole: eight inputs of very different sizes, and no noise."""
    ranges = {
        "radius": (0.05, 0.15),
        "reach": (100, 50_000),
        "upper_transmissivity": (63_070, 115_600),
        "upper_head": (990, 1110),
        "lower_transmissivity": (63.1, 116),
        "lower_head": (700, 820),
        "length": (1120, 1680),
        "conductivity": (9855, 12_045),
    }
    X = np.random.RandomState(seed).uniform(*np.array(list(ranges.values())).T, (2400, 8))
    radius, reach, upper, upper_head, lower, lower_head, length, conductivity = X.T
    resistance = np.log(reach / radius) * (1 / upper + 1 / lower) + 2 * length / (
        radius**2 * conductivity
    )
    y = 2 * np.pi * (upper_head - lower_head) / resistance
    return X[:400], y[:400], X[400:], y[400:]
