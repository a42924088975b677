"""A pytest plugin that puts our class in SciPy's place, for SciPy's own test file."""

import rbfnet


def pytest_collection_modifyitems(items):
    for item in items:
        assert hasattr(item.module, "RBFInterpolator")
        item.module.RBFInterpolator = rbfnet.RBFInterpolator
