"""One column's cells as C++ takes them, however the column was stored."""

import datetime
import decimal
import numbers
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray

from rbfnet._core import Table

_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64(0, "s")
_LARGEST_EXACT = 2**53


class Cells(NamedTuple):
    """Floats, with NaN for a gap. With ``levels``, each is a position among those."""

    values: NDArray[Any]
    kind: str = "number"
    levels: Sequence[str] = ()
    ordered: bool = False

    def add_to(self, table: Table, name: str) -> None:
        table.add(self.values, [name], self.kind, self.levels, self.ordered)


def is_empty(cell: Any) -> bool:
    """Whether a cell is None, NaN, NaT or pandas' NA."""
    return cell is None or type(cell).__name__ == "NAType" or bool(cell != cell)  # noqa: PLR0124


def floats(values: NDArray[Any]) -> NDArray[Any]:
    """Borrow float32 and float64 cells, whatever their strides; convert the rest."""
    usable = values.dtype in (np.float32, np.float64) and values.flags.aligned
    return values if usable else values.astype(np.float64)


def exceeds_floats(values: NDArray[Any]) -> bool:
    """Whether there are numbers so large that, if they are integer codes, a float may merge two."""
    return bool(((values >= _LARGEST_EXACT) | (values <= -_LARGEST_EXACT)).any())


def cell_text(cell: Any) -> str:
    """A cell of any type as C++ reads it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, dict | list | set | np.ndarray):
        raise TypeError(f"each cell of the argument must be a string or a number, not {cell!r}")
    if is_empty(cell):
        return ""
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, datetime.timedelta | np.timedelta64):
        return repr(float(np.timedelta64(cell) / _DAY))
    if isinstance(cell, decimal.Decimal):
        return f"{cell:f}"
    if isinstance(cell, numbers.Real) and not isinstance(cell, numbers.Integral):
        return repr(float(cell))
    return str(cell)


def _coded(codes: NDArray[Any], levels: Iterable[Any], kind: str) -> Cells:
    return Cells(np.where(codes < 0, np.nan, codes), kind, [cell_text(level) for level in levels])


def array_cells(values: NDArray[Any]) -> Cells:
    """The cells of a flat array. Dates and durations are in days."""
    match values.dtype.kind:
        case "c":
            raise ValueError("Complex data not supported")
        case "M":
            return Cells((values - _EPOCH) / _DAY, "time")
        case "m":
            return Cells(values / _DAY)
        case "b":
            return _coded(values.astype(np.int8), [False, True], "category")
        case "i" | "u" if exceeds_floats(values):
            levels, positions = np.unique(values, return_inverse=True)
            return _coded(positions, levels.tolist(), "text")
        case "i" | "u" | "f":
            return Cells(floats(values))
    index = {"": -1}
    codes = [index.setdefault(cell_text(cell), len(index) - 1) for cell in values]
    return _coded(np.array(codes), list(index)[1:], "text")


def _in_declared_order(cells: Cells, declared: Iterable[Any]) -> Cells:
    levels = list(dict.fromkeys([*map(cell_text, declared), *cells.levels]))
    places = {level: place for place, level in enumerate(levels)}
    moved = np.array([*(places[level] for level in cells.levels), np.nan])
    return Cells(moved[np.nan_to_num(cells.values, nan=-1).astype(int)], cells.kind, levels, True)


def _level_cells(series: nw.Series[Any], kind: str) -> Cells:
    if series.implementation.is_pandas_like():  # Only here can a column mix objects of any type.
        codes, found = series.to_native().factorize()
        declared = getattr(series.to_native().dtype, "categories", [])
        return _coded(codes, dict.fromkeys([*found, *declared]), kind)
    if not (series.dtype.is_numeric() or series.dtype in (nw.String, nw.Categorical, nw.Enum)):
        return array_cells(np.fromiter(series.to_list(), object, len(series)))
    text = series.cast(nw.String).fill_null("")
    levels = text.unique().to_list()
    if isinstance(series.dtype, nw.Enum):
        levels = list(dict.fromkeys([*levels, *series.dtype.categories]))
    codes = text.replace_strict(levels, list(range(len(levels))), return_dtype=nw.Int64).to_numpy()
    return _coded(np.where(series.is_null().to_numpy(), -1, codes), levels, kind)


def series_cells(native: Any) -> Cells:
    """The cells of a column of any data frame that narwhals knows."""
    stored = getattr(native, "dtype", None)
    if isinstance(stored, np.dtype) and stored.kind != "O":
        return array_cells(np.asarray(native))
    series = nw.from_native(native, series_only=True)
    dtype = series.dtype
    if dtype == nw.Boolean:
        return Cells(series.cast(nw.Float64).to_numpy(), "category", ["False", "True"])
    if dtype.is_float():
        return Cells(floats(series.to_numpy()))
    if dtype.is_numeric():
        ends = [series.min(), series.max()]
        if not exceeds_floats(np.array([end for end in ends if not is_empty(end)], float)):
            return Cells(series.cast(nw.Float64).to_numpy())
    if dtype.is_temporal() and (values := series.to_numpy()).dtype.kind in "mM":
        return array_cells(values)
    cells = _level_cells(series, "category" if dtype in (nw.Categorical, nw.Enum) else "text")
    if isinstance(dtype, nw.Enum):  # So is an ordered category of pandas.
        return _in_declared_order(cells, dtype.categories)
    if series.implementation.is_pyarrow() and nw.is_ordered_categorical(series):
        return _in_declared_order(cells, series.cat.get_categories())
    return cells
