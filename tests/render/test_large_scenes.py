"""Scenery that is joined, clustered or cut into pieces looks as it should, and costs few draw calls."""

import moderngl
import numpy as np
import pytest

from camrig import Lens
from camrig.game import Actor, MeshComponent
from camrig.scene import Material, Mesh, SceneObject, Texture, box, sphere

from support import near
from support.pictures import colors_at, game_of

pytestmark = pytest.mark.usefixtures("opengl")
PLACES = np.column_stack([np.mgrid[:20, :20].reshape(2, -1).T - 9.5, np.zeros(400)])
HEAD_ON = {"eye": (0, 0, 30), "lens": Lens(ortho_height=20), "size": (200, 200), "quality": "low"}


def counted(monkeypatch, kind, method):
    calls, real = [], getattr(kind, method)
    monkeypatch.setattr(kind, method, lambda *given, **named: calls.append((given, named)) or real(*given, **named))
    return calls


def askew(random, place):
    """Turned, stretched and, one time in two, mirrored."""
    matrix = np.eye(4)
    matrix[:3, :3] = np.linalg.qr(random.normal(size=(3, 3)))[0] * random.uniform(0.6, 1, 3) * random.choice([-1, 1])
    matrix[:3, 3] = place
    return matrix


def test_each_of_many_objects_keeps_its_colour_label_and_highlight_in_a_few_draw_calls(monkeypatch):
    class Pointer(Actor):
        name = None

        def draw(self, canvas):
            canvas.highlight(self.name)

    colors = np.random.default_rng(0).integers(0, 256, (400, 3))
    tiles = [box((0.8, 0.8, 0.1), Material(color / 255, unlit=True)) for color in colors]
    game = game_of([SceneObject(str(row), tiles[row], place) for row, place in enumerate(PLACES)], **HEAD_ON)
    pointer, draws = game.add(Pointer()), counted(monkeypatch, moderngl.VertexArray, "render")
    x, y = np.array(game.view.project(PLACES)[:2]).astype(int)
    with game:
        near(game.render()[y, x], colors, 1)
        assert len(draws) < 10
        assert game._labels()[1][y, x].tolist() == list(range(1, 401))
        for row in (77, 301):
            pointer.name = str(row)
            assert np.flatnonzero(np.abs(game.render()[y, x] - colors).max(axis=1) > 1).tolist() == [row]


@pytest.mark.parametrize("shared", [False, True], ids=["a mesh each", "copies of one"])
def test_scenery_looks_as_the_same_things_do_as_actors(shared):
    random = np.random.default_rng(1)
    texture, ball = Texture(random.integers(100, 255, (4, 4, 3), np.uint8)), sphere(0.45, sides=12)

    def painted(row):
        material = Material(random.random(3), texture=texture, roughness=0.4)
        colors = random.random((len(ball.vertices), 3)) if row % 3 else None
        return Mesh(ball.vertices, ball.indices, normals=ball.normals, uvs=ball.uvs, colors=colors, material=material)

    meshes = [painted(1)] * 400 if shared else map(painted, range(400))
    objects = [SceneObject("", mesh, askew(random, place)) for mesh, place in zip(meshes, PLACES, strict=True)]
    # It sets the shadows' reach for both, and is behind the camera.
    frame = [SceneObject("", box((0.1, 0.1, 0.1)), (x, x, z)) for x in (-15, 15) for z in (-15, 31)]
    with game_of([*frame, *objects], **HEAD_ON) as still, game_of(frame, **HEAD_ON) as moving:
        for item in objects:
            moving.add(Actor(MeshComponent(item.meshes, offset=item.matrix)))
        differs = np.abs(still.render().astype(int) - moving.render()).max(axis=2) > 2
    assert differs.mean() < 0.002


def test_small_objects_stay_exact_beside_others_that_are_far_away():
    places = np.vstack([PLACES * 0.01, PLACES * 0.01 + 1e6])[::2]
    tiles = [SceneObject("", box((0.008, 0.008, 0.001), Material("red", unlit=True)), place) for place in places[50:]]
    settings = {"lens": Lens(ortho_height=0.2), "size": (200, 200), "quality": "low"}
    with game_of(tiles, (1e6, 1e6, 1e6 + 1), (1e6, 1e6, 1e6), **settings) as game:
        assert (game.render() == (255, 0, 0)).all(axis=2).sum() == 200 * 8 * 8


def test_copies_that_are_out_of_view_are_not_drawn(monkeypatch):
    ball = sphere(0.4, Material("red", unlit=True), sides=48)
    game = game_of([SceneObject("", ball, place) for place in PLACES], (0.5, 0.5, 2), (0.5, 0.5, 0), quality="low")
    draws = counted(monkeypatch, moderngl.VertexArray, "render")
    near(colors_at(game, (0.5, 0.5, 0.4)), [(255, 0, 0)], 0)
    assert sum(named.get("instances", 0) for _, named in draws) < 80


def test_a_large_mesh_in_any_order_loses_no_triangle():
    random, grid = np.random.default_rng(2), np.arange(101 * 101).reshape(101, 101)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    triangles = random.permutation(np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3))
    vertices = np.column_stack([np.mgrid[-20:20:101j, -20:20:101j].reshape(2, -1).T, np.zeros(grid.size)])
    sheet = SceneObject("", Mesh(vertices, triangles, material=Material("red", unlit=True)))
    with game_of([sheet], **HEAD_ON) as game:
        assert (game.render() == (255, 0, 0)).all()


def test_a_change_of_quality_uploads_no_mesh_again_and_keeps_the_colours(monkeypatch):
    material = Material("white", texture=Texture(np.full((2, 2, 3), (200, 100, 20), np.uint8)), unlit=True)
    with game_of([SceneObject("", box((1, 1, 1), material))], quality="low") as game:
        game.render()
        uploads = counted(monkeypatch, moderngl.Context, "buffer")
        for game.quality in ("high", "low"):
            near(game.render()[60, 80], (200, 100, 20), 1)
    assert not uploads
