import io
import runpy
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import confusion_matrix

from rbfnet import RBFClassifier, RBFRegressor, plot
from support import ROOT, square


@pytest.fixture(autouse=True)
def _no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_pictures_show_the_models_own_numbers():
    X, y, _ = square(0)
    model = RBFRegressor(6, centers="gas").fit(X, y)
    assert_allclose(
        plot.predicted_vs_actual(model, X, y).collections[0].get_offsets(),
        np.c_[y, model.predict(X)],
    )
    steps, means = plot.response(model, X, "x1").lines[0].get_data()
    assert means[5] == pytest.approx(model.predict(np.c_[X[:, 0], np.full(200, steps[5])]).mean())
    assert list(plot.history(model).lines[0].get_xdata()) == [2, 3, 4, 5, 6]
    assert len(plot.memberships(model, 0).lines) == 6
    assert_allclose([patch.center for patch in plot.panels(model, X, y)[0].patches], model.centers_)

    classifier = RBFClassifier(4, centers="kmeans").fit(X, y > 0.6)
    assert_allclose(
        plot.confusion(classifier, X, y > 0.6).images[0].get_array(),
        confusion_matrix(y > 0.6, classifier.predict(X)),
    )
    with pytest.raises(ValueError, match="for a classifier"):
        plot.calibration(model, X, y)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text():
    X, y, _ = square(1)
    frame, labels = pd.DataFrame(X, columns=[r"$\bad{$", "硫"]), np.where(y > 0.6, "$x$", "_<b>")
    file = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        plot.overview(RBFClassifier(4, centers="gas").fit(frame, labels), frame, labels).savefig(
            file, format="svg"
        )
    assert all(text in file.getvalue() for text in (r"$\bad{$", "$x$", "_&lt;b&gt;", "硫"))


@pytest.mark.parametrize("name", ["busy_corner", "morph", "scan", "search", "survey"])
def test_the_examples(name, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path / "f.png")])
    runpy.run_path(str(ROOT / f"examples/{name}.py"), run_name="__main__")
    assert plt.imread(tmp_path / "f.png").std() > 0.1
