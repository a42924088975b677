"""The interpolate command."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from support import UTM, survey


def test_gdal_finds_the_grid_in_the_right_place(command):
    X, y, terrain = survey()
    np.savetxt("points.xyz", np.c_[X, y])
    west, south = UTM
    bounds = f"{west - 500},{south},{west + 2000},{south + 1000}"
    assert (
        "no data" in command(f"interpolate points.xyz --cell 50 --bounds {bounds} -o g.asc").stderr
    )
    info = json.loads(subprocess.check_output(["gdalinfo", "-json", "g.asc"]))
    assert (info["size"], info["geoTransform"]) == (
        [50, 20],
        [west - 500, 50, 0, south + 1000, 0, -50],
    )
    places = UTM + np.array([[1225, 525], [25, 975], [1975, 75], [-475, 25]])
    text = "".join(f"{x} {y}\n" for x, y in places)
    found = subprocess.check_output(
        ["gdallocationinfo", "-valonly", "-geoloc", "g.asc"], input=text, text=True
    )
    assert_allclose(np.array(found.split(), float), [*terrain(places[:3]), -9999], atol=0.6)


def test_queries_and_a_bad_sounding(command):
    X, y, terrain = survey()
    y[700] += 15
    pd.DataFrame(
        {"shot": range(len(y)), "Northing": X[:, 1], "Easting": X[:, 0], "depth": y}
    ).to_csv("s.csv", index=False)
    pd.DataFrame({"easting": X[:5, 0] + 3, "well": list("abcde"), "northing": X[:5, 1]}).to_csv(
        "q.csv", index=False
    )
    command("interpolate s.csv --value depth --at q.csv --keep well --residuals r.csv -o out.csv")
    out = pd.read_csv("out.csv")
    assert list(out) == ["Easting", "Northing", "depth", "well"]
    assert_allclose(out.depth, terrain(X[:5] + np.array([3, 0])), atol=0.6)
    assert pd.read_csv("r.csv").misfit.abs().idxmax() == 700
    assert (
        "same site" in command("interpolate s.csv --value depth --cell 99 --smoothing 0", 1).stderr
    )
    assert "--inputs" in command("interpolate concrete.csv --value age --cell 1", 2).stderr


def test_degrees_meet_across_the_date_line(command):
    rng = np.random.RandomState(0)
    lon, lat = rng.uniform(-180, 180, 600), np.degrees(np.arcsin(rng.uniform(-1, 1, 600)))
    pd.DataFrame(
        {"lat": lat, "lon": lon, "t": np.cos(np.radians(lat)) * np.cos(np.radians(lon)) ** 2}
    ).to_csv("t.csv", index=False)
    command(
        "interpolate t.csv --value t --lonlat --at - -o out.csv", input="lon,lat\n180,0\n-180,0\n"
    )
    assert_allclose(pd.read_csv("out.csv").t, 1, atol=0.01)


@pytest.mark.parametrize(
    ("north", "east", "more"),
    [
        ("decimalLatitude", "decimalLongitude", ""),
        ("GPS Lat (deg)", "GPS Lon (deg)", ""),
        ("POINT_Y", "POINT_X", ""),
        ("lat", "lon", "--inputs lat,lon"),
    ],
)
def test_north_may_come_first(command, north, east, more):
    lat, lon = (np.random.default_rng(0).random((80, 2)) + np.array([50, 10])).T
    pd.DataFrame({north: lat, east: lon, "v": lat + 2 * lon}).to_csv("p.csv", index=False)
    words = f"interpolate p.csv --value v {more}"
    command(f"{words} --cell 0.25 -o g.asc")
    assert Path("g.asc").read_text().split()[5:8:2] == ["10", "50"]
    assert "header" in command(f"{words} --at -", 1, input="50.5,10.25\n").stderr
    if north != "POINT_Y":
        done = command(f"{words} --at -", input="Latitude,Longitude\n50.5,10.25\n")
        assert_allclose(np.array(done.stdout.split("\n")[1].split(","), float), [10.25, 50.5, 71])


def test_a_shared_depth_is_used_or_asked_about(command):
    points = pd.DataFrame(np.random.default_rng(0).random((60, 3)), columns=["x", "y", "depth_m"])
    points.assign(t=points.depth_m).to_csv("p.csv", index=False)
    points[:5].to_csv("q.csv", index=False)
    words = "interpolate p.csv --value t --at q.csv -o out.csv"
    assert "--inputs x,y,depth_m" in command(words, 2).stderr
    command(f"{words} --inputs x,y,depth_m")
    assert_allclose(pd.read_csv("out.csv").t, points.depth_m[:5])
    assert "depth_m" in command("interpolate p.csv --value t --cell 0.5").stderr


def test_it_says_what_it_chose_and_what_it_left_out(command):
    rng = np.random.default_rng(1)
    X, errors = rng.uniform(0, 100, (300, 2)), rng.choice([0.01, 0.2], 300)
    points = pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "sigma": errors})
    points["a"] = np.sin(X @ [0.1, 0.1]) + errors * rng.normal(size=300)
    points["b"] = X[:, 0]
    points.loc[5, "a"], points.loc[:2, "b"] = -9999, np.nan
    points.to_csv("p.csv", index=False)
    words = "interpolate p.csv --value a,b --error sigma --std --at - --residuals r.csv"
    done = command(words, input="x,y\n40,50\n")
    for phrase in "azimuth 13", "cross-validated", "line 7 (-9999)", "3 empty values":
        assert phrase in done.stderr
    header, row = (line.split(",") for line in done.stdout.split())
    assert header == ["x", "y", "a", "a_std", "b", "b_std"]
    assert_allclose(np.array(row, float), [40, 50, np.sin(9), 0, 40, 0], atol=0.01)
    assert list(np.flatnonzero(pd.read_csv("r.csv").a_outlier)) == [5]
