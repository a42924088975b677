"""The coordinates of an interpolator's points, from an array or a data frame."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rbfnet._cells import array_cells, series_cells
from rbfnet._core import find_columns
from rbfnet._frames import as_frame, columns_of, labels_of


def filled(values: ArrayLike, dtype: type) -> NDArray[Any]:
    """A C-ordered array, with NaN for what was masked, so that C++ names its row."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), np.nan, values.data)
    return np.asarray(values, dtype=dtype, order="C")


def _holds_times(values: Any) -> bool:
    return getattr(getattr(values, "dtype", None), "kind", None) in ("m", "M")


def _names(frame: Any) -> list[str]:
    labels = labels_of(frame)
    distinct = len(set(labels)) == len(labels)
    return labels if distinct and all(isinstance(label, str) for label in labels) else []


class Axes(NamedTuple):
    """How the sites were given, so that queries are read in the same way."""

    names: tuple[str, ...] = ()
    in_days: bool = False
    """Whether dates and durations are counted in days, and not cast as NumPy would cast them."""

    @classmethod
    def of(cls, sites: Any) -> Self:
        frame = as_frame(sites)
        return cls((), _holds_times(sites)) if frame is None else cls(tuple(_names(frame)), True)

    def read(self, points: Any, argument: str) -> NDArray[np.float64]:
        """Return the points as an array of shape (points, dimensions)."""
        if (frame := as_frame(points)) is not None:
            columns = list(columns_of(frame))
            positions = self._positions(_names(frame), argument) or range(len(columns))
            points = np.column_stack([self._numbers(columns[k]) for k in positions])
        elif self.in_days and _holds_times(points):
            points = array_cells(np.asarray(points)).values
        array = filled(points, float)
        if array.ndim != 2:
            raise ValueError(f"`{argument}` must be a 2-dimensional array.")
        return array

    def _numbers(self, column: Any) -> NDArray[Any]:
        cells = series_cells(column)
        return cells.values if self.in_days and not cells.levels else filled(column, float)

    def _positions(self, names: list[str], argument: str) -> list[int] | None:
        """By name if all are there. Other names go by position, as in SciPy, unless some clash."""
        found = find_columns(names, self.names)
        if None not in found:
            return [position for position in found if position is not None]
        if any(position not in (None, k) for k, position in enumerate(found)):
            raise ValueError(
                f"`{argument}` has the columns {names}, but the sites have {list(self.names)}; "
                "name them alike"
            )
        return None
