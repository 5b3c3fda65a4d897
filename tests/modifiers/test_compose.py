import numpy as np
import pytest

from camrig import (
    Axes,
    Compose,
    Confine,
    Director,
    FirstPersonCamera,
    FixedCamera,
    FrameGroup,
    Lens,
    Member,
    OrbitCamera,
    Shot,
)

from support import every_axes, near, turns, world

SIZE = np.array([800, 600])
RIGS = {
    "turning": lambda subject, axes: (
        FixedCamera(world(axes, 3, 6, -12), look_at=subject),
        Lens(shift=(0.1, 0.2)),
        None,
    ),
    "sliding": lambda subject, axes: (OrbitCamera(subject, yaw=20, distance=12), Lens(), True),
    "orthographic": lambda subject, axes: (OrbitCamera(subject, pitch=0), Lens(ortho_height=12), None),
}
every_way = pytest.mark.parametrize("way", RIGS)


class Scene:
    def __init__(self, way, axes=Axes.Y_UP, **settings):
        self.subject, self.axes = np.zeros(3), axes
        rig, lens, slide = RIGS[way](self.subject, axes)
        self.director = Director(Shot(rig, Compose(slide=slide, **settings)), axes=axes, lens=lens)
        self.first = self.director.update(0, viewport=tuple(SIZE))

    def move(self, dt, right=0.0, up=0.0, forward=0.0):
        self.subject += world(self.axes, right, up, forward)
        view = self.director.update(dt)
        near(np.dot(view.right, self.axes.up), 0, 1e-12)
        return np.array(view.project(self.subject)[:2]) / SIZE


@every_axes
@every_way
def test_the_subject_starts_at_its_place(way, axes):
    near(Scene(way, axes, position=(0.3, 0.7)).move(0.1), (0.3, 0.7))


@every_axes
@every_way
def test_in_the_dead_zone_the_picture_is_still(way, axes):
    scene = Scene(way, axes, position=(0.4, 0.6), dead_zone=(0.3, 0.3))
    for _ in range(20):
        place = scene.move(
            0.1,
            *(np.array(scene.first.right + scene.first.up) * 0.05) @ np.array([axes.right, axes.up, axes.forward]).T,
        )
        near(scene.director.view.view_matrix(), scene.first.view_matrix(), 1e-9)
    assert place[0] > 0.43 and place[1] < 0.56


@every_axes
@every_way
def test_in_the_soft_zone_it_is_eased_back_to_the_dead_zones_edge(way, axes):
    scene = Scene(way, axes, dead_zone=(0.1, 0.5))
    xs = [scene.move(1 / 60, right=4)[0], *(scene.move(1 / 60)[0] for _ in range(180))]
    assert xs[0] > 0.65 and np.diff(xs).min() > -0.02 and np.diff(xs).max() < 1e-9
    near(xs[-1], 0.55, 1e-5)


@every_axes
@every_way
def test_the_hard_limit_holds_through_any_dash(way, axes):
    scene, random = Scene(way, axes, position=(0.3, 0.5), hard_limit=(0.8, 0.4), lag=5), np.random.default_rng(0)
    places = np.array(
        [
            scene.move(
                1 / 60,
                *(random.normal(size=3) * (9, 1, 2) - scene.subject @ np.array([axes.right, axes.up, axes.forward]).T),
            )
            for _ in range(200)
        ]
    )
    near(places, np.clip(places, (0, 0.3), (0.7, 0.7)))
    near([places[:, 0].min(), places[:, 0].max()], [0, 0.7])


@pytest.mark.parametrize("fps", [20, 240])
@pytest.mark.parametrize(("look_ahead", "offset"), [(0, 0.8 + 1.2), (1, 0.8 + 1.2 - 4)])
def test_a_runner_is_trailed_by_the_dead_zone_and_the_lag_less_the_look_ahead(fps, look_ahead, offset):
    scene = Scene("orthographic", look_ahead=look_ahead)
    near([scene.move(1 / fps, right=4 / fps) for _ in range(8 * fps)][-1], (0.5 + offset / 16, 0.5), 1e-6)


def test_a_jump_is_not_looked_ahead_of():
    scene = Scene("orthographic", look_ahead=1, dead_zone=(0.1, 0.4))
    for _ in range(20):
        scene.move(1 / 60, up=0.1)
    near(scene.director.view.position, scene.first.position)


def test_a_view_with_no_subject_is_left_alone():
    views = [Director(FirstPersonCamera((0, 0, 0)), after=after).update(0) for after in ([], [Compose((0.1, 0.1))])]
    assert views[0] == views[1]


def test_a_platformers_window_follows_the_player_and_stays_in_the_level():
    player = np.array([1.0, 1.0, 0.0])
    shot = Shot(OrbitCamera(player, pitch=0), Compose(look_ahead=0.4), Confine(((0, 0, 0), (60, 20, 0))))
    director = Director(shot, lens=Lens(ortho_height=9))
    for frame in range(600):
        player[:2] = 1 + frame * 58 / 600, 10 - 9 * np.cos(frame / 40)
        view = director.update(1 / 60)
        low, high = view.unproject((0, 720), depth=8), view.unproject((1280, 0), depth=8)
        assert low.x > -1e-9 and low.y > -1e-9 and high.x < 60 + 1e-9 and high.y < 20 + 1e-9
        assert view.project(player).visible


GROUPS = {"moving": (Lens(), False), "zooming": (Lens(), True), "orthographic": (Lens(ortho_height=5), False)}


def grouped(way, members, axes=Axes.Y_UP, size=(800, 600), **settings):
    lens, zoom = GROUPS[way]
    group = FrameGroup(members, zoom=zoom, **settings)
    director = Director(Shot(OrbitCamera((0, 0, 0), distance=40, yaw=15), group), axes=axes, lens=lens)
    director.update(0, viewport=size)
    return director, group


def reach(view, centre, radius):
    """How far out a ball's outline gets, as a share of the half-frame."""
    outward = np.random.default_rng(0).normal(size=(4000, 3))
    seen = view.project(centre + radius * outward / np.linalg.norm(outward, axis=1, keepdims=True))
    return np.abs([2 * seen.x / view.viewport.width - 1, 2 * seen.y / view.viewport.height - 1]).max()


@every_axes
@pytest.mark.parametrize("way", GROUPS)
@pytest.mark.parametrize("size", [(900, 400), (400, 900)])
def test_a_group_just_fits_round_its_weighted_middle(way, axes, size):
    points = [world(axes, -6, 0, 2), world(axes, 9, 3, -4), world(axes, 0, -4, 0)]
    members = [Member(points[0], weight=2), Member(points[1], radius=2), points[2], Member((999, 0, 0), weight=0)]
    view = grouped(way, members, axes, size, margin=0.2)[0].view
    near(view.project((2 * points[0] + points[1] + points[2]) / 4)[:2], np.divide(size, 2), 1e-6)
    near(max(reach(view, point, radius) for point, radius in zip(points, (1, 2, 1), strict=True)), 0.8, 0.002)


@pytest.mark.parametrize("way", GROUPS)
def test_members_that_scatter_fast_never_leave_the_frame(way):
    points = np.array([(-1.0, 0, 0), (1, 0, 0)])
    director, _ = grouped(way, list(points), lag=2)
    for _ in range(40):
        points += [(-0.1, 0, 0), (0.5, 0.2, 0)]
        view = director.update(1 / 60)
        assert max(reach(view, point, 1) for point in points) <= 1


@pytest.mark.parametrize("way", GROUPS)
def test_there_is_no_pop_when_a_member_leaves_or_joins_or_the_last_one_goes(way):
    director, group = grouped(way, [(-3, 0, 0), (3, 0, 0), (20, 0, 0)])
    pixels = []
    for change in (
        lambda: None,
        group.members.pop,
        lambda: group.members.append((-20, 5, 0)),
        lambda: group.members.clear(),
    ):
        change()
        pixels += [director.update(1 / 60).project((3, 0, 0))[:2] for _ in range(150)]
    assert np.ptp(pixels, axis=0)[0] > 200
    # A spring with a lag of 0.4 s changes its step by (2 / 0.4 / 60)² of the way a frame; a pop, by all of it.
    assert np.abs(np.diff(pixels, 2, axis=0)).max() < 800 * (2 / 0.4 / 60) ** 2


def test_limits_outrank_the_group():
    assert grouped("zooming", [(-90, 0, 0), (90, 0, 0)], limits=(20, 50))[0].view.lens.fov == pytest.approx(50)
    near(np.linalg.norm(grouped("moving", [(0, 0, 0)], limits=(7, 50))[0].view.position), 7)


def test_an_orthographic_group_is_not_clipped_by_the_near_plane():
    points = np.array([(0, 0, 90.0), (0, 0, -90)])
    assert grouped("orthographic", list(points))[0].view.project(points).visible.all()


def test_after_a_blend_to_first_person_it_lets_go_gradually():
    shots = {"a": OrbitCamera((0, 0, 0)), "b": FirstPersonCamera((0, 0, 0))}
    director = Director(shots, after=[Compose((0.2, 0.3))])
    views = [director.update(0)]
    director.switch("b", blend=1)
    assert turns([*views, *(director.update(1 / 60) for _ in range(70))]).max() < 2
