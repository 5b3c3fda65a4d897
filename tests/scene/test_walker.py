import numpy as np
import pytest

from camrig import Axes, CamrigError
from camrig.scene import Walker

from support import every_axes, near, world
from support.geometry import level

FLOOR = ((0, -0.5, 0), (400, 1, 400))
Y_UP = Axes.Y_UP


def walker(*boxes, axes=Y_UP, at=(0, 0, 0), **settings):
    return Walker(level(axes, FLOOR, *boxes).collider, world(axes, *at), axes=axes, **settings)


def walk(body, velocity, seconds, fps=60):
    """The track, as right, up and forward."""
    axes = body.axes
    track = [body.move(world(axes, *velocity), 1 / fps) for _ in range(round(seconds * fps))]
    return np.array(track) @ np.array([axes.right, axes.up, axes.forward]).T


@every_axes
def test_it_falls_as_a_stone_does_and_lands(axes):
    body = walker(axes=axes, at=(0, 10, 0), gravity=10)
    near(walk(body, (0, 0, 0), 1)[-1], (0, 5, 0), 0.02)
    assert body.ground is None
    near(walk(body, (0, 0, 0), 1)[-1], (0, 0, 0), 0.01)
    assert body.ground.object == "box 0"


@pytest.mark.parametrize("fps", [15, 60, 240])
def test_a_jump_is_as_high_and_a_walk_as_fast_at_any_rate(fps):
    body = walker(jump_height=1.2)
    body.jump()
    track = walk(body, (3, 0, 4), 2, fps)
    near(track[:, 1].max(), 1.2, 0.02)
    near(track[-1], (6, 0, 8), 0.02)


def test_it_cannot_jump_again_in_the_air():
    body = walker()
    heights = []
    for _ in range(30):
        body.jump()
        heights.append(body.move((0, 0, 0), 1 / 60).y)
    assert max(heights) < 1.11


@every_axes
def test_a_jump_stops_at_a_ceiling(axes):
    body = walker(((0, 2.1, 0), (9, 0, 9)), axes=axes)
    body.jump()
    heights = walk(body, (0, 0, 0), 0.3)[:, 1]
    assert 0.28 < heights.max() <= 0.3
    assert heights[-1] < 0.01


@every_axes
@pytest.mark.parametrize("yaw", range(0, 360, 30))
def test_it_slides_along_every_wall_alike(axes, yaw):
    ahead = np.array([np.sin(np.radians(yaw)), 0, np.cos(np.radians(yaw))])
    along = np.array([ahead[2], 0, -ahead[0]])
    end = walk(walker((ahead * 1.5, (60, 9, 1), yaw), axes=axes), 3 * ahead + 2 * along, 2)[-1]
    near([end @ ahead, end @ along, end[1]], (0.65, 4, 0), 0.02)


@pytest.mark.parametrize("angle", [20, 45, 80])
def test_it_comes_to_rest_in_a_corner_and_can_leave(angle):
    body = walker(((0, 0, 4), (30, 9, 0), angle), ((0, 0, 4), (30, 9, 0), -angle))
    track = walk(body, (0.3, 0, 4), 3)
    assert np.ptp(track[-30:], axis=0).max() < 0.005
    assert track[-1, 2] <= 4 - 0.35 / np.cos(np.radians(angle))
    assert walk(body, (0, 0, -4), 0.5)[-1, 2] < track[-1, 2] - 1.9


def stairs(rise, tread=0.3, count=8):
    return [((0, rise * (step + 0.5), 11 + tread * step), (4, rise, 20)) for step in range(count)]


@every_axes
@pytest.mark.parametrize(("fps", "speed", "rise"), [(60, 4, 0.18), (240, 1, 0.18), (20, 8, 0.25), (60, 4, 0.44)])
def test_it_walks_up_stairs_and_down_again_without_leaving_them(axes, fps, speed, rise):
    body = walker(*stairs(rise, max(0.3, 1.2 * rise)), axes=axes)
    end = walk(body, (0, 0, speed), 7 / speed, fps)[-1]
    near(end[1], 8 * rise, 0.01)
    assert end[2] > 6.3
    for _ in range(round(7 / speed * fps)):
        height = walk(body, (0, 0, -speed), 1 / fps, fps)[0, 1]
        assert body.ground is not None
    near(height, 0, 0.01)


@pytest.mark.parametrize("rise", [0.5, 0.7])
def test_a_taller_step_stops_it_until_it_jumps(rise):
    body = walker(*stairs(rise, count=1))
    near(walk(body, (0, 0, 4), 1)[-1], (0, 0, 0.65), 0.02)
    body.jump()
    near(walk(body, (0, 0, 4), 1.5)[-1, 1], rise, 0.01)


@every_axes
@pytest.mark.parametrize("slope", [10, 30, 45])
def test_it_climbs_a_slope_and_stands_still_on_it(axes, slope):
    body = walker(((0, 0, 2), (9, 0, 60), 0, slope), axes=axes)
    end = walk(body, (0, 0, 3), 2)[-1]
    near(end[2], 6, 0.05)
    assert end[1] > 3.9 * np.tan(np.radians(slope))
    near(walk(body, (0, 0, 0), 2)[-1], end, 0.005)


@pytest.mark.parametrize("slope", [52, 70])
def test_it_cannot_climb_too_steep_a_slope_even_by_jumping_and_slides_off_one(slope):
    ramp = ((0, 0, 2), (90, 0, 60), 0, slope)
    body = walker(ramp)
    assert walk(body, (1, 0, 5), 2)[:, 1].max() < 0.05
    for _ in range(20):
        body.jump()
        assert walk(body, (0, 0, 5), 0.2)[:, 1].max() < 1.2
    near(walk(walker(ramp, at=(0, 9, 4)), (0, 0, 0), 4)[-1, 1], 0, 0.01)


def test_wedged_between_steep_faces_it_can_jump():
    body = walker(((0, 5, 0), (9, 0, 9), 0, 65), ((0, 5, 0), (9, 0, 9), 0, -65), at=(0, 8, 0))
    rest = walk(body, (0, 0, 0), 2)[-1, 1]
    body.jump()
    assert walk(body, (0, 0, 0), 0.4)[:, 1].max() > rest + 1


@pytest.mark.parametrize("dt", [0.5, 5, 1e9])
def test_a_hitch_takes_it_through_nothing(dt):
    body = walker(((0, 0, 5), (900, 900, 0)), at=(0, 1.5, 0))
    near(body.move((0, 0, -500), dt), (0, 0, -4.65), 0.02)


def test_a_doorway_that_is_too_low_or_too_narrow_stops_it():
    assert walk(walker(((0, 2.7, 2), (9, 2, 0.2))), (0, 0, 4), 2)[-1, 2] < 2
    assert walk(walker(((0, 2.85, 2), (9, 2, 0.2))), (0, 0, 4), 2)[-1, 2] > 7.9
    assert walk(walker(((2.3, 0, 2), (4, 9, 0.2)), ((-2.3, 0, 2), (4, 9, 0.2))), (0, 0, 4), 2)[-1, 2] < 2


def test_a_moving_wall_pushes_it():
    body = walker(((0, 0, 1), (9, 9, 0.2)))
    for z in np.arange(-1, 2, 0.05):
        body.collider.move("box 1", (0, 0, z))
        body.move((0, 0, 0), 1 / 60)
    near(body.position, (0, 0, 2.4), 0.02)


def test_bad_input_changes_nothing():
    body = walker()
    with pytest.raises(CamrigError, match="velocity"):
        body.move((np.nan, 0, 0), 0.1)
    near(body.position, (0, 0, 0))
    with pytest.raises(CamrigError, match="MeshCollider"):
        Walker(object())


@pytest.mark.parametrize(("sill", "door"), [(0.12, 2.0), (0.2, 2.1), (0.3, 2.2)])
def test_it_crosses_a_sill_under_a_lintel(sill, door):
    body = walker(((0, sill / 2, 2), (9, sill, 0.3)), ((0, door + 1, 2), (9, 2, 0.3)))
    assert walk(body, (0, 0, 3), 2)[-1, 2] > 5.8


@pytest.mark.parametrize("speed", [0.02, 0.1, 0.15, 0.21, 1])
@pytest.mark.parametrize("rise", [0.2, 0.36, 0.44])
def test_it_creeps_up_a_step_and_down_again_on_its_feet(speed, rise):
    body = walker(*stairs(rise, count=1), at=(0, 0, 0.63))
    for velocity, height in ((speed, rise), (-speed, 0)):
        for _ in range(round((0.5 if height else 0.6) / speed * 60)):
            body.move((0, 0, -velocity), 1 / 60)
            assert body.ground is not None
        near(body.position.y, height, 0.01)
