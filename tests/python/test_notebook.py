"""What a notebook shows, and what help() says."""

import inspect
from xml.etree import ElementTree

import pytest

import rbfnet
from rbfnet import RBFClassifier, RBFInterpolator, RBFRegressor
from support import square

HOSTILE = "<script>$a & b$"


def text_of(html):
    """It must be well formed."""
    return " ".join(ElementTree.fromstring(html.replace("<br>", "<br/>")).itertext())


@pytest.mark.parametrize("options", [{"n_units": 40, "centers": "kmeans"}, {"max_conditions": 2}])
def test_models_and_rules_show_as_tables_of_plain_text(penguins, options):
    X, y = penguins.drop(columns="species"), penguins.species
    X = X.rename(columns={"bill_length_mm": HOSTILE})
    model = RBFClassifier(**options)
    assert "RBFClassifier" in model._repr_mimebundle_()["text/html"]
    shown = model.fit(X, y)._repr_mimebundle_()["text/html"]
    assert shown == model._repr_html_()
    assert f"{100 * model.validation_error_:.3g}% wrong" in text_of(shown)
    rules = model.rules()
    assert str(rules).splitlines()[0] in text_of(rules._repr_html_())
    assert ("more: see" in rules._repr_html_()) == (len(rules) > 25)
    for html in (shown, rules._repr_html_()):
        assert HOSTILE in text_of(html)
        assert "<script" not in html


def test_a_regression_and_an_interpolator_say_what_they_are():
    X, y, _ = square(0)
    model = RBFRegressor(5, centers="kmeans").fit(X, y)
    assert f"RMSE {model.validation_error_:.4g}" in model._repr_html_()
    assert "200 sites in 2-D: kernel=thin_plate_spline" in repr(RBFInterpolator(X, y))


def public_names():
    for module in (rbfnet, rbfnet.plot, rbfnet.dask):
        yield module.__name__, module
        for name in set(module.__all__) - {"__version__"}:
            yield name, (found := getattr(module, name))
            for attribute, member in inspect.getmembers(found) if inspect.isclass(found) else ():
                if not attribute.startswith("_") or attribute == "__call__":
                    yield f"{name}.{attribute}", member


def test_every_public_name_has_a_docstring():
    names = dict(public_names())
    assert {"RBFRegressor.fit", "Rules.to_frame", "overview", "predict"} <= set(names)
    assert [name for name, found in names.items() if not inspect.getdoc(found)] == []


def test_every_fitted_attribute_and_option_is_described(penguins):
    model = RBFClassifier(3, centers="kmeans").fit(
        penguins.drop(columns="species"), penguins.species
    )
    names = [name for name in vars(model) if not name.startswith("_")]
    assert [name for name in names if name not in RBFClassifier.__doc__] == []
