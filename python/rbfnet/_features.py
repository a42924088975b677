"""The hidden layer as a transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from rbfnet._base import RBFBase
from rbfnet._core import Table
from rbfnet._frames import paired
from rbfnet._parameters import PARAMETERS
from rbfnet._tables import Floats, as_table, as_targets


class RBFFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, RBFBase):
    __doc__ = f"""Turns rows into the activations of radial units, for any model that follows.

    Given ``y``, the units are those that a regressor, or for text a classifier, would use.
    Without it, "grow" means k-means centres, and "auto" widths are "nearest".
    {PARAMETERS}"""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Self:
        """Place and size the units."""
        targets = Table(as_table(X).rows, True) if y is None else as_targets(paired(X, y))[0]
        numeric = y is None or np.asarray(y).dtype.kind == "f"
        options = self._options("regression" if numeric else "auto")
        if self.warp == "auto":  # Thousands of spikes would make poor features.
            options.set("warp", "false")
        self._fit(X, targets, options, sample_weight, groups)
        return self

    def transform(self, X: Any) -> Floats:
        """Return the activations, with shape (rows, units)."""
        return self.activations(X)

    @property
    def _n_features_out(self) -> int:
        return self.n_units_
