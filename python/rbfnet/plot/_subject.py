"""A model and rows to draw, the same whether they come from Python or from the command."""

import json
from typing import Any, Self

import numpy as np

from rbfnet import _core
from rbfnet._frames import paired
from rbfnet._predictor import RBFPredictor
from rbfnet._tables import Floats


def literal(text: str) -> str:
    """The user's text, short enough for a label and never read as mathematics or as hidden."""
    text = "".join(c if c.isprintable() else " " for c in text)
    text = text if len(text) <= 32 else text[:31] + "…"
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


class Subject:
    """``raw`` has a number for each cell; ``targets`` are values, or one-hot classes."""

    def __init__(self, model: _core.Model, raw: Floats, targets: Floats) -> None:
        self.model, self.raw, self.targets = model, raw, targets
        self.info: dict[str, Any] = json.loads(model.describe())
        self.columns: list[dict[str, Any]] = self.info["columns"]
        self.classifies = bool(self.info["classes"])
        self.outputs = [literal(name) for name in self.info["classes"] or self.info["targets"]]

    @classmethod
    def of(cls, estimator: RBFPredictor, X: Any = None, y: Any = None) -> Self:
        model, none = estimator._fitted, np.empty((0, 0))
        raw = none if X is None else model.raw_rows(estimator._table(X), 0)
        targets = none if y is None else model.targets(estimator._targets(paired(X, y)), 0)
        if y is not None and len(targets) != len(raw):
            raise ValueError(f"X has {len(raw)} rows but y has {len(targets)}")
        return cls(model, raw, targets)

    def require(self, *, classifier: bool) -> None:
        if self.classifies != classifier:
            raise ValueError(f"this picture is for a {'classifier' if classifier else 'regressor'}")

    def position(self, column: str | int) -> int:
        names = [c["name"] for c in self.columns]
        if isinstance(column, str) and column not in names:
            raise ValueError(f"the model has no column {column!r}; its columns are {names}")
        return names.index(column) if isinstance(column, str) else column

    def _table(self, raw: Floats) -> _core.Table:
        table = _core.Table(len(raw), False)
        table.add(raw, [column["name"] for column in self.columns])
        table.raw = True
        return table

    def predict(self, raw: Floats) -> Floats:
        return self.model.predict(self._table(raw), 0)

    def activations(self, raw: Floats) -> Floats:
        return self.model.activations(self._table(raw), 0)

    def geometry(self, column: int) -> tuple[Floats, Floats]:
        """The centre and width of each unit but the spikes, along one numeric column."""
        parts, k = self.model.parameters(), self.columns[column]["first_input"]
        return parts["centers"][: self._smooth_units, k], parts["widths"][: self._smooth_units, k]

    def memberships(self, column: int, values: Floats) -> Floats:
        """Those units' memberships at some values of the column: values by units."""
        raw = np.zeros((len(values), len(self.columns)))
        raw[:, column] = values
        return self.model.memberships(self._table(raw), column, 0).T

    def units_using(self, column: int) -> list[int]:
        """Those that vary along a numeric column, the most widely used first."""
        if self.columns[column].get("periodic"):
            return []
        low, high = self.columns[column]["range"]
        curves = self.memberships(column, np.linspace(low, high, 200))
        narrow = np.ptp(curves, axis=0) > 0.05
        shares = self.model.parameters()["unit_shares"][0, : self._smooth_units]
        return [j for j in np.argsort(-shares).tolist() if narrow[j]]

    @property
    def _smooth_units(self) -> int:
        return int(self.info["n_units"] - self.info["n_spikes"])

    @property
    def gated(self) -> bool:
        return bool(len(self.model.scaled_parts()["gates"]))

    @property
    def planar(self) -> bool:
        return len(self.columns) == 2 and all(
            "range" in c and not c.get("periodic") for c in self.columns
        )
