"""Turns a model file back into an estimator."""

import json
import os
from typing import Any

import numpy as np

from rbfnet import _core
from rbfnet._classifier import RBFClassifier
from rbfnet._features import RBFFeatures
from rbfnet._interpolator import RBFInterpolator
from rbfnet._labels import positions_among
from rbfnet._parameters import from_text
from rbfnet._regressor import RBFRegressor

Estimator = RBFRegressor | RBFClassifier | RBFFeatures

_READ_LABEL: dict[str, Any] = {
    "text": str,
    "integer": lambda text: int(text) if text.lstrip("-").isdigit() else int(float(text)),
    "float": float,
    "boolean": lambda text: text.lower() == "true",
}


def _class_weights(text: str, classes: Any) -> dict[Any, float]:
    options = _core.Options()
    options.set("class_weight", text)
    weights = options.class_weights
    return {
        classes.tolist()[position] if position >= 0 else label: weights[label]
        for label, position in zip(weights, positions_among(classes, weights), strict=True)
    }


def _trends(text: str) -> dict[str | int, int] | list[int]:
    if "=" not in text:
        return [int(trend) for trend in text.split(",")]
    options = _core.Options()
    options.set("monotonic_cst", text)
    return {name: int(trend) for name, trend in options.trends_by_name.items()}


def as_estimator(fit: _core.Fit) -> Estimator:
    """Wrap a C++ model, with the parameters that it was fitted with."""
    model = fit.model
    info = json.loads(model.describe())
    estimator: Estimator
    if info["classes"]:
        estimator = RBFClassifier()
        labels = [_READ_LABEL[model.label_kind](label) for label in info["classes"]]
        estimator.classes_ = np.array(labels, dtype=object if model.label_kind == "text" else None)
    elif info["targets"]:
        estimator = RBFRegressor()
        estimator._flat = len(info["targets"]) == 1 and not model.column_shaped
    else:
        estimator = RBFFeatures()
    for name in estimator.get_params().keys() & info["options"].keys():
        text = info["options"][name]
        setattr(
            estimator, name, model.parameters()[name] if text == "array" else from_text(name, text)
        )
    if isinstance(weights := estimator.class_weight, str) and "=" in weights:
        estimator.class_weight = _class_weights(
            weights, getattr(estimator, "classes_", np.empty(0))
        )
    if estimator.periodic:
        estimator.periodic = {
            c["name"]: c["periods"][0] for c in info["columns"] if c.get("periodic")
        }
    if estimator.monotonic_cst is not None:
        estimator.monotonic_cst = _trends(info["options"]["monotonic_cst"])
    estimator._adopt(fit, incremental=fit.resumable)
    return estimator


def load(path: str | os.PathLike[str]) -> Estimator | RBFInterpolator:
    """Read a model file, from any of the three interfaces, as a fitted estimator or interpolator.

    Raises OSError if it cannot be read, and ValueError if it is damaged or foreign.
    """
    loaded = _core.load(path)
    return as_estimator(loaded) if isinstance(loaded, _core.Fit) else RBFInterpolator._of(loaded)
