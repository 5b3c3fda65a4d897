import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from camrig import CamrigError, Lens, Pose, View, Viewport

from support import every_axes, near, world

LENSES = [
    Lens(),
    Lens(fov=100, near=0.5, far=80, shift=(0.3, -0.6), pixel_aspect=1.1),
    Lens(ortho_height=12, near=-2, far=90, shift=(-0.2, 0.4)),
]
every_lens = pytest.mark.parametrize("lens", LENSES, ids=["plain", "shifted", "orthographic"])
AHEAD = View(Pose((0, 0, 0)), viewport=(800, 600))


def tilted(lens, axes=AHEAD.axes):
    return View.look_at(
        (3, 4, 5), (-1, 0.5, 2), up=(0.2, 1, 0.4), lens=lens, axes=axes, viewport=Viewport(640, 360, 30, 20)
    )


@every_axes
def test_right_and_up_in_the_world_are_right_and_up_on_the_screen(axes):
    view = View.look_at((0, 0, 0), axes.forward, axes=axes, lens=Lens(fov=90), viewport=(800, 600))
    near(view.project(world(axes, right=1, up=2, forward=4)), (400 + 75, 300 - 150, 4, True))
    near(np.array(view.view_matrix()) @ [*world(axes, right=1, up=2, forward=4), 1], (1, 2, -4, 1))


def test_projection_is_glfrustum():
    left, right, bottom, top, n, f = 0.0, 2.0, -0.75, 0.75, 1.0, 50.0
    lens = Lens(fov=math.degrees(2 * math.atan(top)), near=n, far=f, shift=(1, 0))
    view = AHEAD.replace(lens=lens)
    frustum = [
        [2 * n / (right - left), 0, (right + left) / (right - left), 0],
        [0, 2 * n / (top - bottom), 0, 0],
        [0, 0, -(f + n) / (f - n), -2 * f * n / (f - n)],
        [0, 0, -1, 0],
    ]
    near(view.projection_matrix(), frustum, 1e-14)
    # Picking must not ignore an off-centre frustum.
    near(view.ray().direction, np.array([1, 0, -1]) / 2**0.5)
    near(view.ray((400, 300)).origin, (1, 0, -1))


@every_lens
@pytest.mark.parametrize(("clip", "ends"), [("opengl", (-1, 1)), ("zero_to_one", (0, 1)), ("reversed", (1, 0))])
def test_the_clip_convention_is_explicit(lens, clip, ends):
    matrix = np.array(AHEAD.replace(lens=lens).projection_matrix(clip))
    clipped = matrix @ [[0, 0], [0, 0], [-lens.near, -lens.far], [1, 1]]
    near(clipped[2] / clipped[3], ends)


def test_an_infinite_far_plane():
    view = AHEAD.replace(lens=Lens(near=0.5, far=math.inf))
    near(np.array(view.projection_matrix("reversed"))[2], (0, 0, 0, 0.5))
    assert view.project((0, 0, -1e30)).visible
    near(view.unproject((400, 300), z=0.5), (0, 0, -1))
    with pytest.raises(CamrigError, match="z"):
        view.unproject((400, 300), z=1)


@every_axes
@every_lens
def test_project_and_unproject_agree_with_the_matrices(axes, lens):
    view = tilted(lens, axes)
    points = np.random.default_rng(1).uniform(-9, 9, (300, 3))
    clip = np.column_stack([points, np.ones(300)]) @ np.array(view.projection_matrix() * view.view_matrix()).T
    inside = (np.abs(clip[:, :3]) <= clip[:, 3:]).all(axis=1)
    ndc = (clip[:, :3] / clip[:, 3:])[inside]
    pixels = np.column_stack([30 + (ndc[:, 0] + 1) * 320, 20 + (1 - ndc[:, 1]) * 180])
    assert 10 < inside.sum() < 290

    many = view.project(points)
    assert (many.visible == inside).all()
    near(np.column_stack([many.x, many.y])[inside], pixels)
    near(view.unproject(pixels, z=(ndc[:, 2] + 1) / 2), points[inside])
    near(view.unproject(pixels, depth=many.depth[inside]), points[inside])
    near([view.project(point) for point in points], np.column_stack(many), 1e-6)
    near(view.unproject(pixels[0], z=(ndc[0, 2] + 1) / 2), points[inside][0])

    rays = view.ray(pixels)
    near(np.cross(points[inside] - rays.origin, rays.direction), 0)
    near(view.project(rays.origin).depth, lens.near)
    near([view.ray(pixels[3]).origin, view.ray(pixels[3]).direction], [rays.origin[3], rays.direction[3]])


def test_an_image_of_pixels_keeps_its_shape():
    grid = np.stack(np.meshgrid(np.arange(8) + 0.5, np.arange(6) + 0.5), axis=-1)
    assert AHEAD.ray(grid).direction.shape == (6, 8, 3)
    assert AHEAD.project(AHEAD.unproject(grid, depth=np.ones((6, 8)))).x.shape == (6, 8)
    assert AHEAD.project(np.empty((0, 3))).visible.shape == (0,)


def test_what_is_behind_the_viewer_is_not_visible():
    behind = AHEAD.project((0, 0, 5))
    assert (behind.visible, behind.depth) == (False, -5)
    assert AHEAD.project((1, 0, 5)).x > 400
    at_the_eye = [AHEAD.project((0, 0, 0)), AHEAD.project((1, 1, 0))]
    assert np.isfinite(at_the_eye).all()
    assert not any(point.visible for point in at_the_eye)


@every_axes
def test_intrinsics_and_extrinsics_are_the_pinhole_model(axes):
    k = [[520.0, 0, 301.5], [0, 545.0, 255.25], [0, 0, 1]]
    view = View.look_at((3, 4, 5), (0, 0, 0), axes=axes, lens=Lens.from_intrinsics(k, (640, 480)), viewport=(640, 480))
    near(view.intrinsics(), k)
    point = np.array(view.position + view.right * 0.5 - view.up * 0.25 + view.forward * 2)
    near(np.array(view.extrinsics()) @ [*point, 1], (0.5, 0.25, 2, 1))
    near(view.project(point)[:2], (301.5 + 520 * 0.25, 255.25 + 545 * 0.125))


@given(st.floats(10, 10000), st.floats(0, 1024), st.floats(0, 768))
def test_unprojection_is_right_to_the_far_plane_and_far_from_the_origin(depth, x, y):
    eye = np.array([1e6 + 0.1, -1e6, 1e6])
    view = View(Pose(eye), lens=Lens(fov=90, near=10, far=10000), viewport=(1024, 768))
    z = (1 / 10 - 1 / depth) / (1 / 10 - 1 / 10000)
    near(view.unproject((x, y), z=z) - eye, np.array([(x - 512) / 384, (384 - y) / 384, -1]) * depth, 1e-7)


@every_axes
def test_the_listener_hears_from_the_view(axes):
    view = View.look_at(world(axes, up=2), world(axes, up=2, right=1), axes=axes)
    listener = view.listener
    near([listener.position, listener.forward, listener.up], [world(axes, up=2), axes.right, axes.up])
    near(listener.relative(world(axes, forward=3, up=2)), (-3, 0, 0))


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("eye and target", lambda: View.look_at((1, 1, 1), (1, 1, 1))),
        ("clip", lambda: AHEAD.projection_matrix("vulkan")),
        ("depth or z", lambda: AHEAD.unproject((1, 1))),
        ("depth or z", lambda: AHEAD.unproject((1, 1), depth=1, z=0.5)),
        ("depth or z", lambda: AHEAD.unproject(np.ones((4, 2)), depth=np.ones(3))),
        ("z", lambda: AHEAD.unproject((1, 1), z=1.5)),
        ("pixel", lambda: AHEAD.ray((1, math.nan))),
        ("point", lambda: AHEAD.project(np.array([[0, 0, math.nan]]))),
        ("point", lambda: AHEAD.project(np.ones((5, 2)))),
        ("orthographic", lambda: AHEAD.replace(lens=Lens(ortho_height=2)).intrinsics()),
        ("lens", lambda: AHEAD.replace(lens=60)),
    ],
)
def test_bad_input_is_named(name, call):
    with pytest.raises(CamrigError, match=name):
        call()
