"""Signed distances from scans, and their meshes, checked with trimesh."""

import numpy as np
import pytest
import trimesh

from rbfnet import RBFInterpolator
from support import sphere, torus

MAP_ORIGIN = np.array([512_345.0, 5_432_109.0, 1_200.0])


def solid(vertices, triangles):
    """trimesh merges vertices that coincide, so this fails if any do."""
    mesh = trimesh.Trimesh(vertices, triangles)
    assert len(mesh.vertices) == len(vertices)
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    return mesh


def field_of(function, count=600, **options):
    sites = np.random.default_rng(0).uniform(-1, 1, (count, 3))
    return RBFInterpolator(sites, function(*sites.T), **options)


@pytest.mark.parametrize("kernel", ["cubic", "linear"])
def test_a_sphere_and_a_torus_have_their_volumes_and_euler_numbers(kernel):
    for scan, cell, volume, euler in (
        (sphere(1000), 0.08, 4 / 3 * np.pi, 2),
        (torus(1500), 0.04, 2 * np.pi**2 * 0.3**2, 0),
    ):
        distance = RBFInterpolator.from_oriented_points(*scan, kernel=kernel)
        vertices, triangles = distance.isosurface(cell)
        mesh = solid(vertices, triangles)
        assert mesh.volume == pytest.approx(volume, rel=0.005)
        assert mesh.euler_number == euler
        assert np.abs(distance(vertices)).mean() < 0.001 * cell


def test_the_distance_is_negative_inside_and_has_unit_slope():
    points, normals = sphere(400)
    distance = RBFInterpolator.from_oriented_points(3 * points, 7 * normals, kernel="cubic")
    assert distance([[0, 0, 0]]) < -1
    assert distance([[9, 0, 0]]) > 1
    np.testing.assert_allclose(distance(3.1 * points), 0.1, atol=0.005)
    np.testing.assert_allclose(distance.gradient(3 * points), normals, atol=0.05)


def test_map_coordinates_give_the_same_mesh():
    points, normals = sphere(300)
    box = np.array([[-1.3, 1.31]] * 3)
    near, triangles = RBFInterpolator.from_oriented_points(points, normals).isosurface(0.1, 0, box)
    distance = RBFInterpolator.from_oriented_points(points + MAP_ORIGIN, normals)
    far, same = distance.isosurface(0.1, 0, box + MAP_ORIGIN[:, None])
    np.testing.assert_array_equal(same, triangles)
    np.testing.assert_allclose(far - MAP_ORIGIN, near, atol=1e-6)


def plate_of(thickness):
    """Its points are about 0.03 apart."""
    plate = trimesh.creation.box([1, 1, thickness])
    points, faces = trimesh.sample.sample_surface(plate, 2000, seed=1)
    return RBFInterpolator.from_oriented_points(points, plate.face_normals[faces])


def test_steps_never_pass_through_a_plate_far_thinner_than_the_spacing():
    with pytest.warns(UserWarning, match="far thinner"):
        distance = plate_of(0.004)
    depths, values = np.abs(distance.y[:, 2]), distance.d[:, 0]
    assert np.sum(values < 0) > 1900
    assert (depths[values < 0] < 0.002).all()


def test_a_plate_about_as_thick_as_the_spacing_stays_whole():
    mesh = solid(*plate_of(0.04).isosurface([0.02, 0.02, 0.01]))
    assert mesh.volume == pytest.approx(0.04, rel=0.03)
    assert mesh.euler_number == 2


def test_a_noisy_scan_grows_no_stray_surface():
    rng = np.random.default_rng(0)
    points, normals = (
        rng.normal(exact, noise) for exact, noise in zip(torus(2000), (0.01, 0.1), strict=True)
    )
    mesh = solid(*RBFInterpolator.from_oriented_points(points, normals).isosurface(0.05))
    assert mesh.volume == pytest.approx(2 * np.pi**2 * 0.3**2, rel=0.01)
    assert mesh.euler_number == 0


def test_a_hole_is_filled_and_a_small_far_part_is_found():
    points, normals = sphere(800)
    kept = points[:, 2] < 0.8
    grain = sphere(60)[0]
    distance = RBFInterpolator.from_oriented_points(
        np.r_[points[kept], 0.12 * grain + [9.03, 0.37, 0.21]], np.r_[normals[kept], grain]
    )
    mesh = solid(*distance.isosurface(0.05))
    assert mesh.euler_number == 4
    assert mesh.volume == pytest.approx(4 / 3 * np.pi, rel=0.01)


def test_contacts_need_few_normals():
    plan = np.random.default_rng(0).uniform(0, 1000, (80, 2))
    contacts = np.c_[plan, 0.2 * plan[:, 0]]
    normals = np.full((80, 3), np.nan)
    normals[:5] = [-0.2, 0, 1]
    vertices, _ = RBFInterpolator.from_oriented_points(
        contacts, normals, kernel="cubic"
    ).isosurface(40, close=None)
    within = ((vertices[:, :2] > 100) & (vertices[:, :2] < 900)).all(axis=1)
    np.testing.assert_allclose(vertices[within, 2], 0.2 * vertices[within, 0], atol=0.5)


def test_normals_that_point_both_ways_get_a_warning():
    points, normals = sphere(3000)
    normals[::2] *= -1
    with pytest.warns(UserWarning, match="turn them all outward"):
        RBFInterpolator.from_oriented_points(points, normals, neighbors=20, kernel="linear")


def test_the_bounds_close_either_side_of_a_plane_through_the_nodes():
    plane, box = field_of(lambda x, y, z: z + 0 * x * y, 50), [[-1, 1]] * 3
    assert solid(*plane.isosurface(0.25, 0.5, box)).volume == pytest.approx(6, rel=1e-4)
    above = solid(*plane.isosurface(0.25, 0.5, box, close="above"))
    assert above.volume == pytest.approx(-2, rel=1e-4)
    sheet = trimesh.Trimesh(*plane.isosurface(0.25, 0.5, box, close=None))
    assert sheet.area == pytest.approx(4, rel=1e-3)
    np.testing.assert_allclose(sheet.vertices[:, 2], 0.5, atol=1e-4)
    assert (sheet.face_normals[sheet.area_faces > 1e-4, 2] > 0.99).all()


@pytest.mark.parametrize("close", ["below", "above"])
@pytest.mark.parametrize("cell", [0.19, 0.043])
def test_any_field_gives_a_closed_mesh_of_the_right_volume(cell, close):
    """Noise meets every case of a cube, and the box's edges and corners."""
    rng = np.random.default_rng(1)
    noise = field_of(lambda x, *_: rng.normal(size=len(x)), 1200, kernel="linear")
    box = np.array([[-1, 0.9], [-0.8, 1], [-1, 1]])
    volume = solid(*noise.isosurface(cell, 0.1, box, close=close)).volume
    below = np.mean(noise(rng.uniform(*box.T, (30_000, 3))) < 0.1)
    share = below if close == "below" else below - 1
    assert volume / np.ptp(box, axis=1).prod() == pytest.approx(share, abs=0.025)


def test_a_peak_inside_the_bounds_gives_only_its_own_surface():
    peak = field_of(lambda x, y, z: -(x**2) - y**2 - z**2, 100, kernel="quintic")
    mesh = solid(*peak.isosurface(0.02, -0.25))
    assert mesh.volume == pytest.approx(-np.pi / 6, rel=0.002)


def test_refusals():
    field = field_of(lambda x, y, z: x + y + z, 30)
    with pytest.warns(UserWarning, match="mesh is empty"):
        assert [part.shape for part in field.isosurface(0.5, 99)] == [(0, 3), (0, 3)]
    for arguments, text in (
        ((0,), "positive size"),
        ((0.1, np.nan), "finite"),
        ((0.1, 0, [0, 0, 1, 1]), "6 numbers"),
        ((1e-5,), "larger cell"),
        ((1e-9,), "larger cell"),
    ):
        with pytest.raises(ValueError, match=text):
            field.isosurface(*arguments)
    with pytest.raises(ValueError, match="three coordinates"):
        RBFInterpolator(field.y[:, :2], field.d).isosurface(0.1)
    with pytest.raises(ValueError, match="shape of `points`"):
        RBFInterpolator.from_oriented_points(field.y, field.y[:, :2])
    with pytest.raises(ValueError, match="every normal"):
        RBFInterpolator.from_oriented_points(field.y, 0 * field.y)
