"""Frames, dates, repeated sites and flat values in the interpolator."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import interpolate

from rbfnet import RBFInterpolator
from support import square


def test_frames_match_by_name_and_values_by_index():
    sites, values, queries = square(0)
    frame, wanted = (pd.DataFrame(points, columns=["lon", "lat"]) for points in (sites, queries))
    expected = RBFInterpolator[np.float64](sites, values)(queries)
    with pytest.warns(UserWarning, match="paired by index"):
        surface = RBFInterpolator(frame, pd.Series(values)[::-1])
    for same in (pickle.loads(pickle.dumps(surface)), surface.with_values(pd.Series(values)[::-1])):
        assert_array_equal(
            same(pl.from_pandas(wanted.assign(id=1)[["id", "lat", "lon"]])), expected
        )
    assert_array_equal(surface(wanted.set_axis(["p", "q"], axis=1)), expected)
    with pytest.raises(ValueError, match="name them alike"):
        surface(wanted.set_axis(["lat", "q"], axis=1))


def test_dates_count_in_days_whatever_their_unit():
    days = np.arange(18_000, 18_030)[:, None]
    surface = RBFInterpolator(days.astype("M8[D]"), np.sin(days[:, 0]))
    for stored in (days.astype("M8[D]").astype("M8[ns]"), pd.DataFrame(days.astype("M8[D]")), days):
        assert_allclose(surface(stored), np.sin(days[:, 0]), atol=1e-9)


@pytest.mark.parametrize("neighbors", [12, 150])
def test_repeated_sites_count_among_the_neighbors(neighbors):
    sites, values, queries = square(1, 100)
    sites, values = np.tile(sites, (3, 1)), np.r_[values, values + 0.1, values - 0.3 * values**2]
    ours, theirs = (
        kind(sites, values, neighbors=neighbors, smoothing=0.05)
        for kind in (RBFInterpolator, interpolate.RBFInterpolator)
    )
    assert_allclose(pickle.loads(pickle.dumps(ours))(queries), theirs(queries), atol=1e-7)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [300, 7000])
@pytest.mark.parametrize("options", [{}, {"smoothing": "auto"}, {"neighbors": 20}])
def test_a_flat_survey_is_fitted_without_complaint(rows, options):
    sites, _, queries = square(2, rows)
    levels = np.array([0, 0.3, 511.7, -6.02e23])
    values = levels * (1 + np.finfo(float).eps * (np.arange(rows) % 2))[:, None]
    surface = RBFInterpolator(sites, values, **options)
    assert_allclose(surface(queries), np.tile(levels, (300, 1)), rtol=1e-11)
