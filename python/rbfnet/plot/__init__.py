"""Pictures of a fitted regressor or classifier, on matplotlib.

Each function draws on ``ax``, or on a new figure, and returns what it drew on.
"""

from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rbfnet._predictor import RBFPredictor
from rbfnet.plot import _errors, _inputs, _plane
from rbfnet.plot._overview import draw_overview
from rbfnet.plot._subject import Subject

__all__ = [
    "calibration",
    "confusion",
    "history",
    "memberships",
    "overview",
    "panels",
    "predicted_vs_actual",
    "response",
]


def _draw(draw: Callable[..., None], subject: Subject, ax: Axes | None, *arguments: Any) -> Axes:
    ax = ax or plt.subplots(layout="constrained")[1]
    draw(subject, ax, *arguments)
    return ax


def predicted_vs_actual(
    model: RBFPredictor, X: Any, y: Any, ax: Axes | None = None, *, output: int = 0
) -> Axes:
    """A regression's predictions against the truth."""
    return _draw(_errors.predicted_vs_actual, Subject.of(model, X, y), ax, output)


def history(model: RBFPredictor, ax: Axes | None = None) -> Axes:
    """The error against the number of units, as they were added."""
    return _draw(_errors.history, Subject.of(model), ax)


def calibration(model: RBFPredictor, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """How often a class turns out right, against the probability that it was given."""
    return _draw(_errors.calibration, Subject.of(model, X, y), ax)


def confusion(model: RBFPredictor, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """The count of rows for each true and each predicted class."""
    return _draw(_errors.confusion, Subject.of(model, X, y), ax)


def response(model: RBFPredictor, X: Any, column: str | int, ax: Axes | None = None) -> Axes:
    """The mean answer over the rows of ``X`` as one column runs through its range."""
    subject = Subject.of(model, X)
    return _draw(_inputs.response, subject, ax, subject.position(column))


def memberships(model: RBFPredictor, column: str | int, ax: Axes | None = None) -> Axes:
    """The membership functions of the rules that look at one numeric column."""
    subject = Subject.of(model)
    return _draw(_inputs.memberships, subject, ax, subject.position(column))


def panels(
    model: RBFPredictor, X: Any, y: Any, axes: Sequence[Axes] | None = None
) -> Sequence[Axes]:
    """For two numeric inputs: the rules' ellipses, the posterior and the decision regions.

    A regression gets its surface and its errors in place of the last two.
    """
    subject = Subject.of(model, X, y)
    if axes is None:
        axes = plt.subplots(1, 3, figsize=(12, 3.8), layout="constrained")[1]
    _plane.panels(subject, axes)
    return axes


def overview(model: RBFPredictor, X: Any, y: Any) -> Figure:
    """Every picture that suits the model, as ``rbfnet plot`` draws them."""
    subject = Subject.of(model, X, y)
    figure = plt.figure()
    draw_overview(subject, figure)
    return figure
