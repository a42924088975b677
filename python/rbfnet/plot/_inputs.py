"""What the model does with one column."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rbfnet.plot._subject import Subject, literal

_ROWS_AVERAGED = 200
_MOST_CURVES = 12


def _on_axis(column: dict[str, Any], values: Any) -> Any:
    return (values * 86_400).astype("datetime64[s]") if column["kind"] == "time" else values


def _label(ax: Axes, column: dict[str, Any]) -> None:
    ax.set_xlabel(literal(column["name"]))
    if column["kind"] == "time" or len(column.get("levels", ())) > 4:
        ax.tick_params(axis="x", labelrotation=60)


def response(subject: Subject, ax: Axes, position: int) -> None:
    column = subject.columns[position]
    levels = column.get("levels", [])[:30]
    if not levels and "range" not in column:
        raise ValueError(f"the model does not use column {column['name']!r}")
    low, high = column.get("range", (0, len(levels) - 1))
    steps = np.linspace(low, high, len(levels) or 80)
    rows = subject.raw[:: -(-len(subject.raw) // _ROWS_AVERAGED)]
    varied = np.tile(rows, (len(steps), 1))
    varied[:, position] = np.repeat(steps, len(rows))
    means = subject.predict(varied).reshape(len(steps), len(rows), -1).mean(axis=1)
    for output in np.argsort(-np.ptp(means, axis=0))[:6]:
        ax.plot(
            _on_axis(column, steps),
            means[:, output],
            "o" if levels else "-",
            color=f"C{output}",
            label=subject.outputs[output],
        )
    if levels:
        ax.set_xticks(steps, [literal(level) for level in levels])
        ax.margins(x=0.2)
    if len(subject.outputs) > 1:
        ax.legend(fontsize="small")
    _label(ax, column)
    ax.set(
        ylabel="probability" if subject.classifies else ", ".join(subject.outputs[:2]),
        title=f"Response ({column['importance']:.0%} of importance)",
    )


def memberships(subject: Subject, ax: Axes, position: int) -> None:
    column = subject.columns[position]
    if "range" not in column or column.get("periodic") or subject.info["basis"] != "gaussian":
        raise ValueError(
            "membership functions need a straight numeric column and the Gaussian basis"
        )
    low, high = column["range"]
    looking = subject.units_using(position)
    steps = np.linspace(low, high, 400)
    for curve in subject.memberships(position, steps).T[looking[:_MOST_CURVES]]:
        ax.plot(_on_axis(column, steps), curve)
    _label(ax, column)
    shown = min(len(looking), _MOST_CURVES)
    ax.set(
        ylabel="membership",
        ylim=(0, 1.05),
        title=f"{shown} of the {len(looking)} rules that use it",
    )
