"""Files in camrig's own formats, as a release wrote them. All that is in each must load in every later one."""

import math

import pytest

from camrig import Axes, Lens, paths
from camrig.paths import Keyframe

from support import ROOT, near

SAVED = ROOT / "tests" / "saved"


@pytest.fixture(params=["as it is", "saved again"])
def load(request, tmp_path):
    def load(name):
        path = paths.load(SAVED / name)
        if request.param == "saved again":
            path.save(tmp_path / name)
            return paths.load(tmp_path / name)
        return path

    return load


def test_keyframes(load):
    path = load("path-keyframes-v1.toml")
    assert path.keyframes == (
        Keyframe((0, -6, 2), (0, 0, 1), fov=50),
        Keyframe((5, 0, 2), (0, 0, 2), time=3, hold=1),
        Keyframe((-2, 4, 3), roll=5),
    )
    assert (len(path), path.fps, path.duration, path.closed, path.axes) == (192, 24, 8, True, Axes.Z_UP)
    assert (path[0].lens, path[0].viewport.width, path[0].viewport.height) == (
        Lens(fov=50, near=0.5, far=math.inf),
        1920,
        1080,
    )
    near([path.at(3.5).position, path.at(3.5).forward], [(5, 0, 2), (-1, 0, 0)])
    near(path.at(1e-4).position, (0, -6, 2), 1e-6)  # it eases in


def test_keyframes_with_a_route(load):
    path = load("path-via-v1.toml")
    assert path.keyframes == (Keyframe((0, 0, 0), via=[(2, 0, -3)]), Keyframe((4, 0, 0)))
    assert (path.duration, path[0].lens.ortho_height) == (4, 6)
    near(path.at(2).position, (2, 0, -3), 1e-6)


def test_poses(load, tmp_path):
    path = load("path-poses-v1.toml")
    assert (path.names, path.axes, path.closed, path.times.tolist()) == (("a.png", "b.png"), Axes.Y_UP, False, [0, 0.5])
    shared = {"pixel_aspect": 1.01, "shift": (0.1, 0)}
    assert [view.lens for view in path] == [Lens(fov=60, ortho_height=4, **shared), Lens(fov=40, **shared)]
    assert [(view.viewport.width, view.viewport.height, view.cut) for view in path] == [
        (640, 480, False),
        (320, 240, True),
    ]
    near([[view.position, view.forward] for view in path], [[(1, 2, 3), (0, 0, -1)], [(4, 5, 6), (0, 0, 1)]])
    assert (tuple(path[0].subject), path[1].subject) == ((1, 2, 0), None)
    path.save(tmp_path / "again.toml")
    for line in ('guessed = ["size", "times", "up"]', "distortion = [0.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]"):
        assert line in (tmp_path / "again.toml").read_text()


def test_waypoints_in_csv(load):
    path = load("path-waypoints-v1.csv")
    assert path.axes == Axes.Z_UP
    assert path.keyframes == (
        Keyframe((0, -6, 2), (0, 0, 1), fov=50, time=0),
        Keyframe((5, 0, 2), roll=5, time=3, hold=1),
    )


def test_poses_in_csv(load):
    path = load("path-poses-v1.csv")
    assert path.names == ("=a\n100%.png", "b, c.png")
    near([path.times, path.fovs], [(0, 0.5), (60, 40)])
    near([view.position for view in path], [(1, 2, 3), (4, 5, 6)])
    near([path[0].forward, path[1].forward, path[1].up, path.axes.up], [(0, 0, 1), (1, 0, 0), (0, -1, 0), (0, -1, 0)])


def test_what_camrig_adds_to_gltf(load, tmp_path):
    path = load("path-extras-v1.gltf")
    assert (path.names, path.closed, path[0].viewport.width, path[0].viewport.height) == (
        ("a", "b", "c"),
        True,
        640,
        480,
    )
    near([*path.times, path.duration], [5000, 5000.5, 5001, 1.5])
    with pytest.warns(paths.PathWarning, match="back to the z up that it began with"):
        path.save(tmp_path / "home.toml")
    near(paths.load(tmp_path / "home.toml").positions, [(1, 2, 3), (4, 5, 6), (7, 8, 9)])
