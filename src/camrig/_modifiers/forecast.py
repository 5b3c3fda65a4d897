"""What will come between a camera and its subject, if both go on as they are."""

import math

from pyglm import glm

from .._core.clearance import Ball
from .arm import arm_length

_SLOTS = 6
_LOOKS_A_SECOND = 120.0
_SMOOTHING = 0.05  # seconds
_MOST_SWING = math.radians(35.0)
# The share of the look-ahead by which the arm should be short already. The spring that follows it needs that long.
_EARLY = 0.36


class Forecast:
    """Looks a few moments ahead, each in its turn, and remembers when the arm will have to be how short."""

    def __init__(self) -> None:
        self._velocity = glm.dvec3()
        self._swing = 0.0  # radians a second about up
        self._known = False
        self._slots: list[tuple[float, float] | None] = [None] * _SLOTS  # (seconds from now, length)
        self._next = 0
        self.time_left = math.inf  # before something may cut the arm as it is
        self.pace_needed = 0.0  # to be short enough by then, in units a second

    def observe(self, moved: glm.dvec3, before: glm.dvec3, direction: glm.dvec3, up: glm.dvec3, dt: float) -> None:
        """Note the subject's move, and the arm's turn from `before` to `direction`."""
        level = glm.dot(before, direction) - glm.dot(before, up) * glm.dot(direction, up)
        swing = math.atan2(glm.dot(glm.cross(before, direction), up), level + 1e-9)
        share = -math.expm1(-dt / _SMOOTHING) if self._known else 1.0
        self._velocity = self._velocity + (moved / dt - self._velocity) * share
        self._swing += (swing / dt - self._swing) * share
        self._known = True

    def moving(self, ball: Ball, horizon: float) -> bool:
        return glm.length(self._velocity) * horizon > 5 * ball.skin or abs(self._swing) * horizon > 0.005

    def length(
        self,
        ball: Ball,
        start: glm.dvec3,
        direction: glm.dvec3,
        wanted: float,
        present: float,
        thin: float,
        up: glm.dvec3,
        horizon: float,
        dt: float,
    ) -> float:
        """The longest that the arm should be now, to be short enough in time."""
        self.time_left, self.pace_needed = math.inf, 0.0
        if not self.moving(ball, horizon):
            self._slots = [None] * _SLOTS
            return wanted
        slots = self._slots
        if any(slots):
            slots[:] = [slot and (slot[0] - dt, slot[1]) for slot in slots]
        # The subject will not go through walls either, but it may pass closer to them than the eye can.
        travel = self._velocity * horizon
        if ball.between(start, start + travel, 0.0):
            travel = Ball(ball.collider, 0.1 * ball.radius).slide(start, travel) - start
        for _ in range(min(math.ceil(dt * _LOOKS_A_SECOND - 1e-6), _SLOTS)):
            self._next = (self._next + 1) % _SLOTS
            share = (self._next + 1) / _SLOTS
            swing = min(max(self._swing * horizon * share, -_MOST_SWING), _MOST_SWING)
            turned = glm.angleAxis(swing, up) * direction
            place = start + travel * share
            length, hit = arm_length(ball, place, turned, wanted, present, thin, up)
            if hit is not None and hit.distance <= 0:
                length, hit = arm_length(ball, ball.freed(place), turned, wanted, present, thin, up)
            slots[self._next] = (horizon * share, length) if hit is not None and hit.distance > 0 else None
        goal, pace = wanted, wanted / (horizon * (1 - _EARLY))
        for when, length in filter(None, slots):
            goal = min(goal, length + pace * max(when - _EARLY * horizon, 0.0))
            if length < min(present, wanted) - ball.skin:
                self.time_left = min(self.time_left, when - horizon / _SLOTS)
                self.pace_needed = max(
                    self.pace_needed, (min(present, wanted) - length) / max(when - horizon / _SLOTS, 0.01)
                )
        return goal
