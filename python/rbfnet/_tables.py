"""Hands arrays and data frames to C++ as tables. What the cells mean is decided there."""

import math
from typing import Any

import numpy as np
from narwhals.dependencies import is_pandas_like_dataframe
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from rbfnet._cells import array_cells, exceeds_floats, floats, series_cells
from rbfnet._core import Table, allowed_memory
from rbfnet._frames import as_frame, columns_of, is_series, labels_of

Floats = NDArray[np.float64]

_SHORT_COLUMN = 4000
_PLAIN_NUMBERS = {np.dtype(kind) for kind in ("float64", "float32", "int64")}


def _frame_table(frame: Any, prefix: str) -> Table:
    labels = labels_of(frame)
    named = all(isinstance(label, str) for label in labels)
    names = labels if named else [f"{prefix}{k}" for k in range(len(labels))]
    table = Table(len(frame), named)
    # Making a series takes as long as copying thousands of cells.
    short = is_pandas_like_dataframe(frame) and len(frame) <= _SHORT_COLUMN
    if short and (types := set(frame.dtypes.tolist())) <= _PLAIN_NUMBERS:
        values = frame.to_numpy(np.float64)
        if np.dtype("int64") not in types or not exceeds_floats(values):
            table.add(values, names)
            return table
    for name, series in zip(names, columns_of(frame), strict=True):
        series_cells(series).add_to(table, name)
    return table


def _dense(X: Any) -> Any:
    """A masked cell becomes NaN, and a sparse matrix an array."""
    if sparse.issparse(X):
        if (size := 8 * math.prod(X.shape)) > allowed_memory() / 2:
            raise ValueError(
                f"the sparse matrix would take {size / 1e9:.3g} GB as an array, more than memory "
                "allows; pass categories as they are, or reduce it first, as with TruncatedSVD"
            )
        return X.toarray()
    if not isinstance(X, np.ma.MaskedArray):
        return X
    numeric = X.dtype.kind in "biuf"
    return np.where(np.ma.getmaskarray(X), np.nan, X.data if numeric else X.data.astype(object))


def as_table(X: Any, prefix: str = "x") -> Table:
    """Return an array, a sparse matrix or a data frame as a table."""
    if (frame := as_frame(X)) is not None:
        return _frame_table(frame, prefix)
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size > 0):
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
            X = np.array(X, dtype=object)
        X = check_array(_dense(X), dtype=None, ensure_all_finite=False, input_name="X")
    table = Table(len(X), False)
    names = [f"{prefix}{k}" for k in range(X.shape[1])]
    if X.dtype.kind in "bf" or (X.dtype.kind in "iu" and not exceeds_floats(X)):
        table.add(floats(X), names)
    else:
        for name, column in zip(names, X.T, strict=True):
            array_cells(column).add_to(table, name)
    return table


def target_name(y: Any, default: str = "y") -> str:
    """The name under which a model stores a single target."""
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else default


def as_targets(y: Any, name: str = "y") -> tuple[Table, bool]:
    """Return the targets of a regression, and whether they came as a single flat column."""
    if (frame := as_frame(y)) is not None:
        return _frame_table(frame, name), False
    if is_series(y):
        cells = series_cells(y)
    elif (values := np.asarray(_dense(y))).ndim == 1:
        cells = array_cells(values)
    else:
        return as_table(values, name), False
    table = Table(len(cells.values), True)
    # Whether a category's levels are quantities or classes is for C++ to say.
    (cells._replace(kind="text") if cells.levels else cells).add_to(table, target_name(y, name))
    return table, True


def as_groups(groups: Any) -> Table | None:
    """Return each row's group, of any type, as a table of one column."""
    return None if groups is None else as_targets(groups, "groups")[0]


def as_gradients(gradients: Any) -> list[Table]:
    """Return a table for each target, from rows by inputs or rows by targets by inputs."""
    if gradients is None:
        return []
    if as_frame(gradients) is not None:
        return [as_table(gradients)]
    values = np.asarray(_dense(gradients), dtype=np.float64)
    if values.ndim not in (1, 2, 3):
        raise ValueError(f"gradients must be rows by inputs; got shape {values.shape}")
    by_target = values.swapaxes(0, 1) if values.ndim == 3 else [values.reshape(len(values), -1)]
    return [as_table(slopes) for slopes in by_target]


def as_weights(sample_weight: Any, rows: int) -> Floats | None:
    """Return one float for each row; their values are checked in C++."""
    if sample_weight is None:
        return None
    weights = np.asarray(_dense(sample_weight), dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {rows} rows")
    return np.ascontiguousarray(np.broadcast_to(weights, rows))
