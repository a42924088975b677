"""Class labels of any type, as positions among the classes."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from rbfnet._cells import is_empty
from rbfnet._core import Table, match_levels
from rbfnet._frames import as_frame, columns_of, is_series
from rbfnet._tables import target_name


def _flat(y: Any) -> NDArray[Any]:
    """The labels as an array, in which a gap is None or NaN."""
    if np.ma.is_masked(y):
        y = np.where(y.mask, np.array(None), y.data)
    if (frame := as_frame(y)) is not None:
        y = np.column_stack([_flat(column) for column in columns_of(frame)])
    elif is_series(y):
        gaps = nw.from_native(y, series_only=True).is_null().to_numpy()
        y = np.where(gaps, np.array(None), "") if gaps.any() else y.to_numpy()
    return np.asarray(column_or_1d(np.asarray(y), warn=True))


def factorize(y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the sorted classes, and each row's position among them."""
    labels = _flat(y)
    if labels.dtype.kind in "fmMO":
        objects = labels.dtype.kind == "O"
        bad = np.array([is_empty(label) for label in labels]) if objects else ~np.isfinite(labels)
        if bad.any():
            raise ValueError(
                f"row {bad.argmax()}: the target y is missing (NaN) or infinite; drop the row"
            )
    try:
        classes, codes = np.unique(labels, return_inverse=True)
    except TypeError:  # Labels of several types have no order of their own.
        classes = np.array(sorted(set(labels), key=repr), dtype=object)
        positions = {label: code for code, label in enumerate(classes)}
        codes = np.array([positions[label] for label in labels])
    return classes, codes


def require_discrete(classes: NDArray[Any], rows: int) -> None:
    """Refuse labels that look like a measured quantity."""
    if classes.dtype.kind == "f" and np.any(classes % 1) and 2 * len(classes) > rows:
        raise ValueError("Unknown label type: continuous. Use RBFRegressor to predict a quantity.")


def positions_among(classes: Any, labels: Any) -> NDArray[np.int64]:
    """Each label's position among the classes, however either is stored; -1 if it has none."""
    found = match_levels([str(label) for label in labels], [str(label) for label in classes])
    return np.array([position if position >= 0 else -1 for position in found], np.int64)


def encode_labels(y: Any, known: Any = None) -> tuple[NDArray[Any], Table]:
    """Return the classes, which are the ``known`` ones if given, and ``y`` as a table."""
    classes, codes = factorize(y)
    if known is not None:
        positions = positions_among(known, classes)
        if unknown := classes[positions < 0].tolist():
            raise ValueError(
                f"y holds {unknown[0]!r}, which is not among the classes {known.tolist()}; "
                "pass every class to the first partial_fit, as classes=[...]"
            )
        classes, codes = known, positions[codes]
    table = Table(len(codes), True)
    table.add(
        codes.astype(np.float64), [target_name(y)], "category", [str(label) for label in classes]
    )
    return classes, table
