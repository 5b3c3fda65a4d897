import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from camrig import Axes, CamrigError, Pose, View, paths
from camrig.paths import Keyframe

from support import every_axes, near, turns, world
from support.paths import matrices, photographs, speeds

TIMES = np.cumsum(np.random.default_rng(0).uniform(0.01, 1, 12))


def test_between_poses_it_agrees_with_scipy_whatever_the_quaternions_signs():
    poses, wanted = matrices(), np.linspace(TIMES[0], TIMES[-1], 200)
    wxyz = Rotation.from_matrix(poses[:, :3, :3]).as_quat(scalar_first=True) * ([[1], [-1]] * 6)
    found = paths.CameraPath(poses[:, :3, 3], wxyz=wxyz, times=TIMES).resampled(times=wanted).matrices()
    near(found[:, :3, :3], Slerp(TIMES, Rotation.from_matrix(poses[:, :3, :3]))(wanted).as_matrix())
    near(found[:, 0, 3], np.interp(wanted, TIMES, poses[:, 0, 3]))


def test_it_stops_at_its_ends_and_jumps_at_a_repeated_time():
    path = paths.CameraPath([(x, 0, 0) for x in (0, 1, 5, 6)], wxyz=[(1, 0, 0, 0)] * 4, times=(0, 1, 1, 2))
    near([path.at(time).position.x for time in (-9, 0.999, 1, 1.5, 9)], (0, 0.999, 5, 5.5, 6))


def test_a_trim_keeps_the_poses_names_and_clock():
    path = photographs(times=TIMES)
    part = path.trimmed(TIMES[3], TIMES[6])
    assert part.names == path.names[3:7]
    near(part.matrices(), matrices()[3:7])
    loose = (path := photographs(times=TIMES, names=None)).trimmed(TIMES[3] - 0.005, TIMES[6] + 0.005)
    near(loose.times, [TIMES[3] - 0.005, *TIMES[3:7], TIMES[6] + 0.005])
    near(loose[0].position, path.at(loose.start).position)
    with pytest.raises(CamrigError, match="nothing"):
        path.trimmed(99)


def test_an_even_speed_keeps_the_way_and_the_frames():
    shares = np.linspace(0, 1, 91) ** 3
    path = paths.from_views([View(Pose((9 * share, 0, 0), Axes.Y_UP.rotation(90 * share))) for share in shares])
    even = path.retimed(6, even=True)
    assert (len(even), even.duration) == (91, 6)
    near(even.positions[:, 0], np.linspace(0, 9, 91))
    near(turns(even), 1, 1e-6)


def test_a_retimed_keyframed_path_keeps_its_keyframes_and_frame_rate():
    path = paths.from_keyframes([Keyframe((0, 0, 0), hold=1), (4, 0, 0), (4, 0, 5)], seconds=5, fps=24)
    slow = path.retimed(10)
    assert (slow.fps, len(slow), slow.keyframes[0].hold) == (24, 241, 2)
    near(slow.matrices()[::2], path.matrices(), 1e-6)


@pytest.mark.parametrize("uneven", [0, 0.3])
def test_smoothing_takes_out_shake_and_leaves_steady_motion(uneven):
    rng = np.random.default_rng(3)
    times = 1.3e9 + (np.arange(600) + rng.uniform(-uneven, uneven, 600)) / 60
    seconds = times - times[0]
    steady = np.outer(seconds, (1, 0, 2))
    shake = np.sin(np.pi * 141 * seconds / seconds[-1])
    rotations = Rotation.from_euler("y", (50 * seconds + 3 * shake)[:, None], degrees=True).as_quat(
        scalar_first=True, canonical=True
    )
    path = paths.CameraPath(steady + 0.05 * shake[:, None], wxyz=rotations, times=times).smoothed(0.2)
    near(path.positions, steady, 2e-3)
    near(speeds(path, 20)[1][:-1, 1], 50, 1)


def test_smoothing_leaves_a_cut_sharp_and_a_loop_round():
    views = [View(Pose((frame + 100 * (frame >= 20), 0, 0)), cut=frame == 20) for frame in range(40)]
    near(paths.from_views(views).smoothed(1).positions, [view.position for view in views], 1e-6)
    loop = paths.orbit((0, 0, 0), radius=5, seconds=4).smoothed(0.1)
    near(np.linalg.norm(loop.positions, axis=1), 5 * np.exp(-0.5 * (0.1 * np.pi / 2) ** 2), 1e-3)
    near(turns([*loop, loop[0]]), 3, 1e-6)


@every_axes
@pytest.mark.parametrize("keyed", [False, True])
def test_in_other_axes_the_same_world_makes_the_same_picture(axes, keyed):
    keys = [Keyframe((1, 2, 3), (0, 0, 0), roll=20), Keyframe((5, 1, -2), (9, 9, 9))]
    path = paths.from_keyframes(keys) if keyed else photographs()
    other = path.to_axes(axes)
    for time in (0, 0.21, 0.4):
        near(other.at(time).project(world(axes, 3, 1, 7))[:3], path.at(time).project((3, 1, -7))[:3], 1e-6)
    near(other.to_axes(Axes.Y_UP).matrices(), path.matrices())


def test_a_jump_at_a_repeated_time_is_no_motion():
    places = [(frame + 100 * (frame >= 20), 0, 0) for frame in range(40)]
    path = paths.CameraPath(places, wxyz=[(1, 0, 0, 0)] * 40, times=[*range(20), *range(19, 39)])
    near(path.smoothed(2).positions, places, 1e-6)
    near([path.length, path.retimed(even=True).at(30).position.x], [38, 131])
