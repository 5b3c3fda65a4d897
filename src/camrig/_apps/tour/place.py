"""Fly through a place: choose the way that sees the most, smooth it, and then choose where to look along it."""

import itertools
from typing import Any

import numpy as np

from ... import Spline
from ..._core.checks import Floats
from ...paths import CameraPath
from ...paths import _quaternions as quaternions
from ...paths._clock import frame_times
from ...paths._columns import repeated
from ...scene._band import Band
from ...scene._probe import Probe
from ..location import Location
from .beam import as_bits, best_walk
from .roadmap import CLEARANCE, Roadmap, joined, viewpoints
from .sights import FOV, Sights, toward
from .surfaces import sample_surfaces
from .thing import eased

_POINTS, _SCOUTS = 2600, 40
_TICK = 0.5  # seconds
_MOST_TICKS = 400
# Radians a second. Together they stay under 60 degrees.
_YAW_RATE, _PITCH_RATE = np.radians(45.0), np.radians(20.0)
_SWERVE = 2.5  # metres a second squared, beyond which it slows for a bend
# What each is worth, for a second, as a share of seeing everything.
_GOOD_PICTURE, _FACING_AHEAD, _TURNING, _CLIMBING, _BEND = 0.006, 0.0025, 0.0015, 0.006, 0.004


def tour_of_place(
    location: Location, seconds: float | None, rng: np.random.Generator, fps: float, aspect: float
) -> CameraPath | None:
    """None if there is nowhere to fly."""
    frame, probe = location.frame, Probe(location.scene)
    points, normals, terrain = sample_surfaces(location, rng)
    if len(points) < 100:
        return None
    sights = Sights(probe, location, points[: 2 * _POINTS], terrain, aspect)
    roadmap = _main_part(joined(probe, frame, viewpoints(sights, points, normals, rng)), sights)
    if roadmap is None:
        return None
    seconds = seconds or float(np.clip(round(sights.size, -1), 20, 60))
    tick = max(_TICK, seconds / _MOST_TICKS)
    way = frame.to_world(_way(roadmap, sights, seconds, tick, float(np.clip(sights.size / 20, 0.6, 25))))
    band = _smoothed(probe, way, sights.size, frame.scale)
    if (spline := band.proved(0.9 * CLEARANCE * frame.scale)) is None or not spline.length:
        return None

    times = frame_times(0.0, seconds, fps, closed=False)
    ticks = np.linspace(0, seconds, max(round(seconds / tick), 1) + 1)
    eyes, glances = (_paced(spline, frame.scale, np.minimum(each, seconds), seconds) for each in (times, ticks))
    angles = _blurred(_looks(sights, frame.to_metres(glances), ticks[1]), ticks, times)
    wxyz = quaternions.from_attitudes(np.column_stack([angles, np.zeros(len(times))]), frame.axes)
    path = CameraPath(eyes, wxyz=wxyz, fps=fps, axes=frame.axes)
    path._columns["fov"] = repeated(FOV, len(path))
    return path


def _main_part(roadmap: Roadmap, sights: Sights) -> Roadmap | None:
    """The joined viewpoints that see the most, and not those in a sealed room or under the floor."""
    labels = roadmap.groups()
    counts = np.bincount(labels, minlength=1)
    groups = [labels == label for label in np.argsort(-counts)[:4] if counts[label] > 2]
    if not groups:
        return None
    shares = [sights.seen_from(roadmap.places[group][:_SCOUTS]) for group in groups]
    sights.keep(slice(int(_POINTS / max(*shares, 0.5))))
    return roadmap.only(groups[int(np.argmax(shares))])


def _smoothed(probe: Probe, way: Floats, size: float, metre: float) -> Band:
    """Smoothing would pull a loop round a room out of it, so the way is pinned wherever it strays too far."""
    marks = np.array([0, *[-1] * (len(way) - 2), 0])
    comfort, slack = np.full(len(way), np.clip(size / 40, 1.2, 4.0) * metre), max(size / 15, 0.8) * metre
    for _ in range(6):
        band = Band(probe, way, comfort, marks.copy(), CLEARANCE * metre)
        band.relax(rounds=14, stiffness=2.0)
        pins, stretches = np.flatnonzero(marks >= 0), np.flatnonzero(band.marks >= 0)
        for (first, last), (start, end) in zip(itertools.pairwise(pins), itertools.pairwise(stretches), strict=True):
            curve = band.points[start : end + 1]
            strays = np.linalg.norm(way[first:last, None] - curve, axis=2).min(axis=1)
            if strays.max() > slack + np.linalg.norm(np.diff(curve, axis=0), axis=1).max() / 4:
                marks[first + strays.argmax()] = 0
        if np.count_nonzero(marks >= 0) == len(pins):
            break
    return band


def _short(radians: Any) -> Any:
    return (radians + np.pi) % (2 * np.pi) - np.pi


def _way(roadmap: Roadmap, sights: Sights, seconds: float, tick: float, speed: float) -> Floats:
    """A view here is a place and one of twelve yaws, with the pitch that suits it best."""
    places, edges = roadmap
    visible = np.array([sights.visible(eye) for eye in places])
    sights.keep(ever := visible.any(axis=0))
    yaws, pitches = np.radians(np.arange(0, 360, 30)), np.radians([-22.0, -8.0, 6.0])
    looks = np.stack(np.meshgrid(yaws, pitches, indexing="ij"), axis=-1).reshape(-1, 2)
    seen, merits = [], []
    for eye, own in zip(places, visible[:, ever], strict=True):
        framed, merit = sights.views(eye, looks, own)
        best = (framed.mean(axis=1) + 0.2 * merit).reshape(len(yaws), -1).argmax(axis=1) + len(pitches) * np.arange(
            len(yaws)
        )
        seen.append(as_bits(framed[best]))
        merits.append(merit[best])

    flights = places[edges[:, 1]] - places[edges[:, 0]]
    lengths = np.maximum(np.linalg.norm(flights, axis=1), 1e-9)
    ticks = np.clip(np.round(lengths / (speed * tick)), 1, 24).astype(int)
    turns = np.abs(_short(yaws[:, None] - yaws))
    edge, before, after = np.nonzero(turns <= np.maximum(0.85 * _YAW_RATE * tick * ticks, 0.53)[:, None, None])
    moves = np.column_stack([edges[edge, 0] * len(yaws) + before, edges[edge, 1] * len(yaws) + after, ticks[edge]])
    headings, spans, merit = (flights / lengths[:, None])[edge], tick * ticks[edge], np.concatenate(merits)
    ahead = (toward(yaws[after], 0.0) * headings).sum(axis=1)
    rewards = spans * (_GOOD_PICTURE * merit[moves[:, 1]] + _FACING_AHEAD * ahead - _CLIMBING * headings[:, 1] ** 2)
    rewards -= _TURNING * turns[before, after]
    order, count = np.argsort(moves[:, 0], kind="stable"), len(sights.points)
    # Smoothing will take a little off its length.
    steps = max(round(1.06 * seconds / tick), int(ticks.min()))
    walk = best_walk(
        np.vstack(seen),
        moves[order],
        count * rewards[order],
        count * 3 * _GOOD_PICTURE * merit,
        steps,
        2500,
        headings[order],
        count * _BEND,
    )
    rows = walk // len(yaws) if len(walk) > 1 else edges[ticks.argmin()]
    way: Floats = places[rows]
    return way


def _paced(spline: Spline, metre: float, times: Floats, seconds: float) -> Floats:
    """At one speed, but for setting off, stopping and sharp bends."""
    distances = np.linspace(0, spline.length, 2000)
    step, speed = distances[1], spline.length / seconds
    bends = np.linalg.norm(np.gradient(spline.direction(distances), step, axis=0), axis=1)
    slowness = np.clip(speed * np.sqrt(bends / (_SWERVE * max(metre, speed / 3))), 1, 2.5)
    reach = int(min(speed / step, 300)) + 1
    window = np.hanning(2 * reach + 1)
    slowness = np.convolve(np.pad(slowness, reach, "edge"), window / window.sum(), "valid")
    clock = np.append(0, np.cumsum(slowness[1:]))
    return spline.at(np.interp(eased(times / seconds, min(2 / seconds, 0.3)), clock / clock[-1], distances))


def _looks(sights: Sights, eyes: Floats, tick: float) -> Floats:
    """A yaw and a pitch for each eye."""
    yaws, pitches = np.radians(np.arange(0, 360, 11.25)), np.radians([-35.0, -25.0, -15.0, -5.0, 5.0, 15.0])
    looks = np.stack(np.meshgrid(yaws, pitches, indexing="ij"), axis=-1).reshape(-1, 2)
    seen, merits = [], []
    for eye, flight in zip(eyes, np.gradient(eyes, axis=0), strict=True):
        framed, merit = sights.views(eye, looks, sights.visible(eye))
        ahead = toward(*looks.T) @ flight / max(np.linalg.norm(flight), 1e-9)
        seen.append(as_bits(framed))
        merits.append(_GOOD_PICTURE * (merit - 1.5 * (looks[:, 1] + 0.15) ** 2) + _FACING_AHEAD * ahead)
    changes = np.abs(_short(looks[:, None] - looks)) / (tick * np.array([_YAW_RATE, _PITCH_RATE]))
    before, after = np.nonzero((changes <= 1.001).all(axis=2))
    starts = len(looks) * np.arange(len(eyes) - 1)[:, None]
    moves = np.column_stack(
        [(starts + before).ravel(), (starts + len(looks) + after).ravel(), np.ones(starts.size * len(before), int)]
    )
    merit, count = np.concatenate(merits), len(sights.points)
    rewards = (
        count * tick * (merit[moves[:, 1]] - _TURNING * np.tile((changes[before, after] ** 2).sum(axis=1), len(starts)))
    )
    openings = np.where(np.arange(len(merit)) < len(looks), 3 * count * merit, -np.inf)
    walk = best_walk(
        np.vstack(seen), moves, rewards, openings, len(eyes) - 1, len(looks), np.zeros((len(moves), 3)), 0.0
    )
    chosen = looks[np.pad(walk, (0, len(eyes) - len(walk)), "edge") % len(looks)]
    return np.column_stack([np.unwrap(chosen[:, 0]), chosen[:, 1]])


def _blurred(angles: Floats, ticks: Floats, times: Floats) -> Floats:
    """At `times`. An average of turns is never faster than they are."""
    offsets = np.linspace(-3, 3, 61)
    weights = np.exp(-0.5 * offsets**2)
    around = times[:, None] + offsets * 1.2 * ticks[1]
    return np.column_stack([np.interp(around, ticks, column) @ weights / weights.sum() for column in angles.T])
