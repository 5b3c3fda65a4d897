"""Rays, what they hit, and the protocol of things that can be hit."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Protocol

from pyglm import glm

from . import checks
from .checks import Floats, PointLike
from .value import Value


class Ray(Value):
    """A half-line. Its direction is made unit length."""

    __slots__ = ("_direction", "_origin")
    _fields = ("origin", "direction")

    def __init__(self, origin: PointLike, direction: PointLike) -> None:
        self._origin = checks.point(origin, "origin")
        self._direction = checks.direction(direction, "direction")

    @property
    def origin(self) -> glm.dvec3:
        return +self._origin

    @property
    def direction(self) -> glm.dvec3:
        return +self._direction

    def at(self, distance: float) -> glm.dvec3:
        """The point that is `distance` along the ray."""
        return self._origin + self._direction * checks.number(distance, "distance")


class Rays(NamedTuple):
    """Many rays: two arrays with three numbers to a row."""

    origin: Floats
    direction: Floats


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a cast met a surface.

    Attributes:
        distance: How far the ray, or the sphere's centre, travelled.
        point: The point of contact, on the surface.
        normal: A unit vector away from the surface, on the side that was hit.
        object: What was hit: its name in a scene, or an engine's own object.
        back_face: Whether the surface was hit from behind, if the collider can tell.
    """

    distance: float
    point: glm.dvec3
    normal: glm.dvec3
    object: Any = None
    _: KW_ONLY
    back_face: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "distance", checks.number(self.distance, "distance"))
        object.__setattr__(self, "point", checks.point(self.point, "point"))
        object.__setattr__(self, "normal", checks.point(self.normal, "normal"))


class Collider(Protocol):
    """Geometry that rays and spheres can be cast against."""

    def cast(self, ray: Ray, max_distance: float = math.inf, radius: float = 0.0) -> Hit | None:
        """The first surface that a sphere of `radius` meets along `ray`, from either side.

        A sphere that overlaps a surface where it starts hits at distance 0, at the nearest point.
        """


def as_collider(value: Any, name: str) -> Collider:
    if not callable(getattr(value, "cast", None)):
        raise checks.wrong(name, "a collider, such as scene.collider: something with a cast method", value)
    collider: Collider = value
    return collider
