"""Finds the columns of a data frame, and pairs other values with its rows."""

import warnings
from collections.abc import Iterator
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from narwhals.dependencies import is_pandas_like_dataframe, is_pandas_like_series


def as_frame(X: Any) -> Any:
    """Return a data frame of any library, held in memory; None if ``X`` is not one."""
    if isinstance(X, np.ndarray | list | tuple):
        return None
    if is_pandas_like_dataframe(X):  # Before the next test, which is slow to say no.
        return X
    if is_series(X):
        return None
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        return frame.collect().to_native()
    if isinstance(frame, nw.DataFrame):
        return frame.to_native()
    if hasattr(X, "__arrow_c_stream__"):
        return nw.from_arrow(X, backend="pyarrow").to_native()
    return None


def is_series(values: Any) -> bool:
    """Whether ``values`` is a column of a data frame."""
    return is_pandas_like_series(values) or bool(nw.dependencies.is_into_series(values))


def labels_of(frame: Any) -> list[Any]:
    """The labels of the columns. Those of pandas may repeat, and need not be text."""
    if is_pandas_like_dataframe(frame):
        return list(frame.columns.tolist())
    return list(nw.from_native(frame, eager_only=True).columns)


def columns_of(frame: Any) -> Iterator[Any]:
    """The columns, in order."""
    if is_pandas_like_dataframe(frame):  # narwhals refuses repeated labels.
        return (series for _, series in frame.items())
    return (series.to_native() for series in nw.from_native(frame, eager_only=True).iter_columns())


def select(X: Any, labels: list[Any]) -> Any:
    """Return the columns of a pandas frame with these labels, if it has each once; else ``X``."""
    unique = is_pandas_like_dataframe(X) and X.columns.is_unique
    return X[labels] if unique and set(labels) <= set(X.columns) else X


def index_of(values: Any) -> Any:
    """The index of the rows, if there is one."""
    if isinstance(values, np.ndarray | float):  # Asking narwhals would slow a small fit by a tenth.
        return None
    indexed = is_pandas_like_dataframe(values) or is_pandas_like_series(values)
    return values.index if indexed else None


def in_order_of(index: Any, values: Any, name: str) -> Any:
    """Return ``values`` in the order of ``index``, if their own has the same labels."""
    own = index_of(values)
    if index is None or own is None or len(own) != len(index) or own.equals(index):
        return values
    if own.nlevels != index.nlevels or not (own.isin(index).all() and index.isin(own).all()):
        return values
    if not own.is_unique:
        raise ValueError(
            f"X and {name} list the labels of their index in different orders, and some repeat; "
            f"pass {name}.to_numpy() to pair the rows by position"
        )
    return values.iloc[own.get_indexer(index)]


def paired(X: Any, values: Any, name: str = "y") -> Any:
    """Return ``values`` in the order of the rows of ``X``, with a warning if that moved them."""
    ordered = in_order_of(index_of(X), values, name)
    if ordered is not values:
        warnings.warn(
            f"{name} is in another order than X, so their rows are paired by index; "
            f"pass {name}.to_numpy() to pair them by position",
            stacklevel=3,
        )
    return ordered
