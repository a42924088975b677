"""Hands arrays and data frames to C++ as tables. What the cells mean is decided there."""

import datetime
import numbers
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

from rbfnet._core import Table

Floats = NDArray[np.float64]

_DAY = np.timedelta64(1, "D")
_EPOCH = np.datetime64(0, "s")
_SHORT_COLUMN = 4000
_PLAIN_NUMBERS = {np.dtype(kind) for kind in ("float64", "float32", "int64")}


def _is_instance(value: Any, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_frame(X: Any) -> bool:
    """Whether ``X`` is a pandas or Polars data frame."""
    return _is_instance(X, "pandas", "DataFrame") or _is_instance(X, "polars", "DataFrame")


def is_empty(cell: Any) -> bool:
    """Whether a cell is None, NaN, NaT or pandas' NA."""
    return cell is None or type(cell).__name__ == "NAType" or bool(cell != cell)  # noqa: PLR0124


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, bool | np.bool_ | numbers.Integral | np.datetime64):
        return str(cell)
    if isinstance(cell, numbers.Number):
        return repr(float(cell))  # type: ignore[arg-type]
    if isinstance(cell, dict | list | set | np.ndarray):
        raise TypeError(f"each cell of the argument must be a string or a number, not {cell!r}")
    return "" if is_empty(cell) else str(cell)


def _add_coded(table: Table, name: str, codes: Any, levels: Iterable[Any], kind: str) -> None:
    table.add(np.where(codes < 0, np.nan, codes), [name], kind, [_text(level) for level in levels])


def _floats(values: NDArray[Any]) -> NDArray[Any]:
    """Borrow float32 and float64 cells, whatever their strides; convert the rest."""
    usable = values.dtype in (np.float32, np.float64) and values.flags.aligned
    return values if usable else values.astype(np.float64)


def _add_array(table: Table, name: str, values: NDArray[Any]) -> None:
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError(f"column {name!r}: Complex data not supported")
    if kind == "M":
        table.add((values - _EPOCH) / _DAY, [name], "time")
    elif kind == "m":
        table.add(values / _DAY, [name])
    elif kind == "b":
        _add_coded(table, name, values.astype(np.int8), [False, True], "category")
    elif kind in "iuf":
        table.add(_floats(values), [name])
    else:
        index: dict[str, int] = {"": -1}
        codes = [index.setdefault(_text(cell), len(index) - 1) for cell in values]
        _add_coded(table, name, np.array(codes), list(index)[1:], "text")


def _add_pandas(table: Table, name: str, series: Any) -> None:
    dtype = series.dtype
    if dtype.name == "category":
        _add_coded(table, name, series.array.codes, dtype.categories, "category")
    elif dtype.kind == "M" and series.dt.tz is not None:
        _add_pandas(table, name, series.dt.tz_convert(None))
    elif isinstance(dtype, np.dtype) and dtype.kind != "O":
        _add_array(table, name, series.to_numpy())
    elif dtype.kind in "iuf":
        table.add(series.to_numpy(np.float64, na_value=np.nan), [name])
    else:
        codes, levels = series.factorize()
        _add_coded(table, name, codes, levels, "text")


def _add_polars(table: Table, name: str, series: Any) -> None:
    polars = sys.modules["polars"]
    if series.dtype in (polars.Categorical, polars.Enum):
        text = series.cast(polars.String)
        levels = text.drop_nulls().unique().sort()
        codes = (text.rank("dense").cast(polars.Int64) - 1).fill_null(-1)
        _add_coded(table, name, codes.to_numpy(), levels, "category")
    else:
        _add_array(table, name, series.to_numpy())


def _frame_table(frame: Any, prefix: str) -> tuple[Table, int]:
    pandas = _is_instance(frame, "pandas", "DataFrame")
    names = frame.columns.tolist() if pandas else frame.columns
    named = all(isinstance(name, str) for name in names)
    names = names if named else [f"{prefix}{k}" for k in range(len(names))]
    table = Table(len(frame), named)
    # Making a series takes as long as copying thousands of cells.
    if pandas and len(frame) <= _SHORT_COLUMN and set(frame.dtypes.tolist()) <= _PLAIN_NUMBERS:
        table.add(frame.to_numpy(np.float64), names)
        return table, len(names)
    columns = (series for _, series in frame.items()) if pandas else frame.iter_columns()
    for name, series in zip(names, columns, strict=True):
        (_add_pandas if pandas else _add_polars)(table, name, series)
    return table, len(names)


def _unmasked(X: Any) -> Any:
    if not isinstance(X, np.ma.MaskedArray):
        return X
    numeric = X.dtype.kind in "biuf"
    return np.where(np.ma.getmaskarray(X), np.nan, X.data if numeric else X.data.astype(object))


def as_table(X: Any, prefix: str = "x") -> tuple[Table, int]:
    """Return ``X`` as a table, with its number of columns."""
    if is_frame(X):
        return _frame_table(X, prefix)
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size > 0):
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
            X = np.array(X, dtype=object)
        X = check_array(_unmasked(X), dtype=None, ensure_all_finite=False, input_name="X")
    table = Table(len(X), False)
    names = [f"{prefix}{k}" for k in range(X.shape[1])]
    if X.dtype.kind in "biuf":
        table.add(_floats(X), names)
    else:
        for name, column in zip(names, X.T, strict=True):
            _add_array(table, name, column)
    return table, len(names)


def target_name(y: Any) -> str:
    """The name under which a model stores a single target."""
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else "y"


def as_targets(y: Any) -> tuple[Table, bool]:
    """Return the targets of a regression, and whether they came as a single flat column."""
    if is_frame(y):
        return as_table(y, "y")[0], False
    values = np.asarray(_unmasked(y))
    if values.ndim != 1:
        return as_table(values, "y")[0], False
    table = Table(len(values), True)
    _add_array(table, target_name(y), values.astype(float) if values.dtype == bool else values)
    return table, True


def as_weights(sample_weight: Any, rows: int) -> Floats | None:
    """Return one float for each row; their values are checked in C++."""
    if sample_weight is None:
        return None
    weights = np.asarray(_unmasked(sample_weight), dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {rows} rows")
    return np.ascontiguousarray(np.broadcast_to(weights, rows))
