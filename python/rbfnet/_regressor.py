"""The regressor."""

from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin

from rbfnet._base import PARAMETERS
from rbfnet._core import Table
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats, as_targets


class RBFRegressor(MultiOutputMixin, RegressorMixin, RBFPredictor):
    __doc__ = f"""A radial basis function network for one or many numeric targets.
    {PARAMETERS}"""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to an array, or to a data frame that may hold text, dates and empty cells."""
        self._require_target(y)
        targets, flat = as_targets(y)
        self._fit(X, targets, self._options("regression"), sample_weight)
        self._flat = flat
        return self

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from more rows. The first call, or ``fit``, fixes the encoding and the units."""
        self._require_target(y)
        targets, flat = as_targets(y)
        self._fit(X, targets, self._options("regression"), sample_weight, partial=True)
        self.__dict__.setdefault("_flat", flat)
        return self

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
