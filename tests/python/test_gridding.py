"""The interpolate command."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from support import ROOT, UTM, survey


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


def test_the_example(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/survey.py", tmp_path / "f.png"], check=True)
    assert (tmp_path / "f.png").stat().st_size > 10_000
