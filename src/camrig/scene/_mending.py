"""Find where a camera path comes too near to a scene, and lead it round."""

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglm import glm

from .._core import checks
from .._core.aiming import aimed, attitude, local
from .._core.checks import Floats
from ..paths import CameraPath, from_keyframes
from ._route import SLACK, RouteError, is_inside, plan, way_between
from ._scene import Scene

if TYPE_CHECKING:
    from ._collider import MeshCollider
    from ._probe import Probe

_LEAD_IN = 12.0  # clearances of the path, on each side of a fault, that may move
_SAMPLES_A_FRAME = 4  # of a path that curves between its frames


@dataclasses.dataclass(frozen=True)
class CloseCall:
    """A stretch of a path that is too near to something.

    Attributes:
        start: When it begins, on the path's clock.
        end: When it ends.
        distance: How near it comes; 0 if it goes through a surface.
        position: Where the camera is then.
        object: What it comes nearest to.
    """

    start: float
    end: float
    distance: float
    position: glm.dvec3
    object: Any


def check_path(scene: "Scene | MeshCollider", path: CameraPath, *, clearance: float) -> list[CloseCall]:
    """Where a path, in the scene's coordinates, comes nearer than `clearance` to it: at its poses or between them."""
    probe, clearance = _prepared(scene, path, clearance)
    times, points, joined = _track(path)
    calls = []
    for first, last in _runs(_faults(probe, points, joined, clearance)):
        starts, ends = (
            points[first:last],
            np.where(joined[first:last, None], points[first + 1 : last + 1], points[first:last]),
        )
        low, high = 0.0, clearance
        for _ in range(20):  # the least radius that still meets something
            touching = ~probe.clear(starts, ends, middle := (low + high) / 2)
            low, high, starts, ends = (
                (low, middle, starts[touching], ends[touching]) if touching.any() else (middle, high, starts, ends)
            )
        found, step = probe.sweep(starts[:1], ends[:1], high), ends[0] - starts[0]
        place = starts[0] + step * found.distances[0] / (np.linalg.norm(step) or 1.0)
        name = probe.names[found.instances[0]]
        calls.append(CloseCall(float(times[first]), float(times[last]), low, glm.dvec3(*place), name))
    return calls


def mend_path(scene: "Scene | MeshCollider", path: CameraPath, *, clearance: float) -> CameraPath:
    """The path, led round whatever it comes too near to. Its timing stays, and so does all that was clear.

    Keyframes get `via` points. One that is in a wall, or a part that cannot be reached, is a RouteError.
    """
    probe, clearance = _prepared(scene, path, clearance)
    if not _faults(probe, *_track(path)[1:], clearance).any():
        return path
    if path._curve is not None:
        return routed(probe, path, clearance)
    # A loop is opened far from any fault, so that its join needs no mending.
    times, columns = path._times, path._columns
    order = np.arange(len(path))
    if path.closed:
        faulty = np.flatnonzero(_faults(probe, *_track(path)[1:], clearance))
        gaps = np.diff(faulty, append=faulty[0] + len(path))
        order = np.arange(len(path) + 1) + (faulty[gaps.argmax()] + (gaps.max() + 1) // 2) % len(path)
        times = times[order % len(path)] + path.duration * (order // len(path))
    points = columns["position"][order % len(path)]
    cuts: Any = np.flatnonzero(columns["cut"][order[1:] % len(path)]) + 1 if "cut" in columns else []
    parts = [
        _mended(probe, *part, clearance) for part in zip(np.split(times, cuts), np.split(points, cuts), strict=True)
    ]
    times, points, own = (np.concatenate(rows)[: -1 if path.closed else None] for rows in zip(*parts, strict=True))
    rows = np.full(len(times), -1)
    rows[own] = order[: len(path)] % len(path)
    times = np.where(own, path._times[rows], path.start + (times - path.start) % (path._period or np.inf))
    by_time = np.lexsort((np.where(own, rows, len(path)), times))
    return _moved(path, times[by_time], points[by_time], rows[by_time])


def routed(probe: "Probe", path: CameraPath, clearance: float) -> CameraPath:
    """A keyframed path, with the way from each keyframe to the next found anew."""
    curve = path._curve
    assert curve is not None
    eyes = np.array([key.eye for key in curve.keys] * (2 if len(curve.keys) == 1 else 1))
    # Other programs join its frames with straight lines, which cut the corners a little.
    wider = 1.05 * clearance
    eyes = _freed(probe, eyes, wider)
    spline, places = plan(
        probe,
        eyes,
        min(wider, max(clearance, probe.room(eyes, wider).min())),
        curve.closed,
        lambda index: f"keyframe {index + 1}",
    )
    legs = np.split(spline.points, places[1:])
    keys = [dataclasses.replace(key, eye=leg[0], via=leg[1:]) for key, leg in zip(curve.keys, legs, strict=False)]
    settings: dict[str, Any] = {"seconds": curve.seconds, "fps": path.fps, "closed": curve.closed, "ease": curve.ease}
    return from_keyframes(keys, axes=path.axes, **settings)._with_lens_of(path)._with(_guessed=path._guessed)


def _prepared(scene: Any, path: Any, clearance: Any) -> tuple["Probe", float]:
    from ._probe import Probe  # numba takes a while to import

    if not isinstance(path, CameraPath):
        raise checks.wrong("path", "a camrig.paths.CameraPath", path)
    return Probe(scene), checks.positive(clearance, "clearance")


def _track(path: CameraPath) -> tuple[Floats, Floats, Any]:
    """Times, places, and whether the camera travels from each to the next. The last is repeated, or closes the loop."""
    times = np.append(path._times, path.start + path.duration)
    if path._curve is not None:
        times = np.linspace(times[0], times[-1], _SAMPLES_A_FRAME * len(path) + 1)
        return times, path._sample(times)["position"], np.ones(len(times) - 1, bool)
    rows = np.append(np.arange(len(path)), 0 if path.closed else -1)
    cuts = path._columns.get("cut", np.zeros(len(path)))[rows[1:]] > 0
    return times, path._columns["position"][rows], ~cuts & (np.diff(times) > 0)


def _faults(probe: "Probe", points: Floats, joined: Any, clearance: float) -> Any:
    return ~probe.clear(
        points[:-1], np.where(np.reshape(joined, (-1, 1)), points[1:], points[:-1]), clearance * (1 - 1e-6)
    )


def _runs(marked: Any) -> list[list[int]]:
    runs: list[list[int]] = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).tolist()
    return runs


def _freed(probe: "Probe", points: Floats, clearance: float) -> Floats:
    """Those that are near a surface are eased off it. One that is inside something solid is left to be refused."""
    points = points.copy()
    rows = [
        row for row in np.flatnonzero(probe.room(points, clearance) < clearance) if not is_inside(probe, points[row])
    ]
    points[rows] = probe.eased_out(points[rows], 1.5 * clearance, rounds=24)
    return points


def _mended(probe: "Probe", times: Floats, points: Floats, clearance: float) -> tuple[Floats, Floats, Any]:
    """One shot's times and places, and which of them are its own poses: more are added where chords would not do."""
    old, points = points, points.copy()
    points[[0, -1]] = _freed(probe, old[[0, -1]], clearance)
    for end in (0, -1):
        if probe.room(points[[end]], clearance)[0] < clearance:
            raise RouteError(f"at {times[end]:.6g} s the path is in a wall; trim it, or lower the clearance")
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(old, axis=0), axis=1)))
    spans: list[list[int]] = []
    for first, last in _runs(_faults(probe, old, np.diff(times) > 0, clearance)):
        first = max(int(along.searchsorted(along[first] - _LEAD_IN * clearance, "right")) - 1, 0) if first else 0
        last = min(int(along.searchsorted(along[last] + _LEAD_IN * clearance)), len(old) - 1)
        spans[-1:] = [[spans[-1][0], last]] if spans and first <= spans[-1][1] else [*spans[-1:], [first, last]]
    extra_times, extra_points, start = [np.empty(0)], [np.empty((0, 3))], None
    for number, (first, last) in enumerate(spans, 1):
        start = first if start is None else start
        rows = slice(start, last + 1)
        if (spline := _detour(probe, points, start, last, clearance)) is None:
            if number < len(spans):
                continue  # it is passing through something closed, and comes out at a later fault
            raise RouteError(
                f"the path cannot be led from where it is at {times[start]:.6g} s to where it is at {times[last]:.6g} s"
            )
        # The extra length is made up gently, so that the speed does not jump.
        length = along[last] - along[start]
        shares = (along[rows] - along[start]) / length if length else np.linspace(0, 1, last + 1 - start)
        stretch = min(length / (spline.length or 1.0), 1.0)
        clock, distances = (
            times[rows],
            spline.length * (stretch * shares + (1 - stretch) * shares**2 * (3 - 2 * shares)),
        )
        points[start + 1 : last] = spline.at(distances[1:-1])
        while len(legs := np.flatnonzero(_faults(probe, spline.at(distances), np.diff(clock) > 1e-6, clearance))):
            if not len(legs := legs[np.diff(clock)[legs] > 1e-6]):
                break
            clock, distances = (
                np.insert(each, legs + 1, (each[legs] + each[legs + 1]) / 2) for each in (clock, distances)
            )
        added = ~np.isin(clock, times[rows])
        extra_times.append(clock[added])
        extra_points.append(spline.at(distances[added]))
        start = None
    all_times = np.concatenate([times, *extra_times])
    order = np.argsort(all_times, kind="stable")
    return all_times[order], np.vstack([points, *extra_points])[order], order < len(times)


def _detour(probe: "Probe", points: Floats, first: int, last: int, clearance: float) -> Any:
    """It follows the old way, eased off the walls, from each end for as far as it can, and is routed in between."""
    from ._band import Band

    old = points[first : last + 1]
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(old, axis=0), axis=1)))
    wanted = np.linspace(0, along[-1], int(min(along[-1] / clearance, 2000)) + 4)
    hints = np.column_stack([np.interp(wanted, along, column) for column in old.T])
    radius = min(1.1 * clearance, probe.room(old[[0, -1]], 2 * clearance).min())
    hints[1:-1] = _freed(probe, hints[1:-1], 1.3 * clearance)
    blocked = np.flatnonzero(~probe.clear(hints[:-1], hints[1:], radius * (1 - 1e-6)))
    if len(blocked):
        begin, end = max(blocked[0] - 8, 0), min(blocked[-1] + 9, len(hints) - 1)
        way = way_between(probe, hints[[begin, end]], clearance)[0]
        if way is None:
            return None
        hints = np.vstack([hints[:begin], way, hints[end + 1 :]])
    # The old path's next points, pinned, make the detour leave and rejoin it without a kink.
    marks = np.full(len(hints), -1)
    marks[[0, -1]] = 0
    for row, end in ((1, 0), (-2, -1)):
        if 0 < (first, last)[end] < len(points) - 1 and np.linalg.norm(hints[row] - hints[end]) < 1.5 * clearance:
            marks[row] = -2
    band = Band(probe, hints, np.full(len(hints), 2 * clearance), marks, clearance * SLACK)
    band.relax(rounds=20, stiffness=2.0)
    return band.proved(min(clearance, radius * (1 - 1e-7)))


def _moved(path: CameraPath, times: Floats, points: Floats, rows: Any) -> CameraPath:
    """`rows` are the path's own poses among these, or −1. A camera with a subject turns to keep it in its place."""
    own = rows >= 0
    columns = path._sample(times)
    for name, column in path._columns.items():
        columns[name][own] = column[rows[own]]
    if "cut" in columns:
        columns["cut"] *= own
    subjects = columns.get("subject", np.full_like(points, np.nan))
    shifts = np.linalg.norm(points - columns["position"], axis=1)
    for row in np.flatnonzero((shifts > 0) & ~np.isnan(subjects[:, 0])):
        rotation, eye, subject = (
            glm.dquat(*columns["wxyz"][row]),
            glm.dvec3(*columns["position"][row]),
            glm.dvec3(*subjects[row]),
        )
        place = local(glm.conjugate(rotation) * (subject - eye), path.axes)
        turned = aimed(attitude(rotation, path.axes), subject - glm.dvec3(*points[row]), place, path.axes)
        columns["wxyz"][row] = turned.w, turned.x, turned.y, turned.z
    names = path.names and tuple(path.names[row] if row >= 0 else "" for row in rows)
    fps = path._fps if own.all() else None
    return path._with(_times=times, _columns=columns | {"position": points}, _names=names, _fps=fps)
