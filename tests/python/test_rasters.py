"""Map files, read back with GDAL's own tools."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray
from matplotlib.image import imread
from numpy.testing import assert_allclose

import rbfnet._extras
from rbfnet import RBFInterpolator, _core
from rbfnet.__main__ import Jobs
from support import UTM, survey

AUTO = {"smoothing": "auto", "kernel": "auto", "anisotropy": "auto"}


@pytest.fixture
def installed(command, capfd):
    """The command as pip installs it, in this process, since a new one takes seconds."""

    def run(words, status=0):
        assert _core.main(words.encode().split(), Jobs()) == status
        return capfd.readouterr().err

    return run


def gdal_info(name):
    return json.loads(subprocess.check_output(["gdalinfo", "-json", name]))


def gdal_values(name, places, *more):
    text = "".join(f"{x} {y}\n" for x, y in places)
    line = ["gdallocationinfo", "-valonly", "-geoloc", *more, name]
    return np.array(subprocess.check_output(line, input=text, text=True).split(), float)


@pytest.mark.parametrize("suffix", ["tif", "nc", "asc"])
def test_gdal_finds_the_system_the_cells_and_the_errors(installed, suffix):
    X, y, _ = survey()
    X, y = X[::3], y[::3]
    pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "depth": y}).to_csv("s.csv", index=False)
    west, south = UTM
    bounds = f"{west - 500},{south},{west + 2000},{south + 1000}"
    words = f"interpolate s.csv --value depth --cell 50 --bounds {bounds} --std --crs EPSG:32633"
    installed(f"{words} -o g.{suffix}")
    values, errors = {
        "tif": (["g.tif", "-b", "1"], ["g.tif", "-b", "2"]),
        "nc": (["NETCDF:g.nc:depth"], ["NETCDF:g.nc:depth_std"]),
        "asc": (["g.asc"], ["g_std.asc"]),
    }[suffix]
    info = gdal_info(errors[0])
    assert (info["size"], info["geoTransform"]) == (
        [50, 20],
        [west - 500, 50, 0, south + 1000, 0, -50],
    )
    assert "UTM zone 33N" in info["coordinateSystem"]["wkt"]
    places = UTM + np.array([[1225, 525], [25, 975], [1975, 75], [-475, 25]])
    surface, no_data = RBFInterpolator(X, y, **AUTO), float(info["bands"][0]["noDataValue"])
    for (name, *more), read in (values, surface), (errors, surface.std):
        assert_allclose(gdal_values(name, places, *more), [*read(places[:3]), no_data], rtol=1e-6)


def test_across_the_date_line(installed, command):
    lon, lat = np.random.default_rng(0).uniform([175, -20], [185, -14], (300, 2)).T
    points = pd.DataFrame({"lon": (lon + 180) % 360 - 180, "lat": lat, "t": np.sin(lon / 2) + lat})
    points.to_csv("p.csv", index=False)
    words = "interpolate p.csv --value t --lonlat --cell 0.5"
    for more in "-o g.tif", "--bounds 175,-20,-175,-14 -o g.asc":
        installed(f"{words} {more}")
        info = gdal_info(more[-5:])
        assert (info["size"], info["geoTransform"][0]) == ([20, 12], 175)
        assert "WGS 84" in info["coordinateSystem"]["wkt"]
        assert_allclose(
            gdal_values(more[-5:], [(182.25, -17.25)]), np.sin(91.125) - 17.25, atol=0.01
        )
    assert "rbfnet[geo]" in command(f"{words} -o native.asc").stderr
    assert "rbfnet[geo]" in command(f"{words} -o native.tif", 2).stderr


def test_a_global_grid_stops_at_the_poles():
    P = np.stack(np.meshgrid(np.arange(-180, 181, 20), np.arange(-90, 91, 20)), -1).reshape(-1, 2)
    surface = RBFInterpolator(P, np.sin(np.radians(P[:, 1])), lonlat=True)
    for cell in 7, 8, 50:
        grid = surface.grid(cell)
        assert np.abs(grid.lat).max() <= 90
        assert 360 - 2 * cell < np.ptp(grid.lon.to_numpy()) < 360
        assert np.abs(grid - np.sin(np.radians(grid.lat))).max() < 0.01


def test_three_dimensions_and_dates(installed):
    X = np.random.default_rng(1).uniform(0, [100, 60, 10], (80, 3))
    points = pd.DataFrame(X, columns=["x", "y", "z"]).assign(v=X @ [1, 2, 3])
    points.to_csv("p.csv", index=False)
    installed("interpolate p.csv --value v --cell 20,10,2 -o g.nc")
    grid = xarray.load_dataset("g.nc").v
    assert (grid.dims, grid.shape) == (("z", "y", "x"), (5, 6, 5))
    assert np.abs(grid - (grid.x + 2 * grid.y + 3 * grid.z)).max() < 1e-3
    assert_allclose(gdal_values("g.nc", [(10, 55)]), 120 + 3 * grid.z, atol=1e-3)
    same = RBFInterpolator(points[["x", "y", "z"]], points.v, **AUTO).grid([20, 10, 2])
    assert np.abs(same - grid).max() < 1e-9

    day = pd.Timestamp("2024-03-01")
    points.assign(
        z=day + pd.to_timedelta(points.z.round(), "D"), v=X[:, 0] + points.z.round()
    ).to_csv("d.csv", index=False)
    installed("interpolate d.csv --value v --cell 20,20,1 -o d.nc")
    found = xarray.load_dataset("d.nc").v.sel(x=50, y=30, z=day + pd.Timedelta(hours=60))
    assert found == pytest.approx(52.5, abs=1e-3)
    Path("q.csv").write_text("x,y,z\n50,30,4 Mar 2024\n")
    installed("interpolate d.csv --value v --at q.csv -o out.csv")
    assert list(pd.read_csv("out.csv").iloc[0]) == [
        50,
        30,
        "2024-03-04",
        pytest.approx(53, abs=1e-3),
    ]


def test_the_grid_of_python():
    X = np.random.default_rng(2).random((200, 2))
    surface = RBFInterpolator(X, np.c_[X @ [1, 10], X[:, 0]])
    for bounds in (0, 0.25, 2, 1), [(0, 2), (0.25, 1)]:
        grid = surface.grid(0.25, bounds)
        assert (grid.dims, grid.shape) == (("y", "x", "value"), (3, 8, 2))
        assert_allclose(grid.sel(x=0.125, y=0.875), [8.875, 0.125])
        assert grid.sel(x=1.875).isnull().all()
    with pytest.raises(ValueError, match="W,S,E,N"):
        surface.grid(0.1, (0, 1, 0, 1))


def test_a_preview_with_any_name(installed):
    X = np.random.default_rng(3).random((80, 2))
    pd.DataFrame({"x": X[:, 0], "y": X[:, 1], r"$\no$": X.sum(axis=1)}).to_csv("p.csv", index=False)
    installed(r"interpolate p.csv --value $\no$ --cell 0.05 --std -o g.png")
    assert len(np.unique(imread("g.png").reshape(-1, 4), axis=0)) > 100


def test_a_refusal_comes_first_and_loses_nothing(installed, monkeypatch):
    Path("g.tif").write_text("old")
    words = "interpolate absent.csv --cell 1 -o g.tif"
    assert "EPSG:32633" in installed(f"{words} --crs nonsense", 1)
    monkeypatch.setattr(rbfnet._extras, "find_spec", lambda _: None)
    assert "pip install 'rbfnet[geo]'" in installed(words, 1)
    assert Path("g.tif").read_text() == "old"
