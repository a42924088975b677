"""The classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d

from rbfnet._base import PARAMETERS
from rbfnet._core import Options, Table
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats, is_empty, target_name

_LABEL_KINDS = {"b": "boolean", "i": "integer", "u": "integer", "f": "float"}


def _factorize(y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the sorted classes, and each row's position among them."""
    if np.ma.is_masked(y):
        y = np.where(y.mask, np.array(None), y.data)

    labels = column_or_1d(y.to_numpy() if hasattr(y, "to_numpy") else np.asarray(y), warn=True)
    if labels.dtype.kind in "fO":
        numeric = labels.dtype.kind == "f"
        bad = ~np.isfinite(labels) if numeric else np.array([is_empty(label) for label in labels])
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


def encode_labels(y: Any, known: Any = None) -> tuple[NDArray[Any], Table]:
    """Return the classes, which are the ``known`` ones if given, and ``y`` as a table."""
    classes, codes = _factorize(y)
    if known is not None:
        positions = {label: code for code, label in enumerate(known)}
        if unknown := [label for label in classes.tolist() if label not in positions]:
            raise ValueError(
                f"y holds {unknown[0]!r}, which is not among the classes {known.tolist()}; "
                "pass every class to the first partial_fit, as classes=[...]"
            )
        classes, codes = known, np.array([positions[label] for label in classes])[codes]
    elif classes.dtype.kind == "f" and np.any(classes % 1) and 2 * len(classes) > len(codes):
        raise ValueError("Unknown label type: continuous. Use RBFRegressor to predict a quantity.")
    table = Table(len(codes), True)
    table.add(
        codes.astype(np.float64), [target_name(y)], "category", [str(label) for label in classes]
    )
    return classes, table


class RBFClassifier(ClassifierMixin, RBFPredictor):
    __doc__ = f"""A radial basis function network that estimates each class's probability.
    {PARAMETERS}"""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to an array, or to a data frame that may hold text, dates and empty cells."""
        self._require_target(y)
        classes, targets = encode_labels(y)
        self._fit(X, targets, self._class_options(classes), sample_weight)
        self.classes_ = classes
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows. The first call, or ``fit``, fixes the encoding and the units.

        It fixes the classes too, so give it ``classes`` unless its rows hold them all.
        """
        self._require_target(y)
        known = None if classes is None else _factorize(list(classes))[0]
        if self.__sklearn_is_fitted__():
            if known is not None and set(known) != set(self.classes_):
                raise ValueError(
                    f"classes must stay {self.classes_.tolist()}; got {known.tolist()}"
                )
            known = self.classes_
        known, targets = encode_labels(y, known)
        self._fit(X, targets, self._class_options(known), sample_weight, partial=True)
        self.classes_ = known
        return self

    def _class_options(self, classes: NDArray[Any]) -> Options:
        options = self._options("classification")
        options.set_label_kind(_LABEL_KINDS.get(np.array(classes.tolist()).dtype.kind, "text"))
        return options

    def predict_proba(self, X: Any) -> Floats:
        """Return the probabilities, with a column for each of ``classes_``."""
        return self._predict(X)

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the likeliest class."""
        likeliest = self._predict(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def decision_function(self, X: Any) -> Floats:
        """Return the raw outputs; for two classes, output 1 minus output 0."""
        return self._squeeze(self._fitted.decide(self._table(X), self._threads))

    def _targets(self, y: Any) -> Table:
        return encode_labels(y)[1]

    def _squeeze(self, values: Floats) -> Floats:
        return values[..., 1] - values[..., 0] if len(self.classes_) == 2 else values
