import itertools

import numpy as np
import pytest

from camrig import Director, FollowCamera, Pose

from support import assert_sound, every_axes, near, turns, world


@every_axes
def test_it_starts_behind_and_above_and_aims_ahead(axes):
    car = Pose.facing((0, 0, 0), axes.right, axes=axes)
    view = Director(FollowCamera(car, distance=3, height=4, look_ahead=1), axes=axes).update(1 / 60)
    near([view.position, view.forward], [world(axes, right=-3, up=4), world(axes, right=1, up=-1) / 2**0.5])
    near(view.subject, (0, 0, 0))


@every_axes
@pytest.mark.parametrize("fps", [15, 60, 240, "random"])
def test_it_trails_by_speed_times_lag_at_any_frame_rate(axes, fps):
    steps = np.random.default_rng(0).uniform(0.001, 0.2, 999) if fps == "random" else itertools.repeat(1 / fps)
    time = 0.0
    director = Director(FollowCamera(lambda: world(axes, forward=10 * time), distance=5, height=2), axes=axes)
    director.update(0)
    for dt in steps:
        time += dt
        view = director.update(dt)
        if time > 3:
            near(view.position, world(axes, forward=10 * time - 5 - 2.5, up=2), 1e-6)
        if time > 4:
            break


def test_a_hitch_does_not_throw_the_eye():
    camera = FollowCamera((0, 0, 0), distance=350, height=150)
    director = Director(camera)
    director.update(1 / 60)
    camera.distance = 500
    distances = [director.update(dt).position.z for dt in (1 / 60, 0.5, 1 / 60, 0.5, 100)]
    assert distances == sorted(distances)
    assert 350 < distances[0] < distances[-1] <= 500


@every_axes
def test_following_a_loop_the_loop_never_flips_and_ends_level(axes):
    angle = 0.0

    def plane():
        return Pose(world(axes, forward=np.sin(angle), up=-np.cos(angle)) * 30, axes.rotation(0, np.degrees(angle)))

    director = Director(FollowCamera(plane), axes=axes)
    views = []
    for frame in range(700):
        angle = min(frame / 600, 1) * 2 * np.pi
        views.append(director.update(1 / 60))
    assert turns(views).max() < 8
    near(np.dot(views[-1].right, axes.up), 0)
    assert np.dot(views[-1].up, axes.up) > 0.5


@every_axes
@pytest.mark.parametrize("height", [0, 10])
def test_with_no_distance_it_is_still_a_view(axes, height):
    director = Director(FollowCamera((0, 0, 0), distance=0, height=height, look_ahead=0), axes=axes)
    first = director.update(0.1)
    assert_sound(first)
    near(first.forward, -axes.up if height else axes.forward)
    near(director.update(0.1).up, first.up)
