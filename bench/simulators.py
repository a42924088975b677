"""Standard test functions for surrogates. Each takes rows in the unit cube.

The formulas and ranges are those of Surjanovic and Bingham's Virtual Library of Simulation
Experiments. `TUNED` set the constants of the method, and `HELD_BACK` did not.
"""

import numpy as np
from scipy.stats import qmc


def design(runs, inputs, seed):
    return qmc.LatinHypercube(inputs, seed=seed).random(runs)


def columns(U, *ranges):
    return [low + (high - low) * u for u, (low, high) in zip(U.T, ranges, strict=True)]


def branin(U):
    a, b = columns(U, (-5, 10), (0, 15))
    valley = b - 5.1 * a**2 / (4 * np.pi**2) + 5 * a / np.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


def hartmann(U, rates, centres):
    squares = (U[:, None] - 1e-4 * np.array(centres)) ** 2
    return -np.exp(-(np.array(rates) * squares).sum(axis=2)) @ [1, 1.2, 3, 3.2]


def hartmann3(U):
    centres = [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]
    return hartmann(U, [[3, 10, 30], [0.1, 10, 35]] * 2, centres)


def hartmann6(U):
    rates = [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
    centres = [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
    return hartmann(U, rates, centres)


def borehole(U):
    rw, r, tu, hu = columns(U[:, :4], (0.05, 0.15), (100, 50000), (63070, 115600), (990, 1110))
    tl, hl, length, kw = columns(U[:, 4:], (63.1, 116), (700, 820), (1120, 1680), (9855, 12045))
    log = np.log(r / rw)
    return 2 * np.pi * tu * (hu - hl) / (log * (1 + 2 * length * tu / (log * rw**2 * kw) + tu / tl))


def wing_weight(U):
    area, fuel, aspect, sweep, q = columns(
        U[:, :5], (150, 200), (220, 300), (6, 10), (-10, 10), (16, 45)
    )
    taper, thickness, load, gross, paint = columns(
        U[:, 5:], (0.5, 1), (0.08, 0.18), (2.5, 6), (1700, 2500), (0.025, 0.08)
    )
    cosine = np.cos(sweep * np.pi / 180)
    plan = area**0.758 * fuel**0.0035 * (aspect / cosine**2) ** 0.6 * q**0.006 * taper**0.04
    return 0.036 * plan * (100 * thickness / cosine) ** -0.3 * (load * gross) ** 0.49 + area * paint


def piston(U):
    mass, area, volume, k = columns(U[:, :4], (30, 60), (0.005, 0.02), (0.002, 0.01), (1000, 5000))
    pressure, ambient, gas = columns(U[:, 4:], (90000, 110000), (290, 296), (340, 360))
    force = pressure * area + 19.62 * mass - k * volume / area
    work = pressure * volume * ambient / gas
    swept = area / (2 * k) * (np.sqrt(force**2 + 4 * k * work) - force)
    return 2 * np.pi * np.sqrt(mass / (k + area**2 * work / swept**2))


def circuit(U):
    b1, b2, f, c1, c2, gain = columns(
        U, (50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300)
    )
    g = gain * (c2 + 9)
    return ((12 * b2 / (b1 + b2) + 0.74) * g + 11.35 * f + 0.74 * f * g / c1) / (g + f)


def friedman(U):
    """Any inputs after the fifth are idle."""
    a, b, c, d, e = U.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def ishigami(U):
    a, b, c = columns(U, *[(-np.pi, np.pi)] * 3)
    return np.sin(a) * (1 + 0.1 * c**4) + 7 * np.sin(b) ** 2


def kink(U):
    return np.abs(U[:, 0] + 0.5 * U[:, 1] - 0.7) + 0.5 * np.sin(3 * U[:, 2])


def sobol_g(U):
    """A kink along every input."""
    a = np.array([0, 1, 4.5, 9])
    return ((np.abs(4 * U - 2) + a) / (1 + a)).prod(axis=1)


def franke(U):
    x, y = 9 * U.T
    hills = 0.75 * np.exp(-((x - 2) ** 2 + (y - 2) ** 2) / 4)
    hills += 0.75 * np.exp(-((x + 1) ** 2) / 49 - (y + 1) / 10)
    hills += 0.5 * np.exp(-((x - 7) ** 2 + (y - 3) ** 2) / 4)
    return hills - 0.2 * np.exp(-((x - 4) ** 2) - (y - 7) ** 2)


def robot_arm(U):
    angles = np.cumsum(2 * np.pi * U[:, :4], axis=1)
    return np.abs((U[:, 4:] * np.exp(1j * angles)).sum(axis=1))


def rosenbrock(U):
    x = 4 * U - 2
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1)


def camel(U):
    a, b = columns(U, (-2, 2), (-1, 1))
    return (4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + (4 * b**2 - 4) * b**2


def currin(U):
    a, b = U.T
    top = 2300 * a**3 + 1900 * a**2 + 2092 * a + 60
    return (1 - np.exp(-0.5 / b)) * top / (100 * a**3 + 500 * a**2 + 4 * a + 20)


def lim(U):
    a, b = U.T
    return ((30 + 5 * a * np.sin(5 * a)) * (4 + np.exp(-5 * b)) - 100) / 6


def park(U):
    a, b, c, d = U.T
    return (np.sqrt(a**2 + (b + c**2) * d) - a) / 2 + (a + 3 * d) * np.exp(1 + np.sin(c))


def dette_pepelyshev(U):
    a, b, c = U.T[:3]
    curved = 4 * (a - 2 + 8 * b - 8 * b**2) ** 2 + (3 - 4 * b) ** 2
    tail = np.log(1 + np.cumsum(U[:, 2:], axis=1)[:, 1:]) @ np.arange(4, 9)
    return curved + 16 * np.sqrt(c + 1) * (2 * c - 1) ** 2 + tail


def gramacy_lee(U):
    """Its last two inputs are idle."""
    return np.exp(np.sin((0.9 * (U[:, 0] + 0.48)) ** 10)) + U[:, 1] * U[:, 2] + U[:, 3]


def cantilever(U):
    w, t, modulus, x, y = columns(U, (2, 4), (2, 4), (2.5e7, 3.3e7), (300, 700), (800, 1200))
    return 4e6 / (modulus * w * t) * np.sqrt((y / t**2) ** 2 + (x / w**2) ** 2)


def oscillator(U):
    mass, k1, k2, limit, force, time = columns(
        U, (0.85, 1.15), (0.7, 1.3), (0.07, 0.13), (0.35, 0.65), (0.4, 1.6), (0.4, 1.6)
    )
    return 3 * limit - 2 * force / (k1 + k2) * np.sin(np.sqrt((k1 + k2) / mass) * time / 2)


def styblinski_tang(U):
    x = 10 * U - 5
    return (x**4 - 16 * x**2 + 5 * x).sum(axis=1) / 2


def hinge(U):
    return np.maximum(U[:, 0] * U[:, 1], U[:, 2] ** 2) + 0.3 * U[:, 3]


# Each with its number of inputs.
TUNED = [
    (branin, 2),
    (franke, 2),
    (hartmann3, 3),
    (ishigami, 3),
    (kink, 3),
    (rosenbrock, 4),
    (sobol_g, 4),
    (circuit, 6),
    (hartmann6, 6),
    (piston, 7),
    (borehole, 8),
    (friedman, 8),
    (robot_arm, 8),
    (wing_weight, 10),
]
HELD_BACK = [
    (camel, 2),
    (currin, 2),
    (lim, 2),
    (styblinski_tang, 3),
    (hinge, 4),
    (park, 4),
    (cantilever, 5),
    (gramacy_lee, 6),
    (oscillator, 6),
    (dette_pepelyshev, 8),
]
