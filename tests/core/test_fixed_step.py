import numpy as np
import pytest

from camrig import Axes, Director, FixedStep, OrbitCamera, Pose

from support import near


@pytest.mark.parametrize("by_engine", [False, True])
def test_sixty_hertz_physics_is_smooth_at_144(by_engine):
    clock, steps = FixedStep(60), 0
    smooth = clock.track(lambda: Pose((6 * steps / 60, 0, 0), Axes.Y_UP.rotation(3 * steps)))
    director, xs, yaws = Director(OrbitCamera(smooth)), [], []
    for frame in range(1, 600):
        if by_engine:
            while (steps + 1) / 60 <= frame / 144:
                steps += 1
                clock.record()
            clock.alpha = frame / 144 * 60 - steps
        else:
            for _ in clock.advance(1 / 144):
                steps += 1
        xs.append(director.update(1 / 144).position.x)
        yaws.append(Axes.Y_UP.angles(smooth().rotation * Axes.Y_UP.forward)[0])
    near(np.diff(xs[3:]), 1 / 24)
    near(np.diff(np.unwrap(yaws[3:], period=360)), 180 / 144)


def test_a_hitch_runs_a_bounded_number_of_steps_and_equal_rates_run_one_each():
    clock = FixedStep(60, max_steps=5)
    assert [len(list(clock.advance(1 / 60))) for _ in range(1000)] == [1] * 1000
    assert list(clock.advance(1e9)) == [1 / 60] * 5


def test_a_snap_does_not_glide_across_a_teleport():
    body, clock = np.zeros(3), FixedStep(60)
    smooth = clock.track(body)
    for _ in clock.advance(1.5 / 60):
        body[0] = 1000
    near(smooth().position.x, 500)
    clock.snap()
    near(smooth().position.x, 1000)
