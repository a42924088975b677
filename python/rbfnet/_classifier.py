"""The classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score

from rbfnet._core import Options, Table
from rbfnet._frames import paired
from rbfnet._labels import encode_labels, factorize, positions_among, require_discrete
from rbfnet._parameters import PARAMETERS
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats

_LABEL_KINDS = {"b": "boolean", "i": "integer", "u": "integer", "f": "float"}


class RBFClassifier(ClassifierMixin, RBFPredictor):
    __doc__ = f"""A radial basis function network that estimates each class's probability.
    {PARAMETERS}"""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to an array, or to a data frame that may hold text, dates and empty cells.

        Rows with one value in ``groups``, such as a patient's, are held out together.
        """
        self._require_target(y)
        classes, targets = encode_labels(paired(X, y))
        require_discrete(classes, targets.rows)
        self._fit(X, targets, self._class_options(classes), sample_weight, groups)
        self.classes_ = classes
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows. The first call, or ``fit``, fixes the encoding and the units.

        It fixes the classes too, so give it ``classes`` unless its rows hold them all.
        """
        self._require_target(y)
        known = None if classes is None else factorize(list(classes))[0]
        if self.__sklearn_is_fitted__():
            if known is not None and set(known) != set(self.classes_):
                raise ValueError(
                    f"classes must stay {self.classes_.tolist()}; got {known.tolist()}"
                )
            known = self.classes_
        found, targets = encode_labels(paired(X, y), known)
        if known is None:
            require_discrete(found, targets.rows)
        self._fit(X, targets, self._class_options(found), sample_weight, partial=True)
        self.classes_ = found
        return self

    def _class_options(self, classes: NDArray[Any]) -> Options:
        options = self._options("classification")
        options.set_label_kind(_LABEL_KINDS.get(np.array(classes.tolist()).dtype.kind, "text"))
        return options

    def predict_proba(self, X: Any, *, float32: bool | None = None) -> Floats:
        """Return the probabilities, with a column for each of ``classes_``.

        ``float32`` works about twice as fast, wherever that moves no output by 1e-5. It is on if
        every number in ``X`` is a float32.
        """
        return self._predict(X, float32)

    def predict(self, X: Any, *, float32: bool | None = None) -> NDArray[Any]:
        """Return the likeliest class."""
        likeliest = self._predict(X, float32).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of right classes. Rows and labels are paired as in ``fit``."""
        likeliest = self._predict(X).argmax(axis=1)
        labels, codes = factorize(paired(X, y))
        truth = positions_among(self.classes_, labels)[codes]
        weights = paired(X, sample_weight, "sample_weight")
        return float(accuracy_score(truth, likeliest, sample_weight=weights))

    def decision_function(self, X: Any, *, float32: bool | None = None) -> Floats:
        """Return the raw outputs; for two classes, output 1 minus output 0."""
        return self._squeeze(self._fitted.decide(self._table(X), self._threads, float32))

    def _targets(self, y: Any) -> Table:
        return encode_labels(y)[1]

    def _squeeze(self, values: Floats) -> Floats:
        return values[..., 1] - values[..., 0] if len(self.classes_) == 2 else values
