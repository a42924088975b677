"""The estimators' parameters: their description, and their passage to C++ and back."""

import json
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from rbfnet import _core

PARAMETERS = """
    Parameters
    ----------
    n_units : int or "auto"
        The most units to use. There are never more than distinct rows.
    centers : str or array of shape (units, inputs)
        "grow", "ols" and "gas" place units where the error is. "sample", "all", "kmeans",
        "lbg" and "lbg_u" ignore the target. An array is in your own units.
    widths : str, float or array of shape (units,) or (units, inputs)
        "auto", "nearest" (the distance to the nearest centres), "shared" (one width,
        cross-validated), a number of standard deviations, or an array in your own units.
    n_neighbors, overlap : int, float
        A "nearest" width is ``overlap`` times the mean distance to this many centres.
    basis : str
        "gaussian", "matern1_2", "matern3_2", "matern5_2", "wendland", or a SciPy kernel name.
    normalize : bool or "auto"
        Whether the activations are divided by their sum.
    consequent : "constant", "linear" or "auto"
        What each unit contributes: Sugeno order 0 or 1.
    refine : bool or "auto"
        Whether centres and widths then move by gradient.
    alpha : float or "auto"
        The ridge penalty on the summed square error. 0 gives the pseudo-inverse.
    solver : "auto", "direct", "cg" or "gradient"
        How the output weights are found. All solve the same problem; "cg" suits many units.
    fit_intercept, scale : bool
        Whether there is a constant term, and whether distances are in standard deviations.
    target_error, max_time : float or None
        Stop growing at this training RMSE; return the best so far after this many seconds.
    validation : "auto" or "time"
        "time" says that the rows are in time order, so that later ones validate earlier ones.
    recipes : "auto" or list of str
        Those that growth tries. ``candidates_`` gives their names.
    warp : bool or "auto"
        Whether numbers are clamped, and skewed ones read by their ranks. "auto" does so for the
        default method only. False gives a textbook network, with no spikes either.
    loss, quantile : str, float
        For a regressor: "squared", "huber", "absolute", "quantile", "poisson" or "gamma". The
        last two have a log link, and predict the mean.
    noise : float or "auto"
        For a regressor: the targets' standard deviation about the function. 0 passes through them.
    periodic : dict or None
        The period of each column that counts only by its phase, by its name or its position.
    max_conditions : int or None
        Fits rules that a person can read, each on at most this many columns. ``n_units`` is then
        12, unless it is given.
    monotonic_cst : dict, array of shape (columns,) or None
        1 for a column with which the answer may only rise, -1 if it may only fall, and 0 if it is
        free. With two classes, the answer is the probability of the second.
    keep_background : bool
        Whether the model, and so its file, keeps up to 512 training rows for ``explain``.
    class_weight : dict, "balanced" or None
        For a classifier, as in scikit-learn.
    forgetting : float
        In ``partial_fit``, each row multiplies the weight of all before it by this.
    random_state : int, RandomState or None
        One seed gives one model, on any number of threads.
    n_jobs : int or None
        Threads. None means all that the process is allowed.
    verbose : bool
        Whether to draw a progress bar on a terminal.

    Attributes
    ----------
    validation_error_ : float
        The RMSE, or the share of wrong classes, on rows that were held out.
    method_ : str
        What was fitted, in words.
    n_units_, n_spikes_ : int
        How many units there are, and how many of those are spikes.
    normalize_ : bool
        Whether the activations are divided by their sum.
    alpha_ : float
        The ridge penalty; 0 if the method has no single one.
    history_ : list of dict
        The errors at each stage, as units were added.
    encoded_names_ : list of str
        The inputs that the columns became: numbers, and an indicator for each category or gap.
    n_features_in_, feature_names_in_, classes_
        As in scikit-learn.
"""


def from_text(name: str, text: str) -> Any:
    """A parameter's value, from the text that C++ gives for it."""
    if text == "none" or (
        text == "auto" and name in ("target_error", "max_time", "max_conditions")
    ):
        return None
    if name == "recipes" and text != "auto":
        return text.split(",")
    try:
        return json.loads(text)
    except ValueError:
        return text


DEFAULT = {name: from_text(name, text) for name, text in _core.default_options().items()}


def as_options(parameters: Mapping[str, Any], task: str) -> _core.Options:
    """The parameters as C++ takes them. It checks their values."""
    options = _core.Options()
    options.set("task", task)
    for name, given in parameters.items():
        if name in ("n_jobs", "verbose"):
            continue
        if name == "random_state" and not isinstance(given, numbers.Integral):
            options.set(name, str(check_random_state(given).randint(2**31)))
        elif name == "class_weight" and isinstance(given, Mapping):
            options.set_class_weights({str(label): float(w) for label, w in given.items()})
        elif name in ("centers", "widths") and np.ndim(given) > 0:
            array = np.array(given, dtype=np.float64, order="C")
            if array.ndim > 2 or array.size == 0:
                raise ValueError(f"{name} must have a row for each unit; got shape {array.shape}")
            getattr(options, f"set_{name}")(array.reshape(len(array), -1))
        elif name in ("periodic", "monotonic_cst") and isinstance(given, Mapping):
            options.set(name, ",".join(f"{key}={float(p)}" for key, p in given.items()) or "none")
        elif name in ("recipes", "monotonic_cst") and np.ndim(given) > 0:
            options.set(name, ",".join(map(str, given)))
        else:
            options.set(name, str(given))
    return options
