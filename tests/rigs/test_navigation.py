"""An orbit camera as a model viewer's."""

import itertools

import numpy as np
import pytest

from camrig import Controls, Director, Lens, OrbitCamera

from support import every_axes, near, world
from support.geometry import level

SIZE = (800, 600)
both_lenses = pytest.mark.parametrize(
    "lens", [Lens(), Lens(ortho_height=10), Lens(shift=(0.4, -0.2))], ids=["perspective", "ortho", "shifted"]
)


def viewer(axes, lens, size=SIZE, **settings):
    camera = OrbitCamera((0, 0, 0), **{"yaw": 25} | settings)
    director = Director(camera, axes=axes, lens=lens)
    return camera, director, director.update(0, viewport=size)


@every_axes
@both_lenses
def test_a_pan_drags_the_pivots_plane_with_the_cursor(axes, lens):
    _, director, before = viewer(axes, lens)
    x, y, *_ = before.project((0, 0, 0))
    near(director.update(0.1, Controls(pan=(30, -70))).project((0, 0, 0))[:2], (x + 30, y - 70))


@every_axes
@both_lenses
def test_zoom_keeps_the_point_under_the_cursor(axes, lens):
    _, director, before = viewer(axes, lens)
    point, beside = (before.unproject(pixel, depth=8) for pixel in [(100, 450), (110, 450)])
    view = director.update(0.1, Controls(zoom=3, cursor=(100, 450)))
    near(view.project(point)[:2], (100, 450))
    near(view.project(beside).x, 100 + 10 / 0.8**3)


@every_axes
@both_lenses
def test_zoom_to_the_cursor_never_takes_the_pivot_out_of_its_box(axes, lens):
    _, director, _ = viewer(axes, lens, pivot_limits=((-1, -1, -1), (1, 1, 1)))
    for _ in range(100):
        assert np.abs(np.array(director.update(1 / 60, Controls(zoom=1, cursor=(0, 0))).subject)).max() <= 1


@every_axes
def test_zoom_to_the_cursor_closes_on_a_far_surface(axes):
    _, _, first = viewer(axes, Lens(), yaw=0, pitch=0)
    eye = np.array(first.position)
    point = eye + 100 * np.array(first.ray((600, 200)).direction)
    wall = level(axes, ((0, 0, point @ axes.forward + 0.5), (900, 900, 1)))
    _, director, _ = viewer(axes, Lens(), yaw=0, pitch=0, surface=wall.collider)
    for _ in range(10):
        view = director.update(1 / 60, Controls(zoom=1, cursor=(600, 200)))
    near(np.linalg.norm(point - view.position), 10.74, 0.005)
    near(view.project(point)[:2], (600, 200), 1e-6)


@every_axes
@both_lenses
@pytest.mark.parametrize("size", [(300, 600), (1200, 600)])
def test_fit_shows_every_corner_with_one_at_the_margin(axes, lens, size):
    camera, director, _ = viewer(axes, lens, size)
    camera.fit(((3, 3, 3), (4, 8, 5)), margin=0.1)
    seen = director.update(0).project(np.array(list(itertools.product((3, 4), (3, 8), (3, 5))), float))
    assert seen.visible.all()
    near(np.abs([2 * seen.x / size[0] - 1, 2 * seen.y / size[1] - 1]).max(), 0.9)


@every_axes
@both_lenses
def test_a_huge_plane_is_still_between_the_clip_planes_after_a_deep_zoom(axes, lens):
    camera, director, _ = viewer(axes, lens)
    half = np.abs(world(axes, 5e5, 0, 5e5))
    camera.fit((-half, half))
    assert director.update(0).project(np.array([half, -half])).visible.all()
    view = director.update(0, Controls(zoom=np.log(1e-6) / np.log(0.8)))
    depths = view.project(np.array([(0, 0, 0), view.forward * 1e5])).depth
    assert (view.lens.near < depths).all() and (depths < view.lens.far).all()


@every_axes
@both_lenses
@pytest.mark.parametrize("lag", [0, 0.2])
def test_a_new_pivot_leaves_the_picture_still_and_then_stays_on_its_pixel(axes, lens, lag):
    camera, director, before = viewer(axes, lens, lag=lag)
    picked = before.unproject((150, 500), depth=5)
    camera.pivot_on(picked)
    near(director.update(0.1).view_matrix(), before.view_matrix())
    near(director.update(0.1, Controls(yaw=70, pitch=-30)).project(picked)[:2], (150, 500), 1e-6)
    camera.recenter()
    near(director.update(1e9).subject, (0, 0, 0), 1e-6)
