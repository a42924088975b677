"""Scans and meshes as files, from Python and the command."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import trimesh

from rbfnet import RBFInterpolator, read_ply, write_mesh
from support import sphere

NAMES = ["x", "y", "z", "nx", "ny", "nz"]
ORIGIN = np.array([512_345.0, 5_432_109.0, 1_200.0])


def scan():
    points, normals = sphere(300)
    return pd.DataFrame(np.c_[points + ORIGIN, normals], columns=NAMES)


def ply_bytes(table, encoding, newline="\n"):
    """With faces before the vertices, and a colour among the coordinates."""
    lines = ["ply", f"format {encoding} 1.0", "comment scanned", "element face 1"]
    lines += ["property list uchar int vertex_indices", f"element vertex {len(table)}"]
    lines += ["property uchar red", *(f"property float64 {name}" for name in table), "end_header"]
    if encoding == "ascii":
        lines += ["3 0 1 2", *(" ".join(map(str, [7, *row])) for row in table.to_numpy())]
    header = (newline.join(lines) + newline).encode()
    if encoding == "ascii":
        return header
    order = "<" if "little" in encoding else ">"
    rows = (b"\7" + row.astype(order + "f8").tobytes() for row in table.to_numpy())
    return header + b"\3" + np.arange(3, dtype=order + "i4").tobytes() + b"".join(rows)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_every_spelling_of_ply_reads_alike(tmp_path, encoding, newline):
    path, whole = tmp_path / "scan.ply", ply_bytes(scan(), encoding, newline)
    path.write_bytes(whole)
    pd.testing.assert_frame_equal(pd.DataFrame(read_ply(path))[NAMES], scan())
    path.write_bytes(whole[:-130])
    with pytest.raises(ValueError, match=r"vertex 29\d of 300 is"):
        read_ply(path)


def test_damaged_ply_headers_name_their_fault(tmp_path):
    whole = ply_bytes(scan(), "ascii")
    for damaged, text in (
        (b"x,y,z\n1,2,3\n", "not a PLY file"),
        (whole[:60], "within its header"),
        (whole.replace(b"float64", b"real"), "type 'real'"),
        (whole.replace(b"ascii", b"morse"), "format 'morse'"),
        (whole.replace(b"vertex 300", b"vertex many"), "no count"),
        (whole.replace(b"vertex 300", b"vertex 99999999999"), "cut off"),
        (whole.replace(b"vertex 300", b"point 300"), "no vertices"),
    ):
        (tmp_path / "scan.ply").write_bytes(damaged)
        with pytest.raises(ValueError, match=text):
            read_ply(tmp_path / "scan.ply")


def test_files_pass_both_ways_with_trimesh(tmp_path):
    ball = trimesh.creation.icosphere(2)
    ball.export(tmp_path / "theirs.ply", vertex_normal=True)
    read = pd.DataFrame(read_ply(tmp_path / "theirs.ply"))
    np.testing.assert_allclose(read[NAMES], np.c_[ball.vertices, ball.vertex_normals], atol=1e-6)
    for name in ("ours.ply", "ours.OBJ"):
        write_mesh(tmp_path / name, ball.vertices + ORIGIN, ball.faces)
        loaded = trimesh.load(tmp_path / name, process=False)
        np.testing.assert_array_equal(loaded.vertices, ball.vertices + ORIGIN)
        np.testing.assert_array_equal(loaded.faces, ball.faces)
    with pytest.raises(ValueError, match=r"as \.ply or \.obj"):
        write_mesh(tmp_path / "ours.stl", ball.vertices, ball.faces)
    with pytest.raises(ValueError, match="names vertex"):
        write_mesh(tmp_path / "ours.ply", ball.vertices[:5], ball.faces)


def test_the_command_meshes_a_scan_from_any_file_as_python_does(command):
    table = scan()
    Path("scan.ply").write_bytes(ply_bytes(table, "binary_little_endian"))
    Path("scan.ply.gz").write_bytes(gzip.compress(ply_bytes(table, "ascii")))
    table.to_csv("scan.xyz", sep=" ", header=False, index=False)
    named = table.set_axis(["Easting", "Northing", "Elevation", "I", "J", "K"], axis=1)
    named.to_csv("contacts.csv", sep=";", decimal=",", index=False)
    distance = RBFInterpolator.from_oriented_points(table[NAMES[:3]], table[NAMES[3:]])
    vertices, triangles = distance.isosurface(0.2)
    for words in (
        "scan.ply",
        "scan.ply.gz --normals nx,ny,nz --iso 0",
        "scan.xyz --normals x3,x4,x5",
        "contacts.csv --normals i,j,k",
    ):
        command(f"interpolate {words} --cell 0.2 -o mesh.obj")
        mesh = trimesh.load("mesh.obj", process=False)
        np.testing.assert_array_equal(mesh.vertices, vertices)
        np.testing.assert_array_equal(mesh.faces, triangles)
    command("interpolate scan.ply --at scan.ply -o distances.csv")
    np.testing.assert_allclose(pd.read_csv("distances.csv").distance, 0, atol=1e-7)
    np.testing.assert_allclose(distance(table[["z", "x", "y"]]), 0, atol=1e-7)


def test_the_command_meshes_a_level_of_a_value(command):
    table = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (400, 3)), columns=NAMES[:3])
    table.assign(grade=np.square(table).sum(axis=1)).to_csv("assays.csv", index=False)
    base = "interpolate assays.csv --value grade"
    command(f"{base} --iso 0.49 --cell 0.05 -o shell.ply")
    assert trimesh.load("shell.ply").volume == pytest.approx(4 / 3 * np.pi * 0.7**3, rel=0.01)
    command(f"{base} --iso 0.49 --cell 0.05 --bounds=-1,-1,0,1,1,1 --close none -o half.ply")
    assert trimesh.load("half.ply").area == pytest.approx(2 * np.pi * 0.49, rel=0.01)
    for words, status, text in (
        ("--iso -5 --cell 0.2 -o shell.ply", 1, "was not written"),
        ("--iso 1 --cell 0.2 -o shell.csv", 2, "is for a mesh"),
        ("--iso 1 -o shell.ply", 2, "needs --cell"),
        ("--cell 0.2 --std -o shell.ply", 2, "not for a mesh"),
        ("--cell 0.2 --inputs x,y -o shell.ply", 2, "three coordinates"),
        ("--cell 0.2 --normals x,y,z -o shell.ply", 2, "does not go with normals"),
    ):
        assert text in command(f"{base} {words}", status).stderr
    assert trimesh.load("shell.ply").is_watertight
