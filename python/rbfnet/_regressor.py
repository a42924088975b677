"""The regressor."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import NDArray
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.metrics import r2_score

from rbfnet._core import Table
from rbfnet._frames import paired
from rbfnet._parameters import PARAMETERS
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats, as_targets


def _by_name(bounds: Any, columns: list[dict[str, Any]]) -> dict[str, tuple[float, float]]:
    if bounds is None:
        return {}
    if not isinstance(bounds, Mapping):
        pairs = np.atleast_2d(np.asarray(bounds, dtype=np.float64))
        if pairs.shape != (len(columns), 2):
            raise ValueError(
                f"bounds must have a low and a high for each of the {len(columns)} inputs, "
                f"or be a dict by name; got shape {pairs.shape}"
            )
        bounds = {
            c["name"]: p for c, p in zip(columns, pairs, strict=True) if c["kind"] == "number"
        }
    limits = {}
    for name, given in bounds.items():
        if np.shape(given) not in ((), (2,)):
            raise ValueError(f"the bounds of {name!r} must be a low and a high; got {given!r}")
        low, high = np.broadcast_to(given, 2)
        limits[str(name)] = (float(low), float(high))
    return limits


class RBFRegressor(MultiOutputMixin, RegressorMixin, RBFPredictor):
    __doc__ = f"""A radial basis function network for one or many numeric targets.
    {PARAMETERS}"""

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, gradients: Any = None
    ) -> Self:
        """Fit to an array, or to a data frame that may hold text, dates and empty cells.

        Rows with one value in ``groups``, such as a patient's, are held out together.
        ``gradients`` are observed derivatives, shaped as ``gradient`` returns them, with NaN for
        those that are unknown. A frame of them may have the names of some of the inputs.
        """
        self._flat = self._learn(X, y, sample_weight, groups, gradients=gradients, partial=False)
        return self

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None, gradients: Any = None) -> Self:
        """Learn from more rows. The first call, or ``fit``, fixes the encoding and the units.

        A Gaussian process instead gains a unit on each new row.
        """
        flat = self._learn(X, y, sample_weight, None, gradients=gradients, partial=True)
        self.__dict__.setdefault("_flat", flat)
        return self

    def _learn(self, X: Any, y: Any, sample_weight: Any, groups: Any, **how: Any) -> bool:
        """Return whether ``y`` was flat."""
        self._require_target(y)
        targets, flat = as_targets(paired(X, y))
        options = self._options("regression")
        options.column_shaped = not flat
        self._fit(X, targets, options, sample_weight, groups, **how)
        return flat

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², averaged over the targets. Rows and targets are paired as in ``fit``."""
        predicted = self._predict(X)
        truth = self._fitted.targets(self._targets(paired(X, y)), self._threads)
        weights = paired(X, sample_weight, "sample_weight")
        return float(r2_score(truth, predicted, sample_weight=weights))

    @overload
    def predict(
        self, X: Any, return_std: Literal[False] = False, *, float32: bool | None = None
    ) -> Floats: ...
    @overload
    def predict(
        self, X: Any, return_std: Literal[True], *, float32: bool | None = None
    ) -> tuple[Floats, Floats]: ...
    def predict(
        self, X: Any, return_std: bool = False, *, float32: bool | None = None
    ) -> Floats | tuple[Floats, Floats]:
        """Return the targets, shaped as ``y`` was.

        With ``return_std``, also return the standard deviation of the function behind them. It
        leaves out the noise; ``predict_interval`` includes that.

        ``float32`` works about twice as fast, wherever that stays within 1e-5 of the targets'
        deviation. It is on if every number in ``X`` is a float32. The result is always float64.
        """
        means = self._squeeze(self._predict(X, float32))
        if not return_std:
            return means
        return means, self._squeeze(self._fitted.std(self._table(X), self._threads))

    def suggest(
        self,
        bounds: Any = None,
        n: int = 1,
        goal: str = "minimize",
        *,
        target: str | int | None = None,
        random_state: int | None = None,
    ) -> NDArray[Any]:
        """Return the next ``n`` runs of a simulator, as rows by inputs.

        ``bounds`` is inputs by 2, or a dict of pairs by name. Equal bounds fix an input, and one
        that is left out keeps to its range in training. ``goal`` is "minimize", "maximize" or
        "explore". ``target`` names one of several, and the seed is by default that of the fit.
        """
        model, columns = self._fitted, self._info["columns"]
        if isinstance(target, Integral):
            target = self._info["targets"][int(target)]
        limits = _by_name(bounds, columns)
        runs = model.suggest(limits, n, goal, str(target or ""), random_state, self._threads)
        categories = [k for k, column in enumerate(columns) if column["kind"] == "category"]
        rows = runs.astype(object) if categories else runs
        for k in categories:
            rows[:, k] = [columns[k]["levels"][int(level)] for level in runs[:, k]]
        return rows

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
