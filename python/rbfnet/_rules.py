"""A model's fuzzy rules, as text and as data."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from rbfnet._tables import Floats


@dataclass(frozen=True, eq=False)
class Rule:
    """IF each encoded input is about its centre THEN the outputs are ``constants + slopes @ x``."""

    text: str
    coverage: float
    """The mean firing strength on the training rows."""
    centers: Floats
    widths: Floats
    """Infinite for an input that the rule ignores."""
    constants: Floats
    slopes: Floats

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


def _rule(entry: dict[str, Any], inputs: list[str]) -> Rule:
    centers, widths = np.zeros(len(inputs)), np.full(len(inputs), np.inf)
    for condition in entry["conditions"]:
        centers[condition["position"]] = condition["center"]
        widths[condition["position"]] = condition["width"]
    constants = np.array(entry["constants"])
    slopes = np.array(entry["slopes"] or np.zeros((len(constants), len(inputs))))
    return Rule(entry["text"], entry["coverage"], centers, widths, constants, slopes)


class Rules(Sequence[Rule]):
    """A sequence of rules that prints as text."""

    def __init__(self, as_json: str, as_text: str) -> None:
        system = json.loads(as_json)
        self._json, self._text = as_json, as_text
        self.inputs: list[str] = system["inputs"]
        self.outputs: list[str] = system["outputs"]
        self.normalize: bool = system["normalize"]
        self._rules = [_rule(entry, self.inputs) for entry in system["rules"]]

    def __len__(self) -> int:
        return len(self._rules)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | Sequence[Rule]:
        return self._rules[index]

    def __str__(self) -> str:
        return self._text.rstrip()

    __repr__ = __str__

    def to_json(self) -> str:
        """Return what ``rbfnet rules --json`` prints."""
        return self._json

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each rule, at full precision."""
        import pandas as pd

        columns: dict[str, Any] = {
            "text": [r.text for r in self],
            "coverage": [r.coverage for r in self],
        }
        for k, name in enumerate(self.inputs):
            columns[f"center: {name}"] = [rule.centers[k] for rule in self]
            columns[f"width: {name}"] = [rule.widths[k] for rule in self]
        sloped = any(rule.slopes.any() for rule in self)
        for o, output in enumerate(self.outputs):
            columns[f"then: {output}"] = [rule.constants[o] for rule in self]
            for k, name in enumerate(self.inputs if sloped else []):
                columns[f"slope: {output} by {name}"] = [rule.slopes[o, k] for rule in self]
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(self) + 1, name="rule"))

    def evaluate(self, inputs: ArrayLike) -> Floats:
        """Fuzzy inference on rows of encoded inputs, by the book. Returns rows by outputs."""
        x = np.asarray(inputs, dtype=np.float64)
        exponents = np.array([-np.square((x - r.centers) / r.widths).sum(axis=1) / 2 for r in self])
        firing = np.exp(exponents - (exponents.max(axis=0) if self.normalize else 0))
        if self.normalize:
            firing /= firing.sum(axis=0)
        parts = (
            f[:, None] * (r.constants + x @ r.slopes.T) for f, r in zip(firing, self, strict=True)
        )
        return np.asarray(sum(parts))
