"""A model's fuzzy rules, as text and as data."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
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
    """For the warped inputs, where a column has a bent scale."""
    shape: str
    """Either "gaussian", or "spike", whose memberships are ``exp(-|x - centre| / width)``."""
    _on_warps: tuple[Floats, Floats]

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


def _rule(entry: dict[str, Any], inputs: list[str]) -> Rule:
    centers, widths = np.zeros(len(inputs)), np.full(len(inputs), np.inf)
    on_warps = centers.copy(), widths.copy()
    for condition in entry["conditions"]:
        k = condition["position"]
        centers[k], widths[k] = condition["center"], condition["width"]
        on_warps[0][k] = condition.get("warped_center", centers[k])
        on_warps[1][k] = condition.get("warped_width", widths[k])
    constants = np.array(entry["constants"])
    slopes = np.array(entry["slopes"] or np.zeros((len(constants), len(inputs))))
    text, coverage, shape = entry["text"], entry["coverage"], entry["shape"]
    return Rule(text, coverage, centers, widths, constants, slopes, shape, on_warps)


class Rules(Sequence[Rule]):
    """A sequence of rules that prints as text."""

    def __init__(self, as_json: str, as_text: str) -> None:
        system = json.loads(as_json)
        self._json, self._text = as_json, as_text
        self.inputs: list[str] = system["inputs"]
        self.outputs: list[str] = system["outputs"]
        self.normalize: bool = system["normalize"]
        self._coded: list[int] = system["coded_inputs"]
        self._floors = [-np.inf if floor is None else floor for floor in system["floors"]]
        self._mixes = np.array(system["mixes"])
        self._warps = {c["first_input"]: c["warp"] for c in system["columns"] if "warp" in c}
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
        """Fuzzy inference on rows of encoded inputs but the mixes. Returns rows by outputs."""
        x = np.array(inputs, dtype=np.float64)
        for k, warp in self._warps.items():
            x[:, k] = np.interp(x[:, k], warp["knots"], warp["values"])
        if len(self._mixes):
            x = np.c_[x, x @ self._mixes.T]
        smooth = [rule for rule in self if rule.shape == "gaussian"]
        exponents = np.array([self._log_firing(rule, x) for rule in smooth])
        firing = np.exp(exponents - (exponents.max(axis=0) if self.normalize else 0))
        if self.normalize:
            firing /= firing.sum(axis=0)
        spikes = (np.exp(self._log_firing(rule, x)) for rule in self[len(smooth) :])
        parts = zip(chain(firing, spikes), self, strict=True)
        total = sum(f[:, None] * (r.constants + x @ r.slopes.T) for f, r in parts)
        return np.asarray(np.maximum(total, self._floors or -np.inf))

    def _log_firing(self, rule: Rule, x: Floats) -> Floats:
        centers, widths = rule._on_warps
        gaps = np.abs(x - centers)
        gaps[:, self._coded] = gaps[:, self._coded] > 0
        gaps /= widths
        return np.asarray(-(gaps if rule.shape == "spike" else np.square(gaps) / 2).sum(axis=1))
