import itertools

import numpy as np
import pytest

from camrig import CamrigError, Confine, Controls, Director, FollowCamera, Lens, OrbitCamera

from support import every_axes, near, world


@every_axes
def test_a_box_holds_the_eye_and_the_subject_stays_where_it_was_on_the_screen(axes):
    free, held = (
        Director(FollowCamera((0, 0, 0)), axes=axes, after=after) for after in ([], [Confine(((-2,) * 3, (2,) * 3))])
    )
    view = held.update(0)
    near(view.position, world(axes, up=2, forward=-2))
    near(view.project((0, 0, 0))[:2], free.update(0).project((0, 0, 0))[:2], 1e-6)
    near(np.dot(view.right, axes.up), 0)


def test_a_sphere_holds_the_eye():
    director = Director(OrbitCamera((1, 0, 0), distance=9), after=[Confine(center=(1, 2, 0), radius=4)])
    for _ in range(40):
        view = director.update(0.1, Controls(yaw=17, pitch=2))
        near(np.linalg.norm(np.array(view.position) - (1, 2, 0)), 4)
        near(view.project((1, 0, 0))[:2], (640, 360), 1e-6)


def test_a_soft_boundary_slows_the_eye_with_no_jolt():
    target = np.zeros(3)
    director = Director(OrbitCamera(target), after=[Confine(((-9, -9, -9), (5, 9, 9)), softness=2)])
    xs = []
    for target[0] in np.arange(0, 20, 0.05):
        xs.append(director.update(0.01).position.x)
    near(xs[:60], np.arange(0, 3, 0.05))
    assert 4.99 < max(xs) <= 5
    assert np.abs(np.diff(xs, 2)).max() < 0.002


@pytest.mark.parametrize("target", [(-50, 3, 0), (50, 50, 0), (20, -9, 0)])
def test_an_orthographic_window_stays_inside_a_flat_level(target):
    director = Director(
        OrbitCamera(target, pitch=0), lens=Lens(ortho_height=9), after=[Confine(((0, 0, 0), (40, 12, 0)))]
    )
    view = director.update(0)
    corners = np.array([view.unproject(pixel, depth=8) for pixel in itertools.product((0, 1280), (0, 720))])
    near(corners.mean(axis=0), np.clip(target, (8, 4.5, 0), (32, 7.5, 0)))


def test_a_window_larger_than_the_level_is_centred_on_it():
    director = Director(
        OrbitCamera((9, 9, 0), pitch=0), lens=Lens(ortho_height=50), after=[Confine(((0, 0, 0), (4, 2, 0)))]
    )
    near(director.update(0).position, (2, 1, 8))


def test_it_needs_a_region():
    with pytest.raises(CamrigError, match="bounds"):
        Confine()


@pytest.mark.parametrize("yaw", [0, 40])
@pytest.mark.parametrize("target", [(49, 0, 49), (-60, 0, 0)])
def test_a_tilted_orthographic_view_sees_no_ground_outside_the_level(yaw, target):
    confine = Confine(((-50, -1, -50), (50, 20, 50)))
    view = Director(OrbitCamera(target, pitch=-35, yaw=yaw), lens=Lens(ortho_height=12), after=[confine]).update(0)
    rays = [view.ray(pixel) for pixel in itertools.product((0, 1280), (0, 720))]
    near(np.abs([ray.at(-ray.origin.y / ray.direction.y) for ray in rays]).max(), 50)
