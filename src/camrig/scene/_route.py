"""Smooth curves that keep clear of a scene."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._core import checks
from .._core.checks import Floats, PointLike
from .._core.errors import InputError
from .._core.spline import Spline, read_points
from .._core.text import plain
from ._scene import Scene

if TYPE_CHECKING:
    from ._collider import MeshCollider
    from ._probe import Probe

# Legs are found with this much to spare, which the curve may use up as it rounds them.
SLACK = 1.02
_COMFORT = (3.0, 8.0)  # clearances of room that it looks for, at least and, on short legs, at most
_ALL_WAYS = np.vstack([np.eye(3), -np.eye(3)]) @ np.linalg.qr([[9, 1, 2], [3, 8, 1], [1, 2, 7]])[0]


class RouteError(InputError):
    """There is no route. `waypoint` is the index of the one that is at fault."""

    def __init__(self, message: str, waypoint: int = 0) -> None:
        super().__init__(message)
        self.waypoint = waypoint


def route(
    scene: "Scene | MeshCollider", waypoints: Iterable[PointLike], *, clearance: float, closed: bool = False
) -> Spline:
    """A smooth curve through the waypoints, that stays `clearance` from every triangle along its whole length.

    It finds doorways and stairs, keeps to the middle of a passage, and is the same every time. Sweeps of the finished
    curve prove it clear. A waypoint that is in a wall, or cannot be reached, is a RouteError.
    """
    from ._probe import Probe  # numba takes a while to import

    points = read_points(waypoints, "waypoints")
    if len(points) < 2:
        raise InputError(f"waypoints must hold at least 2 points, not {len(points)}")
    clearance, closed = checks.positive(clearance, "clearance"), checks.flag(closed, "closed")
    return plan(Probe(scene), points, clearance, closed, "waypoints[{}]".format)[0]


def plan(
    probe: "Probe", points: Floats, clearance: float, closed: bool, name: Callable[[int], str]
) -> tuple[Spline, NDArray[np.intp]]:
    """The route, and where each waypoint is among its points."""
    from ._band import Band, unproved

    if clearance < 1e-12 * np.abs(np.vstack([probe.bounds, points])).max():
        raise InputError(f"clearance ({clearance:g}) is too small to be measured in a scene of this size")
    plenty = max(_COMFORT[1] * clearance, float(np.linalg.norm(np.diff(points, axis=0), axis=1).mean()) / 10)
    nearest = probe.nearest(points, plenty)
    rooms = np.minimum(nearest.distances, plenty)
    if rooms[tightest := int((rooms < clearance * (1 - 1e-9)).argmax())] < clearance * (1 - 1e-9):
        thing = probe.names[nearest.instances[tightest]]
        raise RouteError(
            f"{name(tightest)}, at {_place(points[tightest])}, is {rooms[tightest]:.3g} from "
            f"{'a surface' if thing is None else plain(thing)}, and the clearance is {clearance:g}; move it",
            tightest,
        )
    # A waypoint that only just keeps the clearance leaves nothing for rounding.
    proof = min(clearance, rooms.min() * (1 - 1e-7))
    plain_curve, indices = Spline(points, closed=closed), np.append(np.arange(len(points)), 0)[: len(points) + closed]
    points, rooms = points[indices], rooms[indices]
    roomy = ~unproved(probe, plain_curve, np.clip(0.8 * np.minimum(rooms[1:], rooms[:-1]), proof, 2.5 * clearance))
    if roomy.all():
        return plain_curve, np.arange(len(plain_curve.points))

    chain, comfort, marks = [points[:1]], [rooms[:1]], [[0]]
    for leg in range(len(points) - 1):
        way, pinned = plain_curve.at_parameter(leg + np.linspace(0, 1, 13)), np.zeros(13, bool)
        way[[0, -1]] = points[leg : leg + 2]
        if roomy[leg] and probe.clear(way[:-1], way[1:], min(clearance * SLACK, proof * 2)).all():
            # It stays as it is, but for an end that has to meet a leg that was routed.
            pinned[0 if roomy[leg - 1] or not (leg or closed) else 6 : 13 if roomy[(leg + 1) % len(roomy)] else 7] = (
                True
            )
        else:
            way = _leg(probe, points[leg : leg + 2], clearance, (int(indices[leg]), int(indices[leg + 1])), name)
            pinned = np.zeros(len(way), bool)
        if (points[leg] == points[leg + 1]).all():
            way, pinned = way[[0, -1]], pinned[:2]
        chain.append(way[1:])
        comfort.append(np.linspace(rooms[leg], rooms[leg + 1], len(way))[1:])
        marks.append([*np.where(pinned[1:-1], -2, -1), leg + 1])
    wanted = np.maximum(np.concatenate(comfort), _COMFORT[0] * clearance)
    band = Band(probe, np.vstack(chain), wanted, np.concatenate(marks), clearance * SLACK, closed)
    band.relax()
    if (spline := band.proved(proof)) is None:
        worst = int(indices[rooms.argmin()])
        raise RouteError(f"there is no room to turn at {name(worst)}, at {_place(points[worst])}; move it", worst)
    return spline, np.flatnonzero(band.marks >= 0)[: len(plain_curve.points)]


def way_between(
    probe: "Probe", ends: Floats, clearance: float, looks: int | None = None
) -> tuple[Floats | None, int | None]:
    """Straight, clear legs; or else, perhaps, which end is shut in."""
    from ._band import shortened
    from ._search import LOOKS, search

    radius = clearance * SLACK
    if probe.clear(ends[:1], ends[1:], min(1.5 * radius, probe.room(ends, 2 * radius).min() * (1 - 1e-9))):
        return ends, None
    way, shut_in = search(probe, ends, radius, LOOKS[:looks])
    return None if way is None else shortened(probe, way, radius, _COMFORT[0] * clearance), shut_in


def _leg(
    probe: "Probe", ends: Floats, clearance: float, indices: tuple[int, int], name: Callable[[int], str]
) -> Floats:
    way, shut_in = way_between(probe, ends, clearance)
    if way is not None:
        return way
    solid = [is_inside(probe, end) for end in ends]
    end = solid.index(True) if sum(solid) == 1 else 1 if shut_in is None else shut_in
    cause = "seems to be inside a wall, and " * solid[end]
    raise RouteError(
        f"{name(indices[end])}, at {_place(ends[end])}, {cause}cannot be reached from {name(indices[1 - end])} "
        f"with a clearance of {clearance:g}; move it, or lower the clearance",
        indices[end],
    )


def is_inside(probe: "Probe", point: Floats) -> bool:
    """Whether all that can be seen from there is the backs of faces."""
    return bool(probe.cast(np.tile(point, (len(_ALL_WAYS), 1)), _ALL_WAYS).behind.all())


def _place(point: Any) -> str:
    return "(" + ", ".join(f"{part:.6g}" for part in point) + ")"
