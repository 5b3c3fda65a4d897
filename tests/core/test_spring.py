import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import solve_ivp

from camrig import CamrigError, Spring

from support import near


@given(st.floats(0.05, 2), st.lists(st.tuples(st.floats(-50, 50), st.floats(1e-4, 1)), min_size=1, max_size=4))
def test_it_solves_the_critically_damped_equation(lag, steps):
    spring, state, last = Spring(0.0, lag=lag), [0.0, 0.0], 0.0
    k = (2 / lag) ** 2
    for goal, dt in steps:

        def equation(t, s, last=last, goal=goal, dt=dt):
            return [s[1], -k * (s[0] - (last + (goal - last) * t / dt)) - 2 * math.sqrt(k) * s[1]]

        state, last = solve_ivp(equation, (0, dt), state, rtol=1e-10, atol=1e-10, method="DOP853").y[:, -1], goal
        near((spring.update(goal, dt), spring.velocity), state, 1e-6)


@pytest.mark.parametrize("dt", [1e-300, 1e-12, 0.11, 0.5, 10, 1e6, 1e300])
def test_no_step_throws_it_past_its_goal(dt):
    spring = Spring((0, 0, 0))
    for _ in range(20):
        assert -1e-9 <= spring.update((150, 0, 0), dt).x <= 150


def test_a_pause_holds_it_and_no_lag_is_rigid():
    spring = Spring(0)
    moving = spring.update(1, 0.1), spring.velocity
    assert (spring.update(5, 0), spring.velocity) == moving
    spring.lag = 0
    assert spring.update(7, 0) == 7


def test_snap_and_warp():
    spring = Spring((0, 0, 0))
    before = spring.update((1, 0, 0), 0.1)
    spring.warp((0, 100, 0))
    near(spring.value, (before.x, 100, 0))
    spring.snap((5, 5, 5))
    near([spring.update((5, 5, 5), 0.1), spring.velocity], [(5, 5, 5), (0, 0, 0)], 0)


@pytest.mark.parametrize(("name", "goal", "dt"), [("goal", math.nan, 0.1), ("goal", (1, 2, 3), 0.1), ("dt", 1, -1)])
def test_bad_input_changes_nothing(name, goal, dt):
    spring = Spring(2.0)
    with pytest.raises(CamrigError, match=name):
        spring.update(goal, dt)
    assert spring.update(2, 0.1) == 2
