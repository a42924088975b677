"""What the estimators share: parameters, fitted attributes and the calls into C++."""

import copy
import json
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from rbfnet import _core
from rbfnet._frames import index_of, labels_of, paired, select
from rbfnet._parameters import DEFAULT, as_options
from rbfnet._tables import Floats, as_gradients, as_groups, as_table, as_weights
from rbfnet._threads import thread_count


@cache
def _parameters_of(kind: Any) -> list[str]:
    """Reading a signature for each call would slow a small fit by a sixth."""
    return list(kind._get_param_names())


class RBFBase(BaseEstimator):
    """Holds the parameters, and a fitted C++ model."""

    _labels: list[Any] | None = None
    """Those of the training frame's columns, if they were not text that C++ could match."""

    def __init__(
        self,
        n_units: int | str = DEFAULT["n_units"],
        *,
        centers: str | ArrayLike = DEFAULT["centers"],
        widths: str | float | ArrayLike = DEFAULT["widths"],
        n_neighbors: int = DEFAULT["n_neighbors"],
        overlap: float = DEFAULT["overlap"],
        basis: str = DEFAULT["basis"],
        normalize: bool | str = DEFAULT["normalize"],
        consequent: str = DEFAULT["consequent"],
        refine: bool | str = DEFAULT["refine"],
        alpha: float | str = DEFAULT["alpha"],
        solver: str = DEFAULT["solver"],
        fit_intercept: bool = DEFAULT["fit_intercept"],
        scale: bool = DEFAULT["scale"],
        target_error: float | None = DEFAULT["target_error"],
        max_time: float | None = DEFAULT["max_time"],
        class_weight: Mapping[Any, float] | str | None = DEFAULT["class_weight"],
        forgetting: float = DEFAULT["forgetting"],
        validation: str = DEFAULT["validation"],
        recipes: str | Sequence[str] = DEFAULT["recipes"],
        warp: bool | str = DEFAULT["warp"],
        loss: str = DEFAULT["loss"],
        quantile: float = DEFAULT["quantile"],
        noise: float | str = DEFAULT["noise"],
        periodic: Mapping[str | int, float] | None = DEFAULT["periodic"],
        max_conditions: int | None = DEFAULT["max_conditions"],
        monotonic_cst: Mapping[str | int, int] | ArrayLike | None = DEFAULT["monotonic_cst"],
        keep_background: bool = DEFAULT["keep_background"],
        random_state: int | np.random.RandomState | None = DEFAULT["random_state"],
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_units = n_units
        self.centers = centers
        self.widths = widths
        self.n_neighbors = n_neighbors
        self.overlap = overlap
        self.basis = basis
        self.normalize = normalize
        self.consequent = consequent
        self.refine = refine
        self.alpha = alpha
        self.solver = solver
        self.fit_intercept = fit_intercept
        self.scale = scale
        self.target_error = target_error
        self.max_time = max_time
        self.class_weight = class_weight
        self.forgetting = forgetting
        self.validation = validation
        self.recipes = recipes
        self.warp = warp
        self.loss = loss
        self.quantile = quantile
        self.noise = noise
        self.periodic = periodic
        self.max_conditions = max_conditions
        self.monotonic_cst = monotonic_cst
        self.keep_background = keep_background
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in self.__dict__

    def __getstate__(self) -> dict[str, Any]:
        # The sums are large and hold some training rows, so only partial_fit's own are pickled.
        state = dict(super().__getstate__())
        if not state.get("_incremental"):
            state.pop("_progress", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle from an earlier release lacks the parameters that came later.
        later = {name: DEFAULT.get(name) for name in self._get_param_names()}
        super().__setstate__(later | ({"n_spikes_": 0} if "_model" in state else {}) | state)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = type(self).__new__(type(self))
        twin.__dict__.update(copy.deepcopy(self.__dict__, memo))
        return twin

    @property
    def _fitted(self) -> _core.Model:
        if "_model" not in self.__dict__:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self._model

    @property
    def _threads(self) -> int:
        return thread_count(self.n_jobs)

    def _options(self, task: str) -> _core.Options:
        kind: Any = type(self)
        return as_options({name: getattr(self, name) for name in _parameters_of(kind)}, task)

    @property
    def _resumed(self) -> _core.Fit:
        """The fitted model, with its sums if it still has them."""
        return self.__dict__.get("_progress") or _core.Fit(self._fitted)

    def _fit(
        self,
        X: Any,
        targets: _core.Table,
        options: _core.Options,
        sample_weight: Any,
        groups: Any = None,
        *,
        gradients: Any = None,
        partial: bool = False,
    ) -> None:
        resumes = partial and self.__sklearn_is_fitted__()
        inputs = self._table(X) if resumes else as_table(X)
        batch = self._batch(X, inputs, targets, sample_weight, groups, gradients)
        settings = (options, self._threads, bool(self.verbose))
        if partial:
            fit = _core.partial_fit(self._resumed if resumes else None, batch, *settings)
        else:
            fit = _core.fit(batch, *settings)
        self._adopt(fit, incremental=partial)
        if not resumes:
            self._labels = None if inputs.named or index_of(X) is None else labels_of(X)

    @staticmethod
    def _batch(
        X: Any,
        inputs: _core.Table,
        targets: _core.Table,
        sample_weight: Any,
        groups: Any,
        gradients: Any = None,
    ) -> _core.Batch:
        weights = as_weights(paired(X, sample_weight, "sample_weight"), inputs.rows)
        slopes = as_gradients(paired(X, gradients, "gradients"))
        return _core.Batch(
            inputs, targets, weights, as_groups(paired(X, groups, "groups")), gradients=slopes
        )

    def _require_target(self, y: Any) -> None:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )

    def _adopt(self, fit: _core.Fit, *, incremental: bool = False) -> None:
        """Become the fitted estimator of ``fit``."""
        model = fit.model
        self._progress, self._incremental = fit, incremental
        info = json.loads(model.describe())
        self._model = model
        self._info: dict[str, Any] = info
        self.__dict__.pop("simplification_", None)
        self._all_numbers = all(column["kind"] == "number" for column in info["columns"])
        self.n_features_in_: int = len(info["columns"])
        self.__dict__.pop("feature_names_in_", None)
        if model.named:
            self.feature_names_in_ = np.array([c["name"] for c in info["columns"]], dtype=object)
        self.encoded_names_: list[str] = model.input_names
        self.n_units_: int = info["n_units"]
        self.n_spikes_: int = info["n_spikes"]
        self.normalize_: bool = info["normalize"]
        self.alpha_: float = info["alpha"]
        self.method_: str = info["method"]
        self.history_: list[dict[str, Any]] = info["history"]
        error = info["validation_error"]
        self.validation_error_: float = np.nan if error is None else error

    def _table(self, X: Any) -> _core.Table:
        model = self._fitted
        if self._labels and not model.named:
            X = select(X, self._labels)
        table = as_table(X)
        if table.width != self.n_features_in_ and not (model.named and table.named):
            raise ValueError(
                f"X has {table.width} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return table

    def _predict(self, X: Any, float32: bool | None = None) -> Floats:
        model = self._fitted
        one_row = type(X) is np.ndarray and X.shape == (1, self.n_features_in_)
        if one_row and self._all_numbers and X.dtype == np.float64 and not float32:
            return model.predict_row(X)
        return model.predict(self._table(X), self._threads, float32)

    @property
    def centers_(self) -> Floats:
        """The centres in your own units: units by encoded inputs."""
        return self._fitted.parameters()["centers"]

    @property
    def widths_(self) -> Floats:
        """The widths, likewise. An infinite one ignores its input."""
        return self._fitted.parameters()["widths"]

    @property
    def warps_(self) -> dict[str, tuple[Floats, Floats]]:
        """For each warped column, its knots and their values, as ``np.interp`` takes them."""
        warps = ((c["name"], c["warp"]) for c in self._info["columns"] if "warp" in c)
        return {name: (np.array(w["knots"]), np.array(w["values"])) for name, w in warps}

    def activations(self, X: Any) -> Floats:
        """Return each unit's activation, with shape (rows, units)."""
        return self._fitted.activations(self._table(X), self._threads)

    def save(self, path: str | os.PathLike[str], *, resumable: bool = False) -> None:
        """Write the model file, which ``rbfnet.load``, the command and C++ all read.

        A ``resumable`` one can go on with ``partial_fit``. It also holds the sums, and a few
        thousand of the training rows.
        """
        (self._resumed if resumable else self._fitted).save(path)
