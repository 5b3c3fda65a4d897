"""Routes, judged by brute-force distances."""

import numpy as np
import pytest

from camrig import Axes, CamrigError, Pose, View, paths
from camrig.paths import Keyframe
from camrig.scene import MeshCollider, RouteError, Scene, check_path, load, mend_path, route

from support import SHARED_SCENES, degrees_between, every_axes, near, needs_shared, world
from support.corridor import corridor
from support.geometry import Judge, crosses, distances, house, level, world_triangles

GROUND, UPSTAIRS = (-4, 1.5, -3), (-4, 4.7, -3)


def gap(scene, points):
    triangles = world_triangles(scene)
    assert not any(crosses(triangles, a, b) for a, b in zip(points[:-1:4], points[4::4], strict=False))
    return distances(triangles, points).min()


@every_axes
def test_it_finds_the_door_and_the_stairs(axes):
    scene, ends = house(axes), [world(axes, *GROUND), world(axes, *UPSTAIRS)]
    spline = route(scene, ends, clearance=0.3)
    near(spline.points[[0, -1]], ends)
    assert gap(scene, spline.sample(600)) > 0.37
    assert 17 < spline.length < 30
    ways = spline.direction(np.arange(0, spline.length, 0.1))
    assert degrees_between(ways[1:], ways[:-1]).max() < 14
    assert (route(scene, ends, clearance=0.3).points == spline.points).all()


@pytest.mark.parametrize(("scale", "offset"), [(1e-3, 0), (100, 0), (1, 3e6)])
def test_units_and_distance_from_the_origin_do_not_matter(scale, offset):
    triangles = world_triangles(scene := house(Axes.Y_UP))
    collider = MeshCollider(triangles.reshape(-1, 3) * scale + offset, np.arange(triangles.size // 3).reshape(-1, 3))
    spline = route(collider, np.array([GROUND, UPSTAIRS]) * scale + offset, clearance=0.3 * scale)
    assert gap(scene, (spline.sample(600) - offset) / scale) > 0.3


@pytest.mark.parametrize("clearance", [0.001, 0.05, 0.43])
def test_a_clearance_may_be_tiny_or_barely_fit_the_door(clearance):
    spline = route(scene := house(Axes.Y_UP), [GROUND, UPSTAIRS], clearance=clearance)
    assert gap(scene, spline.sample(1500)) >= clearance


def test_a_hole_in_a_bare_sheet_is_found_far_from_both_ends():
    boxes = [((x * 50.35 + 31, 0, 0), (100, 300, 1e-9)) for x in (-1, 1)]
    boxes += [((31, y * 75.35 + 9, 0), (0.7, 150, 1e-9)) for y in (-1, 1)]
    spline = route(scene := level(Axes.Y_UP, *boxes), [(0, 0, -9), (0, 0, 9)], clearance=0.25)
    assert spline.length < 75
    assert gap(scene, spline.sample(3000)) >= 0.25


def test_a_long_narrow_tunnel_is_followed_to_its_end():
    scene = corridor(1200, width=1.5, doors=(400, 600, 800))
    spline = route(scene, [(1, 1.5, 0), (1199, 1.5, 0)], clearance=0.3)
    assert spline.length < 1210
    points = spline.sample(30_000)
    near_doors = np.abs(points[:, :1] - (400, 600, 800)).min(axis=1) < 2
    assert distances(world_triangles(scene), points[near_doors]).min() >= 0.3


def test_it_keeps_to_the_middle_of_a_bent_passage():
    walls = [((-1.6, 0, 0), (0.2, 3, 23)), ((5, 0, 11.6), (13, 3, 0.2)), ((6.5, 0, -1.5), (10, 3, 20))]
    scene = level(Axes.Y_UP, *walls, *[((5, y, 0), (14, 0.2, 24)) for y in (-1.6, 1.6)])
    assert gap(scene, route(scene, [(0, 0, 8), (9, 0, -10)], clearance=0.2).sample(300)) > 1.1


def test_a_clear_way_is_the_plain_spline_and_a_loop_meets_every_waypoint():
    assert route(Scene(()), [(0, 0, 0), (3, 4, 0)], clearance=1).length == pytest.approx(5)
    waypoints = [GROUND, (3, 1.5, 0), (3, 1.5, 0), (2, 0.3, 1), UPSTAIRS]
    spline = route(scene := house(Axes.Y_UP), waypoints, clearance=0.3, closed=True)
    assert spline.closed and {tuple(point) for point in spline.points} >= set(waypoints)
    assert gap(scene, spline.sample(2000)) > 0.3 - 1e-6


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("place", "words"),
    [((0.05, 1, -3), r"is 0\.05 from box \d+"), ((20, 2, 0), "inside a wall"), ((0, 30, 0), "cannot be reached")],
)
def test_the_waypoint_at_fault_is_named(place, words, first):
    scene = house(Axes.Y_UP, ((20, 2, 0), (4, 4, 4)))
    others = [(-30, 2, 0), (-30, 9, 9)] if place[0] == 20 else [GROUND, UPSTAIRS]
    with pytest.raises(RouteError, match=words) as raised:
        route(scene, [place, *others] if first else [*others, place], clearance=0.3)
    assert f"waypoints[{0 if first else 2}]" in str(raised.value)
    assert raised.value.waypoint == (0 if first else 2)


@pytest.mark.parametrize(
    "wrong",
    [{"clearance": 0}, {"waypoints": [(0, 0, 0)]}, {"waypoints": [(0, 0, 0), (1, np.nan, 0)]}, {"scene": "a.glb"}],
)
def test_bad_input_is_named(wrong):
    with pytest.raises(CamrigError, match=next(iter(wrong))):
        route(**{"scene": Scene(()), "waypoints": [(0, 0, 0), (1, 0, 0)], "clearance": 1} | wrong)


@needs_shared
def test_routes_through_a_real_level():
    scene = load(SHARED_SCENES / "LevelZdm2" / "zdm2.glb")
    spline, judge = (
        route(scene, [(-17.9, 10.5, -8.3), (-6.6, -5.7, -7.8), (-2, -1.9, -0.4)], clearance=0.3),
        Judge(scene),
    )
    assert min(judge.clearance(point, 1) for point in spline.sample(400)) >= 0.3


YARD = level(Axes.Y_UP, ((0, -0.5, 0), (60, 1, 60)), ((0, 2, 0), (2, 4, 2)), ((12, 2, -0.7), (1, 4, 1)))


def along_x(count=81, **options):
    return paths.from_views(
        [View.look_at((x, 1, 0), (0, 1, -30)) for x in np.linspace(-20, 20, count)], fps=10, **options
    )


def test_a_check_says_when_how_near_and_to_what():
    entering, leaving, passing = check_path(YARD, along_x(), clearance=0.3)
    assert (entering.object, entering.distance, passing.object) == ("box 1", 0, "box 2")
    near([entering.start, leaving.end, passing.distance, entering.position.x], [3.7, 4.3, 0.2, -1], 1e-5)
    assert [call.distance for call in check_path(YARD, along_x(2), clearance=0.1)] == [0]
    jump = paths.from_views([View(Pose((-5, 1, 0))), View(Pose((5, 1, 0)), cut=True)])
    assert check_path(YARD, jump, clearance=0.3) == []


@pytest.mark.parametrize("count", [2, 81, 801])
def test_mending_keeps_the_times_the_subject_and_all_that_was_clear(count):
    mended = mend_path(YARD, path := along_x(count), clearance=0.3)
    assert gap(YARD, mended.resampled(times=np.linspace(0, path.duration, 1500)).positions) >= 0.3 - 1e-6
    assert set(path.times) <= set(mended.times) and check_path(YARD, mended, clearance=0.3) == []
    far = path.positions[:, 0] < -7
    near(mended.resampled(times=path.times).matrices()[far], path.matrices()[far])
    near([mended.at(time).project((0, 1, -30))[:2] for time in path.times], [(640, 360)] * count, 1e-6)
    assert mended.length < 44


def test_a_mended_orbit_is_still_a_smooth_loop():
    orbit = paths.orbit((0, 1, 0), radius=12, yaw=-90, seconds=10)
    mended = mend_path(YARD, orbit, clearance=0.4)
    assert (mended.closed, len(mended), mended.fps) == (True, 300, 30)
    eyes = np.vstack([mended.positions, mended.positions[:2]])
    assert gap(YARD, eyes) >= 0.4
    assert degrees_between(np.diff(eyes, axis=0)[1:], np.diff(eyes, axis=0)[:-1]).max() < 20


@pytest.mark.parametrize(("height", "radius", "lengths"), [(2, 7, (48, 56)), (0.1, 12, (75, 76))])
def test_an_orbit_that_is_too_near_all_the_way_still_goes_all_the_way_round(height, radius, lengths):
    scene = level(Axes.Y_UP, ((0, -0.5, 0), (60, 1, 60)), ((0, 5, 0), (12, 10, 12)))
    mended = mend_path(scene, paths.orbit((0, height, 0), radius=radius, seconds=10), clearance=0.3)
    eyes = np.vstack([mended.positions, mended.positions[:2]])
    assert gap(scene, eyes) >= 0.3 and lengths[0] < mended.length < lengths[1]
    assert degrees_between(np.diff(eyes, axis=0)[1:], np.diff(eyes, axis=0)[:-1]).max() < 20


def test_mended_keyframes_stay_keyframes(tmp_path):
    path = paths.from_keyframes(
        [Keyframe(GROUND, (0, 1, 0), hold=1), Keyframe((4, 0.1, 0), fov=40), UPSTAIRS], seconds=20
    )
    mend_path(scene := house(Axes.Y_UP), path, clearance=0.3).save(tmp_path / "a.toml")
    mended = paths.load(tmp_path / "a.toml")
    assert (len(mended.keyframes), mended.duration, mended.keyframes[0].hold) == (3, 20, 1)
    assert gap(scene, mended.positions) >= 0.3
    with pytest.raises(RouteError, match="keyframe 2"):
        mend_path(scene, paths.from_keyframes([GROUND, (0, 30, 0)]), clearance=0.3)
