"""What any release saved opens in this one, and answers as it did then."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

from rbfnet import RBFInterpolator
from released import answers, opened
from support import ROOT

FILES = sorted(path for path in ROOT.glob("tests/fixtures/format*/*") if path.suffix != ".json")


def test_each_kind_is_there():
    assert len(FILES) >= 12


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.name}")
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.filterwarnings("error")
def test_a_released_file_answers_the_same(path):
    model = opened(path)
    found = answers(model, path.stem == "resumable")
    for call, expected in json.loads(path.with_suffix(".json").read_text()).items():
        if np.asarray(expected).dtype.kind == "f":
            assert_allclose(found[call], expected, rtol=1e-8, atol=1e-10, err_msg=call)
        else:
            assert found[call] == expected, call
    if not isinstance(model, RBFInterpolator):
        assert clone(model).get_params() == model.get_params()
