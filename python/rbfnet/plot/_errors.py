"""How right the model is."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, ScalarFormatter

from rbfnet.plot._subject import Subject


def predicted_vs_actual(subject: Subject, ax: Axes, output: int = 0) -> None:
    subject.require(classifier=False)
    actual, predicted = subject.targets[:, output], subject.predict(subject.raw)[:, output]
    ax.scatter(actual, predicted, s=8, alpha=0.5, linewidths=0, rasterized=True)
    ends = [actual.min(), actual.max()]
    ax.plot(ends, ends, color="black", linewidth=0.8)
    error = np.sqrt(np.mean(np.square(predicted - actual)))
    name = subject.outputs[output]
    ax.set(xlabel=f"actual {name}", ylabel="predicted", title=f"RMSE {error:.4g}")


def history(subject: Subject, ax: Axes) -> None:
    stages = subject.info["history"]
    if not stages:
        raise ValueError("this model placed all its units at once, so it has no history")
    units = [stage["n_units"] for stage in stages]
    for name in ("training", "validation"):
        errors = np.array([stage[f"{name}_error"] for stage in stages], dtype=float)
        if np.isfinite(errors).any():
            ax.plot(units, errors, marker=".", label=name)
    # Only growth validates its stages, and only it counts wrong classes.
    counts_classes = subject.classifies and stages[0]["validation_error"] is not None
    ax.set_xscale("log", base=2)
    ax.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    ax.set(
        xlabel="units",
        ylabel="share wrong" if counts_classes else "RMSE",
        title="Error as units were added",
        ylim=(0, None),
    )
    ax.legend()


def calibration(subject: Subject, ax: Axes) -> None:
    subject.require(classifier=True)
    given, happened = subject.predict(subject.raw).ravel(), subject.targets.ravel()
    bins = np.minimum(given * 10, 9).astype(int)
    used = np.unique(bins)
    counts = np.bincount(bins)[used]
    means = [np.bincount(bins, values)[used] / counts for values in (given, happened)]
    ax.plot([0, 1], [0, 1], color="black", linewidth=0.8)
    ax.scatter(means[0], means[1], s=10 + 120 * np.sqrt(counts / counts.max()))
    ax.set(
        xlabel="probability given",
        ylabel="share that were that class",
        title="Calibration (area: rows)",
    )


def confusion(subject: Subject, ax: Axes) -> None:
    subject.require(classifier=True)
    size = len(subject.outputs)
    counts = subject.targets.T @ np.eye(size)[subject.predict(subject.raw).argmax(axis=1)]
    ax.imshow(counts, cmap="Blues", aspect="auto")
    if size <= 10:
        for (row, column), count in np.ndenumerate(counts):
            color = "white" if count > counts.max() / 2 else "black"
            ax.text(column, row, f"{count:.0f}", ha="center", va="center", color=color)
    if size <= 30:
        ax.set_xticks(range(size), subject.outputs, rotation=0 if size <= 3 else 90)
        ax.set_yticks(range(size), subject.outputs)
    ax.set(
        xlabel="predicted",
        ylabel="actual",
        title=f"{np.trace(counts) / len(subject.raw):.1%} right",
    )
