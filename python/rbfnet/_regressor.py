"""The regressor."""

from typing import Any, Self

from sklearn.base import MultiOutputMixin, RegressorMixin

from rbfnet._base import PARAMETERS
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats, as_table, as_targets


class RBFRegressor(MultiOutputMixin, RegressorMixin, RBFPredictor):
    __doc__ = f"""A radial basis function network for one or many numeric targets.
    {PARAMETERS}"""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to an array, or to a data frame that may hold text, dates and empty cells."""
        self._require_target(y)
        inputs, _ = as_table(X)
        targets, flat = as_targets(y)
        self._fit(inputs, targets, self._options("regression"), sample_weight)
        self._flat = flat
        return self

    def predict(self, X: Any) -> Floats:
        """Return the targets, shaped as ``y`` was."""
        values = self._predict(X)
        return values[:, 0] if self._flat else values
