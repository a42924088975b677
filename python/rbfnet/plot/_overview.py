"""One figure with every picture that suits a model."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rbfnet.plot import _errors, _inputs, _plane
from rbfnet.plot._subject import Subject

_ACROSS = 3


def _pictures(subject: Subject) -> list[Callable[[Subject, Axes], None]]:
    pictures: list[Callable[[Subject, Axes], None]] = []
    if subject.classifies:
        pictures += [_errors.confusion, _errors.calibration]
    else:
        outputs = range(min(len(subject.outputs), 3))
        pictures += [partial(_errors.predicted_vs_actual, output=output) for output in outputs]
    if len(subject.info["history"]) > 1:
        pictures.append(_errors.history)
    columns = subject.columns
    ranked = np.argsort([-column["importance"] for column in columns], kind="stable").tolist()
    used = [k for k in ranked if "range" in columns[k] or columns[k].get("levels")]
    numeric = [k for k in used[:9] if "range" in columns[k] and subject.units_using(k)]
    pictures += [partial(_inputs.response, position=k) for k in used[:9]]
    if subject.info["basis"] == "gaussian":
        pictures += [
            partial(_inputs.memberships, position=k)
            for k in numeric[: 2 + -(len(pictures) + 2) % _ACROSS]
        ]
    return pictures


def draw_overview(subject: Subject, figure: Figure) -> None:
    pictures = _pictures(subject)
    first = _ACROSS if subject.planar else 0
    count = first + len(pictures)
    rows = -(-count // _ACROSS)
    figure.set_size_inches(4.2 * _ACROSS, 3.3 * rows)
    figure.set_layout_engine("constrained")
    axes = [figure.add_subplot(rows, _ACROSS, 1 + n) for n in range(count)]
    if subject.planar:
        _plane.panels(subject, axes[:first])
    for picture, ax in zip(pictures, axes[first:], strict=True):
        picture(subject, ax)
