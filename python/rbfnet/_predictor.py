"""What the regressor and the classifier share beyond the hidden layer."""

import copy
import json
import os
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rbfnet import _core
from rbfnet._base import RBFBase
from rbfnet._extras import onnx_bytes
from rbfnet._frames import paired
from rbfnet._notebook import model_html
from rbfnet._rules import Rules
from rbfnet._tables import Floats


class RBFPredictor(RBFBase):
    """Reading, trusting and shipping a fitted model.

    With ``h = activations(X)`` and ``x`` the encoded inputs after ``warps_``, output ``o`` is
    ``intercept_[o] + linear_[o] @ x + h @ (weights_[:, o] + slopes_[:, o] @ x)``.
    """

    def _targets(self, y: Any) -> _core.Table:
        """Return ``y`` as the table that the fitted model expects."""
        raise NotImplementedError

    def _squeeze(self, values: Floats) -> Floats:
        """Shape a last axis of outputs as ``predict`` or ``decision_function`` does."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        """In a notebook, a fitted model shows what it learned."""
        if not self.__sklearn_is_fitted__():
            return dict(super()._repr_mimebundle_(**kwargs))
        return {"text/plain": repr(self), "text/html": self._summary_html()}

    @property
    def _repr_html_(self) -> Any:
        return self._summary_html if self.__sklearn_is_fitted__() else super()._repr_html_

    def _summary_html(self) -> str:
        return model_html(repr(self), json.loads(self._fitted.describe()))

    @property
    def _n_outputs(self) -> int:
        return len(self._info["classes"] or self._info["targets"])

    @property
    def weights_(self) -> Floats:
        """Each unit's constant: units by outputs."""
        return self._fitted.parameters()["weights"]

    @property
    def slopes_(self) -> Floats:
        """Each unit's slopes: units by outputs by inputs. Zero for constant consequents."""
        slopes = self._fitted.parameters()["slopes"]
        return slopes.reshape(self.n_units_, -1, len(self.encoded_names_))

    @property
    def linear_(self) -> Floats:
        """The linear term: outputs by inputs. Zero unless growth chose one."""
        return self._fitted.parameters()["linear"]

    @property
    def intercept_(self) -> Floats:
        """The constant term of each output."""
        return self._fitted.parameters()["intercept"].reshape(-1)

    @property
    def feature_importances_(self) -> Floats:
        """How much shuffling each column moves the predictions, as shares of one."""
        return np.array([c["importance"] for c in json.loads(self._fitted.describe())["columns"]])

    @property
    def candidates_(self) -> list[dict[str, Any]]:
        """Each recipe that growth tried: name, validation_error, n_units, seconds and share."""
        return list(json.loads(self._fitted.describe())["candidates"])

    def covered(self, X: Any) -> NDArray[np.bool_]:
        """Return False for each row that is far from the training data."""
        return self._fitted.covered(self._table(X), self._threads)[:, 0] > 0

    def gradient(self, X: Any) -> Floats:
        """Return the derivatives by each of ``encoded_names_``, in your own units.

        The shape is (rows, inputs), or (rows, outputs, inputs) if there are several outputs.
        For a classifier they are those of ``decision_function``. A periodic column or a date has
        one derivative, and none for its waves.
        """
        flat = self._fitted.gradient(self._table(X), self._threads)
        by_input = flat.reshape(
            len(flat), self._n_outputs, flat.shape[1] // self._n_outputs
        ).swapaxes(1, 2)
        return np.moveaxis(self._squeeze(by_input), 1, -1)

    def rules(self) -> Rules:
        """Return the model as Sugeno rules, the most widely used or most important first."""
        return Rules(self._fitted)

    def explain(self, X: Any, by: str = "rule", background: Any = None) -> Floats:
        """Return shares that add up, along axis 1, to ``predict`` or ``decision_function``.

        With ``by="rule"`` there is one for each of ``rules()``. With ``by="input"`` there is a
        Shapley value for each column of the training table, and last the baseline: the mean over
        the rows of ``background``, which are by default those of training. Several outputs add an
        axis.
        """
        if by not in ("rule", "input"):
            raise ValueError(f"by must be 'rule' or 'input'; got {by!r}")
        if by == "input":
            others = None if background is None else self._table(background)
            flat = self._fitted.explain_by_input(self._table(X), others, self._threads)
        elif background is None:
            flat = self._fitted.explain_by_rule(self._table(X), self._threads)
        else:
            raise ValueError("a background needs by='input'")
        return self._squeeze(
            flat.reshape(len(flat), flat.shape[1] // self._n_outputs, self._n_outputs)
        )

    def simplify(
        self,
        X: Any,
        y: Any,
        tolerance: float = _core.USUAL_TOLERANCE,
        *,
        sample_weight: Any = None,
        groups: Any = None,
    ) -> Self:
        """Return a new estimator with fewer rules, refitted on these rows.

        Their RMSE over the target's standard deviation, or their share of wrong classes, rises by
        at most ``tolerance``. The result's ``simplification_`` gives the change. Classes are
        weighed as in ``fit``; pass the rows' weights and groups again.
        """
        batch = self._batch(X, self._table(X), self._targets(paired(X, y)), sample_weight, groups)
        model, errors = _core.simplify(self._fitted, batch, tolerance, self._threads)
        smaller = copy.deepcopy(self)
        smaller._adopt(_core.Fit(model))
        smaller.simplification_ = {
            "n_units": (self.n_units_, smaller.n_units_),
            "error": tuple(errors),
        }
        return smaller

    def report(self, path: str | os.PathLike[str], X: Any, y: Any) -> None:
        """Write one self-contained HTML page: error, warnings, rules, responses and a row to try.

        Its pictures and warnings come from these rows, which are best ones unseen by ``fit``.
        """
        self._fitted.report(path, self._table(X), self._targets(paired(X, y)), self._threads)

    def export(self, path: str | os.PathLike[str], *, float32: bool = False) -> None:
        """Write the model as ``.h``, ``.onnx``, ``.fis`` or ``.fll``, by the suffix."""
        self._fitted.export(path, float32, onnx_bytes)
