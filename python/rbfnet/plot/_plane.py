"""The three panels of a model with two inputs."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, to_rgba_array
from matplotlib.patches import Ellipse, Patch

from rbfnet.plot._subject import Subject, literal

_GRID = 240


def _draw_outlines(subject: Subject, ax: Axes, grid: np.ndarray) -> None:
    firings = subject.activations(grid.reshape(-1, 2)).T.reshape(-1, _GRID, _GRID)
    for firing in firings:
        ax.contour(
            *np.moveaxis(grid, -1, 0), firing, [firing.max() / 2], colors="k", linewidths=0.7
        )
    ax.set_title(f"{len(firings)} rules, drawn at half their height")


def _draw_ellipses(subject: Subject, ax: Axes, spans: np.ndarray) -> None:
    # A unit that ignores an input is a band across the picture.
    centers, widths = np.transpose([subject.geometry(k) for k in (0, 1)], (1, 2, 0))
    for center, size in zip(centers, 2 * np.minimum(widths, 50 * spans), strict=True):
        ax.add_patch(Ellipse(center, *size, fill=False, color="black", linewidth=0.7, alpha=0.8))
    ax.plot(*centers.T, "k+", markersize=5)
    ax.set_title(f"{len(centers)} rules, drawn at one width")


def panels(subject: Subject, axes: Sequence[Axes]) -> None:
    if not subject.planar:
        raise ValueError("the three panels need a model of exactly two numeric columns")
    rules, surface, verdict = axes
    low, high = np.array([column["range"] for column in subject.columns]).T
    margin = np.where(high > low, 0.05 * (high - low), 1)
    low, high = low - margin, high + margin
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _GRID).T), axis=-1)
    answers = subject.predict(grid.reshape(-1, 2)).reshape(_GRID, _GRID, -1)
    extent = (low[0], high[0], low[1], high[1])
    x, y = subject.raw.T
    predicted = subject.predict(subject.raw)

    def image(ax: Axes, values: np.ndarray, cmap: str, limits: tuple[float, float] | None) -> None:
        drawn = ax.imshow(values, cmap, extent=extent, origin="lower", aspect="auto", clim=limits)
        if values.ndim == 2:
            ax.figure.colorbar(drawn)

    if subject.classifies:
        colors = to_rgba_array([f"C{c}" for c in range(len(subject.outputs))])
        actual = subject.targets.argmax(axis=1)
        wrong = predicted.argmax(axis=1) != actual
        rules.scatter(x, y, c=colors[actual], s=4, linewidths=0, rasterized=True)
        binary = len(subject.outputs) == 2
        image(surface, answers[..., 1] if binary else answers.max(axis=2), "viridis", (0, 1))
        surface.set_title(
            f"Probability of {subject.outputs[1] if binary else 'the likeliest class'}"
        )
        image(verdict, colors[answers.argmax(axis=2)] * [1, 1, 1, 0.4], "viridis", None)
        verdict.scatter(x[wrong], y[wrong], c="black", marker="x", s=10, linewidths=0.7)
        verdict.set_title(f"Decisions: {wrong.mean():.1%} wrong (x)")
        swatches = [Patch(color=tuple(color), alpha=0.4) for color in colors[:10]]
        verdict.legend(swatches, subject.outputs[:10], loc="lower left", fontsize="small")
    else:
        rules.scatter(x, y, c=subject.targets[:, 0], s=4, linewidths=0, rasterized=True)
        image(surface, answers[..., 0], "viridis", None)
        surface.set_title(f"Predicted {subject.outputs[0]}")
        errors = predicted[:, 0] - subject.targets[:, 0]
        verdict.figure.colorbar(
            verdict.scatter(x, y, c=errors, s=8, cmap="coolwarm", norm=CenteredNorm())
        )
        verdict.set_title("Errors")

    if subject.gated:
        _draw_outlines(subject, rules, grid)
    else:
        _draw_ellipses(subject, rules, high - low)
    names = [literal(column["name"]) for column in subject.columns]
    for ax in axes:
        ax.set(xlim=extent[:2], ylim=extent[2:], xlabel=names[0], ylabel=names[1])
