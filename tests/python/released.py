"""Records a release's model files with their answers, for every later release to open.

With that release installed: python tests/python/released.py tests/fixtures/formatN
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import rbfnet
from rbfnet import RBFClassifier, RBFFeatures, RBFInterpolator, RBFRegressor
from support import ROOT

# Numbers with gaps, categories, a boolean and a date.
BIRDS = pd.read_csv(ROOT / "examples/penguins.csv").dropna(subset="body_mass_g")
BIRDS["tagged"] = BIRDS.index % 3 == 0
BIRDS["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(BIRDS.index * 7 % 50, "D")
BIRDS.loc[BIRDS.index % 25 == 0, "bill_depth_mm"] = np.nan
MASS, SPECIES = BIRDS.pop("body_mass_g"), BIRDS.pop("species")
SITES = BIRDS[["bill_length_mm", "flipper_length_mm"]].to_numpy()


def fitted():
    """One model of each kind, by name."""
    classic = {"centers": "kmeans", "widths": "nearest"}
    first = slice(0, None, 8)
    return {
        "grown": RBFRegressor(6).fit(BIRDS, MASS),
        "classic": RBFRegressor(5, **classic, basis="matern3_2").fit(
            BIRDS, np.c_[MASS, np.log(MASS)]
        ),
        "classes": RBFClassifier(4).fit(BIRDS, SPECIES),
        "integer_classes": RBFClassifier(4, **classic, class_weight={100_000: 2}).fit(
            BIRDS, np.where(MASS > 4000, 100_000, 7)
        ),
        "linear_consequents": RBFRegressor(3, **classic, consequent="linear").fit(BIRDS, MASS),
        "features": RBFFeatures(3).fit(BIRDS),
        "resumable": RBFRegressor(4, **classic).partial_fit(BIRDS[first], MASS[first]),
        "interpolator": RBFInterpolator(SITES[first], MASS[first], smoothing=1.0),
    }


def answers(model, resumes):
    """All that a user can ask of it, as lists."""
    if isinstance(model, RBFInterpolator):
        at = SITES[::45] + 0.5
        return {"call": model(at).tolist(), "gradient": model.gradient(at).tolist()}
    rows = BIRDS[::45]
    calls = ("activations", "predict", "predict_proba", "predict_interval", "covered", "gradient")
    found = {call: getattr(model, call)(rows).tolist() for call in calls if hasattr(model, call)}
    found["validation_error_"] = model.validation_error_
    if resumes:
        found["resumed"] = model.partial_fit(BIRDS[1::8], MASS[1::8]).predict(rows).tolist()
    return found


def opened(path):
    return pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else rbfnet.load(path)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    for name, model in fitted().items():
        model.save(folder / f"{name}.rbf", **({"resumable": True} if name == "resumable" else {}))
        if name in ("grown", "classes", "resumable", "interpolator"):
            (folder / f"{name}.pickle").write_bytes(pickle.dumps(model))
        recorded = answers(model, name == "resumable")
        (folder / f"{name}.json").write_text(json.dumps(recorded) + "\n")
