"""The default beside Gaussian processes, on standard simulators at ten runs to an input.

./run bench surrogates   needs smt
"""

import contextlib
import io
import warnings

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern
from smt.design_space import DesignSpace
from smt.surrogate_models import GEKPLS, KRG

from rbfnet import RBFRegressor
from simulators import HELD_BACK, TUNED, cantilever, design, friedman, hartmann3, piston
from timing import best_of, timed

SEEDS = range(10, 15)
HARTMANN3_LEAST = -3.86278


def peers(inputs):
    """With its default bounds the search often collapses, so it also runs with better ones."""
    for name, bounds, alpha in ("default", (1e-5, 1e5), 1e-10), ("bounded", (0.05, 1e3), 1e-8):
        for kernel in RBF(np.ones(inputs), bounds), Matern(np.ones(inputs), bounds, nu=2.5):
            options = {"alpha": alpha, "normalize_y": True, "n_restarts_optimizer": 3}
            yield (
                name,
                GaussianProcessRegressor(ConstantKernel() * kernel, random_state=0, **options),
            )


def smt_predictions(model, X, y, queries, gradients=()):
    model.set_training_values(X, y)
    for k, slopes in enumerate(np.transpose(gradients)):
        model.set_training_derivatives(X, slopes, k)
    with contextlib.redirect_stdout(io.StringIO()):
        model.train()
        return model.predict_values(queries)[:, 0]


def rmse(answers, truth):
    return np.sqrt(np.mean((answers - truth) ** 2))


def compare(simulator, inputs, seed):
    X, queries = design(10 * inputs, inputs, seed), np.random.default_rng(0).random((2000, inputs))
    y, truth = simulator(X), simulator(queries)
    seconds, model = best_of(1, lambda: RBFRegressor().fit(X, y))
    asking, (mean, std) = timed(lambda: model.predict(queries, return_std=True))
    error = rmse(mean, truth)
    row = {"default": 0.0, "bounded": 0.0}
    for name, peer in peers(inputs):
        theirs, _ = timed(lambda peer=peer: peer.fit(X, y))
        answering, (answers, _) = timed(lambda peer=peer: peer.predict(queries, return_std=True))
        row[name] = max(row[name], error / rmse(answers, truth))
        row.setdefault("fit speed", theirs / seconds)
        row.setdefault("std speed", answering / asking)
    theirs, answers = timed(lambda: smt_predictions(KRG(theta0=[0.1] * inputs), X, y, queries))
    row |= {"KRG": error / rmse(answers, truth), "KRG speed": theirs / seconds}
    within = np.mean(np.abs(mean - truth) < 2 * std)
    return row | {"stated": model.validation_error_ / error, "within": within}


def means(table):
    """Geometric, but for the share within two deviations."""
    return {**np.exp(np.log(table).mean()), "within": table["within"].mean()}


def accuracy():
    for title, simulators in ("Set the constants", TUNED), ("Held back", HELD_BACK):
        rows = {
            simulator.__name__: means(pd.DataFrame([compare(simulator, inputs, s) for s in SEEDS]))
            for simulator, inputs in simulators
        }
        table = pd.DataFrame(rows).T
        table.loc["all"] = means(table)
        print(title, table.round(2).to_string(), sep="\n", flush=True)


def with_gradients():
    def five_of_piston(U):
        return piston(np.c_[U, np.full((len(U), 2), 0.5)])

    queries, steps = np.random.default_rng(0).random((2000, 5)), 1e-6 * np.eye(5)
    for simulator in friedman, cantilever, five_of_piston:
        ratios = []
        for seed in SEEDS:
            X, truth = design(25, 5, seed), simulator(queries)
            y = simulator(X)
            G = np.transpose([simulator(X + step) - simulator(X - step) for step in steps]) / 2e-6
            error = rmse(RBFRegressor().fit(X, y, gradients=G).predict(queries), truth)
            peer = GEKPLS(design_space=DesignSpace([[0.0, 1.0]] * 5), n_comp=2, extra_points=2)
            others = (
                RBFRegressor().fit(X, y).predict(queries),
                smt_predictions(peer, X, y, queries, G),
            )
            ratios.append([error / rmse(answers, truth) for answers in others])
        without, gekpls = np.exp(np.log(ratios).mean(axis=0))
        print(f"{simulator.__name__}: {without:.3f} of the error without, {gekpls:.3f} of GEKPLS's")


def search():
    gaps = []
    for seed in range(20):
        X = design(10, 3, seed)
        for _ in range(25):
            X = np.r_[X, RBFRegressor().fit(X, hartmann3(X)).suggest([[0, 1]] * 3)]
        gaps.append(hartmann3(X).min() - HARTMANN3_LEAST)
    print(
        f"Hartmann 3: median gap {np.median(gaps):.2g}; {np.sum(np.less(gaps, 0.02))} of 20 in 0.02"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with_gradients()
    search()
    accuracy()
