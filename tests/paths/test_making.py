import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import camrig
from camrig import Axes, CamrigError, Director, Lens, paths
from camrig.paths import CameraPath, Keyframe, PathCamera

from support import assert_sound, degrees_between, every_axes, near, turns, world
from support.paths import TO_OPENCV, matrices, speeds


def test_the_camera_does_not_rush_between_distant_keys():
    path = paths.from_keyframes([Keyframe((x, 0, 0), (5, 0, -10)) for x in (0, 1, 10)], seconds=10)
    near(path.positions[:, 0], path.times, 1e-3)
    near(path.at(3.21).position, (3.21, 0, 0), 1e-3)
    assert (len(path), path.fps, path.duration) == (301, 30, 10)


@every_axes
def test_a_loop_has_even_steps_and_does_not_repeat_its_first_pose(axes):
    path = paths.orbit(aim := world(axes, 1, 2, 3), radius=5, seconds=4, fps=30, axes=axes)
    assert (len(path), path.duration, path.closed) == (120, 4, True)
    near(turns([*path, path[0]]), 3, 1e-6)
    near([view.project(aim)[:3] for view in path], [(640, 360, 5)] * 120)
    near(path.at(4.5).position, aim + world(axes, -5 * math.sqrt(0.5), 0, -5 * math.sqrt(0.5)))


def test_a_spiral_goes_from_its_first_radius_and_height_to_its_last():
    path = paths.spiral((0, 0, 0), radius=(6, 2), height=(0, 4), turns=3, seconds=6)
    near(path.positions[[0, 90, -1]], [(0, 0, 6), (0, 2, -4), (0, 4, 2)])
    near([view.right.y for view in path], 0)


def test_a_dolly_zoom_keeps_the_subjects_size():
    path = paths.dolly_zoom((0, 0, 10), (0, 0, 0), fov=(20, 90))
    near(path.fovs[[0, -1]], (20, 90))
    near([view.project((0, 1, 0)).y for view in path], 360 - 36 / math.tan(math.radians(10)))


def keys(axes):
    return [
        Keyframe(world(axes, 0, 2, -6), world(axes, 0, 1, 0), fov=60),
        Keyframe(world(axes, 5, 3, 0), world(axes, 0, 1, 0), time=3, hold=1),
        Keyframe(world(axes, 0, 2, 6), world(axes, 0, 1, 0), fov=30),
        Keyframe(world(axes, -6, 4, 2), world(axes, -30, 0, -20), time=9),
        Keyframe(world(axes, -6, 4, -5), world(axes, 9, 6, -9), time=12, roll=10),
    ]


@every_axes
def test_keyframes_are_met_on_time_and_held(axes):
    path = paths.from_keyframes(listed := keys(axes), axes=axes)
    for time, key in (0, listed[0]), (3, listed[1]), (3.6, listed[1]), (9, listed[3]), (12, listed[4]):
        near(path.at(time).position, key.eye)
        near(path.at(time).project(key.aim)[:2], (640, 360), 1e-6)
    near([path.at(0).lens.fov, path.at(12).lens.fov], (60, 30))
    near(np.dot(path.at(12).right, axes.up), -math.sin(math.radians(10)) * math.cos(math.atan2(2, math.hypot(15, 4))))
    near([np.dot(path.at(time).right, axes.up) for time in np.linspace(0, 9, 50)], 0)
    near([path.at(time).project(listed[0].aim)[:2] for time in np.linspace(0, 5, 50)], [(640, 360)] * 50, 1e-6)


@pytest.mark.parametrize("closed", [False, True])
def test_neither_speed_nor_turning_jumps(closed):
    path = paths.from_keyframes(keys(Axes.Y_UP), closed=closed)
    pace, turning = speeds(path)
    if closed:
        pace, turning = np.roll(pace, 99), np.roll(turning, 99, axis=0)
    assert np.abs(np.diff(pace)).max() < 0.02 * pace.max()
    assert np.abs(np.diff(turning, axis=0)).max() < 0.03 * np.abs(turning).max()


def test_ease_starts_and_ends_at_rest():
    pace, _ = speeds(paths.from_keyframes([(0, 0, 0), (4, 0, 0), (9, 0, 3)], ease=True))
    assert max(pace[0], pace[-1]) < 0.01 * pace.max()


def test_a_small_re_aim_goes_the_short_way_and_a_pan_takes_time():
    sights = [Axes.Y_UP.rotation(yaw) * Axes.Y_UP.forward for yaw in (179, -179, -60)]
    path = paths.from_keyframes([Keyframe((0, 0, 0), sight) for sight in sights])
    near(turns(path).sum(), 121, 1e-3)
    assert turns(path).max() * 30 < 60


def test_flying_over_the_aim_is_no_whip():
    path = paths.from_keyframes([Keyframe((x, 3, 0), (0, 0, 0)) for x in (-5, 5)], seconds=4)
    assert turns(path).max() * 30 < 100


def test_with_no_aim_it_looks_where_it_goes():
    path = paths.from_keyframes([(0, 0, 0), (5, 1, 0), (9, 1, 6), (5, 0, 12)], fps=200)
    assert degrees_between([view.forward for view in path][:-1], np.diff(path.positions, axis=0)).max() < 0.5


point = st.tuples(*[st.sampled_from([-3.0, 0.0, 0.0, 1e-9, 2.0, 1e6])] * 3)


@given(st.lists(st.tuples(point, st.none() | point, st.sampled_from([0, 0, 1])), min_size=1, max_size=5), st.booleans())
def test_any_keyframes_give_sound_views_or_a_clear_error(rows, closed):
    try:
        path = paths.from_keyframes([Keyframe(e, a, hold=h) for e, a, h in rows], closed=closed, fps=5)
    except CamrigError as error:
        assert "aim" in str(error)
        return
    for view in path:
        assert_sound(view)


def test_a_recording_has_the_directors_views_and_cuts():
    def direct():
        shots = {"a": camrig.OrbitCamera((0, 0, 0), auto_rotate=40), "b": camrig.FixedCamera((50, 0, 0))}
        director = Director(shots, axes=Axes.Z_UP, lens=Lens(fov=41, shift=(0.1, 0)))
        director.play(camrig.Cutscene([camrig.Cue("a", 0.95), camrig.Cue("b", 1)]))
        return director

    path, again = paths.record(direct(), 2, fps=10, viewport=(300, 200)), direct()
    for index, view in enumerate(path):
        expected = again.update(0.1 if index else 0, viewport=(300, 200))
        near(view.projection_matrix() * view.view_matrix(), expected.projection_matrix() * expected.view_matrix())
    assert [index for index, view in enumerate(path) if view.cut] == [10]
    near(path.at(0.97).position, path[9].position)
    assert path.length < 10
    player = Director(PathCamera(path), axes=Axes.Z_UP)
    assert [player.update(dt).cut for dt in (0, 0.9, 0.07, 0.07, 0.07)] == [True, False, False, True, False]


@every_axes
def test_matrices_are_the_inverse_of_view_matrices(axes):
    path = paths.from_keyframes(keys(axes), axes=axes, fps=2)
    near(path.matrices(), [np.linalg.inv(np.array(view.view_matrix())) for view in path])
    near(path.matrices("opencv"), [np.linalg.inv(np.array(view.extrinsics())) for view in path])
    near(
        paths.from_matrices(path.matrices() @ TO_OPENCV * (2, 2, 2, 1), camera="opencv", axes=axes).matrices(),
        path.matrices(),
    )


def test_a_path_camera_plays_pauses_seeks_and_loops():
    rig = PathCamera(paths.from_keyframes([(0, 0, 0), (8, 0, 0)], seconds=8), rate=2)
    director = Director(rig, lens=Lens(fov=33))
    assert director.update(1).lens.fov == 33
    rig.paused = True
    near(director.update(1).position.x, 2, 1e-6)
    rig.restart()
    near(director.update(9).position.x, 8)
    assert rig.finished
    rig.loop = True
    near(director.update(0.5).position.x, 1, 1e-6)
    assert director.view.cut


@pytest.mark.parametrize(
    ("axes", "eye"),
    [(Axes.Z_UP, (1, 2, 3)), (Axes.ROS, (1, 2, 3)), (Axes.Y_UP, (1, 3, -2)), (Axes.Y_UP_LEFT, (1, 3, 2))],
)
def test_a_path_is_stood_upright_in_its_directors_world(axes, eye):
    path = paths.from_keyframes([Keyframe((1, 2, 3), (0, 0, 3))], axes=Axes.Z_UP)
    view = Director(PathCamera(path), axes=axes).update(0)
    near([view.position, view.up], [eye, axes.up])
    near(view.project(np.array(axes.up) * 3)[:2], (640, 360))


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Keyframe((0, 0, 0), (0, 0, 0)), "aim"),
        (lambda: Keyframe((0, 0, math.nan)), "eye"),
        (lambda: paths.from_keyframes([]), "keyframes"),
        (lambda: paths.from_keyframes([Keyframe((0, 0, 0), time=2, hold=3), Keyframe((1, 0, 0), time=4)]), "holds"),
        (lambda: paths.from_keyframes([(0, 0, 0), (1, 0, 0)], seconds=1e9), "poses"),
        (lambda: paths.orbit((0, 0, 0), radius=0), "radius"),
        (lambda: paths.orbit((0, 0, 0), radius=1, fov=200), "fov"),
        (lambda: CameraPath([(0, 0, 0)] * 2, wxyz=[(1, 0, 0, 0)] * 2, times=(1, 0)), "times"),
        (lambda: CameraPath([(0, 0, 0)] * 2, wxyz=[(1, 0, 0, 0)]), "wxyz"),
        (lambda: paths.from_matrices(matrices() * (1, 1, -1, 1)), "mirrored"),
        (lambda: paths.from_matrices(matrices().transpose(0, 2, 1)), "transposed"),
        (lambda: PathCamera("flight.toml"), "load"),
    ],
)
def test_bad_input_is_named(make, named):
    with pytest.raises(CamrigError, match=named):
        make()
