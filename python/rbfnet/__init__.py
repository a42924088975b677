"""Radial basis function networks: small, smooth, accurate models with no tuning."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rbfnet import _core

if TYPE_CHECKING:
    from rbfnet._classifier import RBFClassifier
    from rbfnet._features import RBFFeatures
    from rbfnet._interpolator import RBFInterpolator
    from rbfnet._loading import load
    from rbfnet._meshes import read_ply, weight_matrix, write_mesh
    from rbfnet._regressor import RBFRegressor
    from rbfnet._rules import Condition, Rule, Rules

_core.use_blas(os.path.join(os.path.dirname(_core.__file__), "librbfnet_blas.so"))

__version__ = _core.VERSION
__all__ = [
    "Condition",
    "RBFClassifier",
    "RBFFeatures",
    "RBFInterpolator",
    "RBFRegressor",
    "Rule",
    "Rules",
    "__version__",
    "load",
    "read_ply",
    "weight_matrix",
    "write_mesh",
]

# Imported on first use, so that the command starts without scikit-learn.
_HOMES = {
    "Condition": "_rules",
    "RBFClassifier": "_classifier",
    "RBFFeatures": "_features",
    "RBFInterpolator": "_interpolator",
    "RBFRegressor": "_regressor",
    "Rule": "_rules",
    "Rules": "_rules",
    "load": "_loading",
    "read_ply": "_meshes",
    "weight_matrix": "_meshes",
    "write_mesh": "_meshes",
}


def __getattr__(name: str) -> Any:
    if name in ("dask", "plot"):
        return import_module(f"rbfnet.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'rbfnet' has no attribute {name!r}")
    return getattr(import_module(f"rbfnet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
