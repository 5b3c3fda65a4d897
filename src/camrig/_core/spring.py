"""The one kind of smoothing in camrig."""

import functools
import math
from numbers import Real
from typing import Any, Generic, TypeVar, overload

from pyglm import glm

from . import checks
from .checks import PointLike

V = TypeVar("V", float, glm.dvec3)


@functools.lru_cache(maxsize=64)
def _weights(dt: float, lag: float) -> tuple[float, ...]:
    """How the gap to the goal, the velocity and the goal's own move make up the next gap, then the next velocity.

    This is the exact solution of x'' = −ω²(x − goal) − 2ωx', with ω = 2 / lag and the goal moving in a straight line.
    """
    omega = 2.0 / lag
    s = omega * dt
    decay = math.exp(-s)
    mean_decay = -math.expm1(-s) / s
    return (
        (1 + s) * decay,
        dt * decay,
        decay - 2 * mean_decay,
        -omega * (s * decay),
        (1 - s) * decay,
        omega * (mean_decay - decay),
    )


class Spring(Generic[V]):
    """A critically damped spring on a number or a point. It trails a steadily moving goal by `lag` seconds.

    It is solved in closed form, so it is stable at any time step and follows the same track at any frame rate.
    `lag` is 2/√k for a spring constant k, and 0 is rigid.
    """

    __slots__ = ("_goal", "_lag", "_value", "_velocity")
    _value: V
    _velocity: V
    _goal: V

    @overload
    def __init__(self: "Spring[float]", value: float, *, lag: float = 0.25) -> None: ...
    @overload
    def __init__(self: "Spring[glm.dvec3]", value: PointLike, *, lag: float = 0.25) -> None: ...
    def __init__(self, value: Any, *, lag: float = 0.25) -> None:
        self.lag = lag
        check: checks.Check[Any] = checks.number if isinstance(value, Real) else checks.point
        self._rest(check(value, "value"))

    @property
    def lag(self) -> float:
        return self._lag

    @lag.setter
    def lag(self, seconds: float) -> None:
        self._lag = checks.non_negative(seconds, "lag")

    @property
    def value(self) -> V:
        return +self._value

    @property
    def velocity(self) -> V:
        return +self._velocity

    def update(self, goal: float | PointLike, dt: float) -> V:
        """Advance by `dt` seconds, in which the goal moved steadily from where it last was, and return the value."""
        return +self._follow(self._read(goal, "goal"), checks.time_step(dt), self._lag)

    def snap(self, value: float | PointLike) -> None:
        """Come to rest at `value`."""
        self._rest(self._read(value, "value"))

    def warp(self, offset: float | PointLike) -> None:
        """Move the value and its goal together, keeping the lag."""
        self._shift(self._read(offset, "offset"))

    def _read(self, value: Any, name: str) -> Any:
        return checks.number(value, name) if isinstance(self._value, float) else checks.point(value, name)

    # The library's stages call the rest directly, with values that they have checked.

    def _rest(self, value: V) -> None:
        self._value = self._goal = value
        self._velocity = value * 0.0

    def _shift(self, offset: V) -> None:
        self._value = self._value + offset
        self._goal = self._goal + offset

    def _follow(self, goal: V, dt: float, lag: float) -> V:
        if lag < 1e-30:
            self._velocity = (goal - self._goal) / dt if dt else self._velocity
            self._value = goal
        elif dt:
            a, b, c, d, e, f = _weights(dt, lag)
            gap, move, velocity = self._value - self._goal, goal - self._goal, self._velocity
            self._value = goal + (gap * a + velocity * b + move * c)
            self._velocity = gap * d + velocity * e + move * f
        self._goal = goal
        return self._value
