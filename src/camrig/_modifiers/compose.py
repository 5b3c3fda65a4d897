"""Hold the subject at a place on the screen."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, TypeAlias

from pyglm import glm

from .._core import checks
from .._core.aiming import aimed, local
from .._core.fields import Checked, NonNegative
from .._core.lens import half_frame
from .._core.spring import Spring
from .._core.stage import Tick
from .._core.view import View

Zone: TypeAlias = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the frame
_Placed: TypeAlias = tuple[glm.dvec3, glm.dquat]


def _as_shares(value: Any, name: str) -> tuple[float, float]:
    shares = checks.pair(value, name)
    if not 0 <= min(shares) <= max(shares) <= 1:
        raise checks.wrong(name, "two shares of the frame, across and down, from 0 to 1", value)
    return shares


Shares: TypeAlias = Annotated[tuple[float, float], _as_shares]


@dataclass(eq=False)
class Compose(Checked):
    """Turns, or slides, the camera to hold its subject at a place on the screen. A view with no subject is left alone.

    In the dead zone the subject moves freely. In the soft zone, which lies between that and the hard limit, the camera
    catches up with `lag`. The subject never crosses the hard limit.

    Attributes:
        position: Shares of the frame from its left and its top.
        dead_zone: Its width and height, as shares of the frame.
        hard_limit: Its width and height. It ends at the frame's edge.
        lag: Seconds by which the camera trails in the soft zone.
        look_ahead: Compose for where the subject will be in this many seconds, so that it has room to move into.
        look_ahead_lag: Smooths the velocity that this is judged by.
        look_ahead_vertical: Whether that includes rising and falling. Leave it off for a character that jumps.
        slide: Move the eye instead of turning it. None does so for an orthographic lens.
    """

    position: Shares = (0.5, 0.5)
    _: KW_ONLY
    dead_zone: Shares = (0.1, 0.1)
    hard_limit: Shares = (0.8, 0.8)
    lag: NonNegative = 0.3
    look_ahead: NonNegative = 0.0
    look_ahead_lag: NonNegative = 0.5
    look_ahead_vertical: Annotated[bool, checks.flag] = False
    slide: Annotated[bool | None, checks.optional(checks.flag)] = None

    def __post_init__(self) -> None:
        # `focus` is the point in the world that is at `position`, and `trail` measures the subject's velocity.
        self._springs: tuple[Spring[glm.dvec3], Spring[glm.dvec3]] | None = None

    def zones(self) -> tuple[Zone, Zone]:
        """The dead zone and the hard limit, each as left, top, right and bottom in shares of the frame."""
        (x, y), (dead_x, dead_y), (hard_x, hard_y) = self.position, self.dead_zone, self.hard_limit
        return _zone(x, y, min(dead_x, hard_x), min(dead_y, hard_y)), _zone(x, y, hard_x, hard_y)

    def step(self, view: View, tick: Tick) -> View:
        subject = view._subject
        if subject is None:
            self._springs = None
            return view
        if tick.snap or view._cut or self._springs is None:
            self._springs = Spring(subject), Spring(subject)
        elif glm.length2(tick.warp):
            for spring in self._springs:
                spring._shift(tick.warp)
        focus, trail = self._springs
        lead = subject
        if self.look_ahead:
            trail._follow(subject, tick.dt, self.look_ahead_lag)
            up, velocity = view._axes._up, trail._velocity
            lead = (
                subject
                + (velocity if self.look_ahead_vertical else velocity - up * glm.dot(velocity, up)) * self.look_ahead
            )
        else:
            trail._rest(subject)

        slide = view._lens.ortho_height is not None if self.slide is None else self.slide
        screen, (dead_zone, hard_limit) = _Screen(view, self.position, slide), self.zones()
        focus._follow(screen.focus(screen.within(focus._goal, lead, dead_zone)[0], lead), tick.dt, self.lag)
        placed, held = screen.within(focus._value, subject, hard_limit)
        # Left to trail in depth, the focus of a turning camera could fall behind the eye.
        if held or not slide:
            focus._value = screen.focus(placed, subject)
        return view._placed(*placed, subject)


def _zone(x: float, y: float, width: float, height: float) -> Zone:
    return max(x - width / 2, 0.0), max(y - height / 2, 0.0), min(x + width / 2, 1.0), min(y + height / 2, 1.0)


class _Screen:
    """The ways in which a view may be turned, or slid."""

    def __init__(self, view: View, home: tuple[float, float], slide: bool) -> None:
        self._view, self._home, self._slide = view, home, slide
        self._width, self._height = half_frame(view._lens, view._viewport.aspect)
        self._perspective = view._lens.ortho_height is None

    def within(self, focus: glm.dvec3, point: glm.dvec3, zone: Zone) -> tuple[_Placed, bool]:
        """The view with `focus` at home, or the nearest to it that has `point` in the zone; and whether they differ."""
        axes, (shift_x, shift_y) = self._view._axes, self._view._lens.shift
        eye, rotation = self._holding(focus, self._home, point)
        seen = local(glm.conjugate(rotation) * (point - eye), axes)
        scale = max(seen.z, 1e-100) if self._perspective else 1.0
        x, y = (seen.x / scale / self._width - shift_x + 1) / 2, (1 - seen.y / scale / self._height + shift_y) / 2
        held = min(max(x, zone[0]), zone[2]), min(max(y, zone[1]), zone[3])
        return ((eye, rotation), False) if held == (x, y) else (self._holding(point, held, point), True)

    def focus(self, placed: _Placed, point: glm.dvec3) -> glm.dvec3:
        """What is at home in that view, as deep as `point`."""
        (eye, rotation), axes = placed, self._view._axes
        depth = glm.dot(point - eye, rotation * axes._forward)
        place = self._place(self._home, depth)
        return eye + rotation * (axes._right * place.x + axes._up * place.y + axes._forward * depth)

    def _holding(self, point: glm.dvec3, at: tuple[float, float], subject: glm.dvec3) -> _Placed:
        view = self._view
        eye, rotation, axes = view._position, view._rotation, view._axes
        if not self._slide:
            return eye, aimed(rotation, point - eye, self._place(at, glm.distance(point, eye)), axes)
        seen = local(glm.conjugate(rotation) * (point - eye), axes)
        off = seen - self._place(at, glm.dot(subject - eye, view.forward))
        return eye + rotation * (axes._right * off.x + axes._up * off.y), rotation

    def _place(self, at: tuple[float, float], depth: float) -> glm.dvec3:
        """Right, up and forward of the lens."""
        scale, (shift_x, shift_y) = depth if self._perspective else 1.0, self._view._lens.shift
        return glm.dvec3(
            (2 * at[0] - 1 + shift_x) * self._width * scale, (1 - 2 * at[1] + shift_y) * self._height * scale, depth
        )
