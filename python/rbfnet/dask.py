"""Fitting and predicting on Dask arrays and data frames.

Each pass over the rows is a task for each partition, and a tree of merges. Dask does all the
scheduling, so a task that is lost with its worker is simply run again.
"""

from functools import partial
from typing import Any, TypeVar

import numpy as np

from rbfnet import _core
from rbfnet._classifier import RBFClassifier
from rbfnet._extras import require
from rbfnet._frames import in_order_of, index_of
from rbfnet._labels import encode_labels, factorize
from rbfnet._regressor import RBFRegressor
from rbfnet._tables import as_groups, as_table, as_targets, as_weights
from rbfnet._threads import thread_count

require("dask", "dask")

import dask.array  # noqa: E402
from dask.base import compute, is_dask_collection  # noqa: E402
from dask.delayed import delayed  # noqa: E402

__all__ = ["fit", "predict"]

_MOST_ROWS_IN_A_PARTITION = 2**32

Estimator = TypeVar("Estimator", RBFRegressor, RBFClassifier)


def _whole_rows(collection: Any) -> Any:
    """The same array with each row in one piece; a data frame as it is."""
    if not is_dask_collection(collection):
        raise TypeError(f"X must be a Dask array or data frame, not {type(collection).__name__}")
    if isinstance(collection, dask.array.Array) and collection.ndim > 1:
        return collection.rechunk({1: -1})
    return collection


def _partitions(collection: Any) -> list[Any]:
    # Optimising each collection apart could give them different partitions. Simplifying does not,
    # and it keeps a frame from reading columns that it has no use for.
    collection = _whole_rows(collection)
    if not isinstance(collection, dask.array.Array):
        collection = collection.simplify()
    return list(np.ravel(collection.to_delayed(optimize_graph=False)))


def _aligned(column: Any, rows: Any, name: str) -> list[Any]:
    """The partitions of ``column``, cut where those of ``rows`` are."""
    parts = _partitions(rows)
    if column is None:
        return [None] * len(parts)
    sized = isinstance(column, dask.array.Array) and not np.isnan(column.shape[0])
    if is_dask_collection(column) and not sized:
        if column.npartitions != len(parts):
            raise ValueError(
                f"X has {len(parts)} partitions, but {name} has {column.npartitions}; "
                "partition them alike"
            )
        return _partitions(column)
    lengths = rows.chunks[0] if isinstance(rows, dask.array.Array) else (np.nan,)
    if index_of(column) is not None and not isinstance(rows, dask.array.Array):
        # Dask sorts a frame by its index, so its rows may no longer be in the order of `column`.
        first, *rest = compute(*map(delayed(index_of), parts))
        lengths = tuple(map(len, (first, *rest)))
        index = first.append(rest)
        column = in_order_of(index, column, name)
        if len(column) == len(index):
            column = column.set_axis(index)
    elif np.isnan(lengths).any():
        lengths = compute(*map(delayed(len), parts))
    if sum(lengths) != len(column):
        raise ValueError(f"X has {sum(lengths)} rows, but {name} has {len(column)}")
    cut = column.iloc if hasattr(column, "iloc") else column if sized else np.asarray(column)
    ends = np.cumsum(lengths).tolist()
    return [delayed(cut[end - length : end]) for end, length in zip(ends, lengths, strict=True)]


def _paired(X: Any, column: Any, name: str) -> Any:
    """One partition of ``column``, in the order of the rows of ``X``."""
    index = index_of(X)
    column = in_order_of(index, column, name)
    own = index_of(column)
    if index is None or own is None or own.equals(index) or not own.isin(index).any():
        return column
    raise ValueError(
        f"X and {name} hold different rows, by their index; partition them alike, or pass "
        f"{name} as an array to pair them by position"
    )


def _distinct(y: Any) -> Any:
    return factorize(y)[0] if len(y) else None


def _answer(
    request: bytes,
    classes: Any,
    threads: int,
    number: int,
    X: Any,
    y: Any,
    weights: Any,
    groups: Any,
) -> bytes:
    try:
        if len(X) == len(y) == 0:
            batch = _core.Batch(_core.Table(0, False), _core.Table(0, False), None)
        else:
            y, weights = _paired(X, y, "y"), _paired(X, weights, "sample_weight")
            targets = as_targets(y)[0] if classes is None else encode_labels(y, classes)[1]
            groups = as_groups(_paired(X, groups, "groups"))
            position = number * _MOST_ROWS_IN_A_PARTITION
            batch = _core.Batch(as_table(X), targets, as_weights(weights, len(X)), groups, position)
        return _core.answer(request, batch, threads)
    except ValueError as error:
        raise ValueError(f"partition {number}: {error}") from None


def _merge(request: bytes, first: bytes, second: bytes | None = None) -> bytes:
    return first if second is None else _core.merge_answers(request, first, second)


def _ask(parts: list[tuple[Any, ...]], classes: Any, threads: int, request: bytes) -> bytes:
    shared = delayed(request)
    answers = [delayed(_answer)(shared, classes, threads, n, *part) for n, part in enumerate(parts)]
    while len(answers) > 1:
        answers = [delayed(_merge)(shared, *answers[n : n + 2]) for n in range(0, len(answers), 2)]
    return bytes(answers[0].compute())


def fit(
    estimator: Estimator, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
) -> Estimator:
    """Fit ``estimator`` to partitioned rows, on the current Dask scheduler, and return it.

    The units are placed here, on a sample; the workers sum over all the rows for the weights.
    Each task uses one thread, unless ``n_jobs`` says otherwise.
    """
    if not isinstance(estimator, RBFRegressor | RBFClassifier):
        raise TypeError(
            f"the estimator must be an RBFRegressor or an RBFClassifier, not {estimator!r}"
        )
    estimator._require_target(y)
    targets = _aligned(y, X, "y")
    weights = _aligned(sample_weight, X, "sample_weight")
    parts = list(zip(_partitions(X), targets, weights, _aligned(groups, X, "groups"), strict=True))
    classes = None
    if isinstance(estimator, RBFClassifier):
        found = [part for part in compute(*map(delayed(_distinct), targets)) if part is not None]
        if not found:
            raise ValueError("the table has no rows")
        classes = factorize(np.concatenate(found))[0]
        options = estimator._class_options(classes)
    else:
        options = estimator._options("regression")
        options.column_shaped = (y.ndim if hasattr(y, "ndim") else np.ndim(y)) > 1

    ask = partial(_ask, parts, classes, thread_count(estimator.n_jobs or 1))
    estimator._adopt(_core.fit_remotely(ask, options, estimator._threads, bool(estimator.verbose)))
    if classes is None:
        estimator._flat = not options.column_shaped
    else:
        estimator.classes_ = classes
    return estimator


def _predict(rows: Any, estimator: Any, method: str, empty: Any) -> Any:
    return getattr(estimator, method)(rows) if len(rows) else empty


def _predict_frame(rows: Any, estimator: Any, method: str, empty: Any, names: list[Any]) -> Any:
    import pandas as pd

    values = _predict(rows, estimator, method, empty)
    if values.ndim == 1:
        # Without the type, an empty partition would leave a writer guessing what it holds.
        text = all(isinstance(label, str) for label in getattr(estimator, "classes_", [None]))
        return pd.Series(values, rows.index, "string" if text else None, names[0])
    return pd.DataFrame(values, rows.index, names)


def predict(estimator: RBFRegressor | RBFClassifier, X: Any, *, proba: bool = False) -> Any:
    """Return lazy predictions, or with ``proba`` each class's probability.

    An array gives an array. A data frame gives a series or a frame, with the same index.
    """
    X, fitted = _whole_rows(X), estimator._fitted
    if proba and not isinstance(estimator, RBFClassifier):
        raise ValueError("proba needs a classifier")
    names = estimator.classes_.tolist() if proba else estimator._info["targets"]
    if isinstance(estimator, RBFClassifier) and not proba:
        empty = estimator.classes_[:0]
    else:
        empty = np.empty((0, len(names)) if proba or not estimator._flat else 0)
    worker = type(estimator).__new__(type(estimator))
    worker.__dict__.update(
        estimator.__dict__, n_jobs=estimator.n_jobs or 1, _model=fitted, _incremental=False
    )
    settings: dict[str, Any] = {
        "estimator": worker,
        "method": "predict_proba" if proba else "predict",
        "empty": empty,
    }

    if isinstance(X, dask.array.Array):
        shape = {"chunks": (X.chunks[0], empty.shape[1:])} if empty.ndim == 2 else {"drop_axis": 1}
        return X.map_blocks(partial(_predict, **settings), meta=empty, **shape)
    each: Any = partial(_predict_frame, **settings, names=names)
    return X.map_partitions(each, meta=each(X._meta))
