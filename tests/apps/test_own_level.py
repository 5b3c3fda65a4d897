"""Finding a start, a scale and an up in somebody else's scene."""

import json

import numpy as np
import pytest

from camrig import Axes, CamrigError
from camrig._apps.own_level import open_level
from camrig._apps.playground import Playground
from camrig.game import Input
from camrig.scene import Scene, SceneObject, sphere

from support import SHARED_SCENES, near, needs_shared
from support.geometry import level, world_triangles

WALLS = [((x, 1.5, 0), (0.3, 3, 20)) for x in (-12, 12)] + [((0, 1.5, z), (24, 3, 0.3)) for z in (-10, 10)]
YARD = [((0, -0.2, 0), (24, 0.4, 20)), *WALLS, ((0, 1.5, 0), (5, 3, 5)), ((7, 1.5, -6), (0.3, 3, 8))]
PLACES = {"yard": YARD, "hall": [*YARD, ((0, 3.2, 0), (24, 0.4, 20))], "one box": [((0, 1.5, 0), (24, 3, 20))]}


def save(path, scene, scale=1.0, offset=(0, 0, 0)):
    corners = (world_triangles(scene) * scale + offset).reshape(-1, 3)
    faces = np.arange(1, len(corners) + 1).reshape(-1, 3)
    path.write_text("\n".join([*(f"v {x} {y} {z}" for x, y, z in corners), *(f"f {a} {b} {c}" for a, b, c in faces)]))
    return path


@pytest.mark.parametrize(
    ("place", "axes", "scale", "offset"),
    [
        ("yard", Axes.Y_UP, 1, 0),
        ("yard", Axes.Z_UP, 100, 0),
        ("hall", Axes.Y_UP, 100, 0),
        ("hall", Axes.Z_UP, 1, 5e5),
        ("hall", Axes.Y_UP, 39.37, 0),
        ("hall", Axes.Y_UP, 0.01, 0),
        ("one box", Axes.Y_UP, 1, 0),
    ],
)
def test_in_a_place_the_player_starts_on_the_floor_inside_at_the_right_size(tmp_path, place, axes, scale, offset):
    found = open_level(save(tmp_path / "place.obj", level(axes, *PLACES[place]), scale, offset))
    assert found.exhibit is None
    assert (found.frame.axes, found.frame.scale) == (axes, scale)
    game = Playground(found)
    start = found.frame.to_metres(game.step(0.5).position - offset)
    near(start[1], 1.55, 0.02)
    assert abs(start[0]) < 11.5 and abs(start[2]) < 9.5
    assert place == "one box" or np.abs(start[::2]).max() > 2.8
    near(np.linalg.norm(found.frame.to_metres(game.step(0.25, Input("w")).position - offset) - start), 1, 0.02)


def test_flags_override_every_guess(tmp_path):
    path = save(tmp_path / "place.obj", level(Axes.Z_UP, *PLACES["hall"]))
    found = open_level(path, start=(-8, 5, 1), axes=Axes.Z_UP, scale=0.5)
    near(Playground(found).step(0.5).position, (-8, 5, 1.55 / 2), 0.02)
    near(Playground(open_level(path, start=(-8, 5, 9))).step(0.5).position, (-8, 5, 3.4 + 1.55), 0.02)


def test_a_start_over_nothing_is_moved_with_a_warning(tmp_path, caplog):
    found = open_level(save(tmp_path / "place.obj", level(Axes.Y_UP, *YARD)), start=(500, 1, 0))
    assert "--start" in caplog.text
    assert abs(found.walk[0][0]) < 12.5


@pytest.mark.parametrize("radius", [1e-4, 1, 3e4])
def test_a_thing_of_any_size_is_put_on_show(tmp_path, radius):
    found = open_level(
        save(tmp_path / "ball.obj", Scene([SceneObject("ball", sphere(radius))]), offset=(5 * radius, 0, 0))
    )
    game = Playground(found)
    seen = game.step(0.1).project(np.array([(5, 1, 0), (5, -1, 0), (5, 0, 0)]) * radius)
    assert game.director.live == "orbit" and seen.visible.all()
    assert seen.y[1] - seen.y[0] > 0.3 * game.size[1]


def test_a_scene_with_nothing_in_it_is_an_error(tmp_path):
    (tmp_path / "empty.gltf").write_text('{"asset": {"version": "2.0"}}')
    with pytest.raises(CamrigError, match="nothing in it"):
        open_level(tmp_path / "empty.gltf")


@needs_shared
def test_of_the_samples_only_the_levels_are_places_and_all_can_be_played():
    for folder in SHARED_SCENES.iterdir():
        expected = json.loads((folder / "expected.json").read_text())
        found = open_level(folder / expected["file"])
        assert (found.exhibit is None) == ("spawn" in expected), folder.name
        assert found.exhibit is not None or found.frame.scale == 1
        game = Playground(found, camera="first-person")
        game.step(0.5)
        assert game.cast.player.walker.ground is not None, folder.name
