"""The regressor."""

from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.metrics import r2_score

from rbfnet._core import Table
from rbfnet._frames import paired
from rbfnet._parameters import PARAMETERS
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats, as_targets


class RBFRegressor(MultiOutputMixin, RegressorMixin, RBFPredictor):
    __doc__ = f"""A radial basis function network for one or many numeric targets.
    {PARAMETERS}"""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit to an array, or to a data frame that may hold text, dates and empty cells.

        Rows with one value in ``groups``, such as a patient's, are held out together.
        """
        self._flat = self._learn(X, y, sample_weight, groups, partial=False)
        return self

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from more rows. The first call, or ``fit``, fixes the encoding and the units."""
        self.__dict__.setdefault("_flat", self._learn(X, y, sample_weight, None, partial=True))
        return self

    def _learn(self, X: Any, y: Any, sample_weight: Any, groups: Any, *, partial: bool) -> bool:
        """Return whether ``y`` was flat."""
        self._require_target(y)
        targets, flat = as_targets(paired(X, y))
        options = self._options("regression")
        options.column_shaped = not flat
        self._fit(X, targets, options, sample_weight, groups, partial=partial)
        return flat

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², averaged over the targets. Rows and targets are paired as in ``fit``."""
        predicted = self._predict(X)
        truth = self._fitted.targets(self._targets(paired(X, y)), self._threads)
        weights = paired(X, sample_weight, "sample_weight")
        return float(r2_score(truth, predicted, sample_weight=weights))

    def predict(self, X: Any) -> Floats:
        """Return the targets, shaped as ``y`` was."""
        return self._squeeze(self._predict(X))

    def predict_interval(self, X: Any, level: float = 0.9) -> Floats:
        """Return lower and upper bounds that hold the target with probability ``level``.

        The shape is (rows, 2), or (rows, outputs, 2).
        """
        flat = self._fitted.interval(self._table(X), level, self._threads)
        return np.moveaxis(
            self._squeeze(flat.reshape(len(flat), self._n_outputs, 2).swapaxes(1, 2)), 1, -1
        )

    def _targets(self, y: Any) -> Table:
        return as_targets(y)[0]

    def _squeeze(self, values: Floats) -> Floats:
        return values[..., 0] if self._flat else values
