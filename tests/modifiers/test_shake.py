import numpy as np
import pytest

from camrig import (
    Compose,
    Confine,
    Controls,
    Director,
    FirstPersonCamera,
    FlyCamera,
    FrameGroup,
    OrbitCamera,
    Shake,
    Shot,
)

from support import degrees_between, every_axes, near, turns

AHEAD = (0, 0, -1)


def shaken(seconds=1.0, fps=60, impulse=None, setting=1.0, **fields):
    shake = Shake(**fields)
    director = Director(FlyCamera(), after=[shake], shake=setting)
    director.update(0)
    if impulse is not None:
        shake.impulse(**impulse)
    return [director.update(1 / fps) for _ in range(round(seconds * fps))]


def angles(views):
    return degrees_between([view.forward for view in views], AHEAD)


def test_it_is_the_same_at_any_frame_rate_and_another_seed_differs():
    slow, fast = (shaken(fps=fps, impulse={"seconds": 2}) for fps in (30, 240))
    near([view.view_matrix() for view in slow], [view.view_matrix() for view in fast[7::8]])
    assert np.abs(angles(shaken(seed=1)) - angles(shaken(seed=2))).max() > 0.05


def test_handheld_wobble_is_smooth_of_the_size_asked_for_and_goes_nowhere():
    views = shaken(seconds=120, fps=30, handheld=2)
    assert 1.5 < angles(views).max() < 2 * np.sqrt(2)
    assert turns(views).max() < 0.5
    assert degrees_between(np.mean([view.forward for view in views], axis=0), AHEAD) < 0.05


def test_an_impulse_dies_away_in_its_time():
    sizes = angles(shaken(handheld=0, fps=200, impulse={"strength": 4, "seconds": 0.6}))
    assert sizes[:40].max() > 1 and sizes[:40].max() > 3 * sizes[80:].max()
    near(sizes[120:], 0, 0)


def test_an_impulse_fades_with_distance():
    def size(distance):
        return angles(shaken(handheld=0, impulse={"strength": 0.1, "position": (distance, 0, 0), "reach": 20})).max()

    near([size(10) / size(0), size(20), size(50)], [0.25, 0, 0], 1e-4)


def test_one_setting_turns_it_down_or_off():
    full, half, off = (angles(shaken(setting=setting, impulse={"strength": 1})) for setting in (1, 0.5, 0))
    near(half, full / 2, 0.002)
    near(off, 0, 0)


def test_the_eye_stays_within_max_sway_however_many_impulses_pile_up():
    shake = Shake(max_sway=0.05)
    director = Director(FlyCamera(), after=[shake])
    for _ in range(200):
        shake.impulse(50, seconds=100)
        assert np.linalg.norm(director.update(0.01).position) <= 0.05 + 1e-12


@every_axes
@pytest.mark.parametrize("where", ["after", "in both shots"])
def test_it_does_not_move_the_aim_even_in_a_blend(axes, where):
    def director(*shakes):
        own, after = ((), shakes) if where == "after" else (shakes, shakes[:1])
        shots = {"a": Shot(FirstPersonCamera((1, 2, 3)), *own[:1]), "b": Shot(FlyCamera(yaw=50), *own[1:])}
        return Director(shots, axes=axes, after=after[: 2 if where == "after" else 0])

    calm, wild = director(), director(Shake(handheld=3), Shake(handheld=3, seed=1))
    for frame in range(60):
        for each in (calm, wild):
            each.switch("b" if frame > 20 else "a", blend=0.5, inherit=True)
        expected, view = (each.update(1 / 60, Controls(yaw=1, pitch=0.3)) for each in (calm, wild))
        near([view.ray().origin, view.ray().direction], [expected.ray().origin, expected.ray().direction])
        near(view.steady.view_matrix(), expected.view_matrix())
        assert not np.allclose(view.view_matrix(), expected.view_matrix(), atol=1e-3)


@pytest.mark.parametrize("later", [Compose, lambda: Confine(radius=3), lambda: FrameGroup([(0, 0, 0), (9, 0, 0)])])
def test_a_later_modifier_does_not_turn_shake_into_aim(later):
    calm, wild = (Director(Shot(OrbitCamera((0, 0, 0)), Shake(handheld=size)), after=[later()]) for size in (0, 3))
    for _ in range(30):
        expected, view = calm.update(0.1), wild.update(0.1)
        near(view.steady.view_matrix(), expected.view_matrix())
    assert degrees_between(view.forward, expected.forward) > 0.1
