"""A model's fuzzy rules, as text and as data."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from rbfnet._core import Model
from rbfnet._notebook import rules_html
from rbfnet._tables import Floats


@dataclass(frozen=True)
class Condition:
    """What a rule asks of one column."""

    column: str
    """The column's name."""
    text: str
    """Such as "age is about 28 (± 9)"."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Rule:
    """IF the conditions hold THEN the outputs are ``constants + slopes @ x``."""

    text: str
    """The rule as it is printed, with rounded numbers."""
    conditions: tuple[Condition, ...]
    """One for each column that the rule looks at."""
    coverage: float
    """The mean firing strength on the training rows."""
    centers: Floats
    """For each encoded input, in your own units."""
    widths: Floats
    """Infinite for an input that the rule ignores, and for all of them in a rule of clauses."""
    constants: Floats
    """One for each output."""
    slopes: Floats
    """For the warped inputs, where a column has a bent scale."""
    shape: str
    """One of "gaussian"; "spike", with ``exp(-|x - centre| / width)``; and "clauses"."""
    _on_warps: tuple[Floats, Floats]
    _entry: dict[str, Any]

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


def _rule(entry: dict[str, Any], inputs: list[str]) -> Rule:
    centers, widths = np.zeros(len(inputs)), np.full(len(inputs), np.inf)
    on_warps = centers.copy(), widths.copy()
    for membership in () if entry["shape"] == "clauses" else entry["conditions"]:
        k = membership["position"]
        centers[k], widths[k] = membership["center"], membership["width"]
        on_warps[0][k] = membership.get("warped_center", centers[k])
        on_warps[1][k] = membership.get("warped_width", widths[k])
    constants = np.array(entry["constants"])
    slopes = np.array(entry["slopes"] or np.zeros((len(constants), len(inputs))))
    conditions = tuple(Condition(**each) for each in entry["reading"]["conditions"])
    text, coverage, shape = entry["text"], entry["coverage"], entry["shape"]
    return Rule(
        text, conditions, coverage, centers, widths, constants, slopes, shape, on_warps, entry
    )


def _clause_cells(entry: dict[str, Any]) -> dict[str, Any]:
    """The cells of a data frame's row for a rule of clauses."""
    cells: dict[str, Any] = {}
    for condition in entry["conditions"]:
        column = condition["column"]
        for clause in condition["clauses"]:
            kind = clause["kind"] + (f" (period {clause['period']})" if "period" in clause else "")
            cells[f"{kind}: {column}"] = clause.get("threshold", clause.get("levels"))
            for key in ("width", "phase", "plus", "if_empty"):
                if key in clause:
                    cells[f"{kind} {key}: {column}"] = clause[key]
    return cells


class Rules(Sequence[Rule]):
    """A sequence of rules that prints as text."""

    def __init__(self, model: Model) -> None:
        self._model, self._text = model, model.rules_text()

    @cached_property
    def _system(self) -> dict[str, Any]:
        """Thousands of rules are slow to unpack, and printing them does not need that."""
        return dict(json.loads(self.to_json()))

    @cached_property
    def _rules(self) -> list[Rule]:
        return [_rule(entry, self.inputs) for entry in self._system["rules"]]

    @cached_property
    def _sloped_inputs(self) -> list[str]:
        return self.inputs if any(rule.slopes.any() for rule in self) else []

    @property
    def inputs(self) -> list[str]:
        """The names of the encoded inputs."""
        return list(self._system["inputs"])

    @property
    def outputs(self) -> list[str]:
        """The names of the targets, or of the classes."""
        return list(self._system["outputs"])

    @property
    def normalize(self) -> bool:
        """Whether the rules are averaged by their firing strengths, and not added."""
        return bool(self._system["normalize"])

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

    def _repr_html_(self) -> str:
        rows = [(rule._entry["number"], rule.text, rule.coverage) for rule in self]
        heading = self._text.partition(self[0].text)[0].rpartition("\n")[0]
        return rules_html(heading, rows)

    def to_json(self) -> str:
        """Return what ``rbfnet rules --json`` prints."""
        return self._model.rules_json()

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each rule: the text's numbers, in full."""
        import pandas as pd

        numbers = pd.Index([rule._entry["number"] for rule in self], name="rule")
        return pd.DataFrame([self._cells(rule) for rule in self], index=numbers)

    def _cells(self, rule: Rule) -> dict[str, Any]:
        cells: dict[str, Any] = {"text": rule.text, "coverage": rule.coverage}
        if rule.shape == "clauses":
            cells |= _clause_cells(rule._entry)
        else:
            for name, center, width in zip(self.inputs, rule.centers, rule.widths, strict=True):
                cells |= {f"center: {name}": center, f"width: {name}": width}
        then = rule._entry["reading"]
        origin = then.get("origin", np.zeros(len(self._sloped_inputs)))
        slopes = then.get("slopes", rule.slopes)
        cells |= {f"origin: {name}": origin[k] for k, name in enumerate(self._sloped_inputs)}
        for o, output in enumerate(self.outputs):
            cells[f"then: {output}"] = then["values"][o]
            for k, name in enumerate(self._sloped_inputs):
                cells[f"slope: {output} by {name}"] = slopes[o][k]
        return cells

    def evaluate(self, inputs: ArrayLike) -> Floats:
        """Fuzzy inference on rows of encoded inputs but the mixes. Returns rows by outputs."""
        x = np.array(inputs, dtype=np.float64)
        for column in self._system["columns"]:
            if warp := column.get("warp"):
                k = column["first_input"]
                x[:, k] = np.interp(x[:, k], warp["knots"], warp["values"])
        if mixes := self._system["mixes"]:
            x = np.c_[x, x @ np.transpose(mixes)]
        smooth = [rule for rule in self if rule.shape != "spike"]
        exponents = np.array([self._log_firing(rule, x) for rule in smooth])
        firing = np.exp(exponents - (exponents.max(axis=0) if self.normalize else 0))
        if self.normalize:
            firing /= firing.sum(axis=0)
        spikes = (np.exp(self._log_firing(rule, x)) for rule in self[len(smooth) :])
        parts = zip(chain(firing, spikes), self, strict=True)
        total = sum(f[:, None] * (r.constants + x @ r.slopes.T) for f, r in parts)
        floors = [-np.inf if floor is None else floor for floor in self._system["floors"]]
        return np.asarray(np.maximum(total, floors or -np.inf))

    def _log_firing(self, rule: Rule, x: Floats) -> Floats:
        if rule.shape == "clauses":
            logs = np.zeros(len(x))
            for gate in rule._entry.get("gates", ()):
                inputs = x[:, gate["first"] :][:, : len(gate["slopes"])]
                logs -= np.logaddexp(0, -gate["offset"] - inputs @ gate["slopes"])
            return logs
        centers, widths = rule._on_warps
        gaps = np.abs(x - centers)
        coded = self._system["coded_inputs"]
        gaps[:, coded] = gaps[:, coded] > 0
        gaps /= widths
        return np.asarray(-(gaps if rule.shape == "spike" else np.square(gaps) / 2).sum(axis=1))
