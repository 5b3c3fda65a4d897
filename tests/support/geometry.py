"""Distances by brute force, through trimesh: the judge of our BVH and of everything built on it."""

import numpy as np
import trimesh

from camrig import Pose
from camrig.scene import Scene, SceneObject, box

from . import world


def level(axes, *boxes):
    """A scene of boxes, each (centre, size) or (centre, size, yaw, pitch), in right, up and forward."""
    objects = []
    for index, (centre, size, *turn) in enumerate(boxes):
        pose = Pose(world(axes, *centre), axes.rotation(*turn))
        objects.append(SceneObject(f"box {index}", box(np.abs(world(axes, *size))), pose))
    return Scene(objects)


def world_triangles(scene):
    parts = [
        (mesh.vertices @ item.matrix[:3, :3].T + item.matrix[:3, 3])[mesh.indices]
        for item in scene.objects
        for mesh in item.meshes
        if mesh.triangle_count
    ]
    return np.concatenate(parts)


def distances(triangles, points):
    """From each point to the nearest of all the triangles."""
    points = np.reshape(np.array(points, float), (-1, 3))
    pairs = np.repeat(points, len(triangles), axis=0)
    nearest = trimesh.triangles.closest_point(np.tile(triangles, (len(points), 1, 1)), pairs)
    return np.linalg.norm(nearest - pairs, axis=1).reshape(len(points), -1).min(axis=1)


def crosses(triangles, start, end):
    """Whether the segment passes through any triangle, by signed volumes."""
    start, end = np.array(start, float), np.array(end, float)
    a, b, c = (triangles - start).transpose(1, 0, 2)
    step, normals = end - start, np.cross(b - a, c - a)
    straddles = (normals * a).sum(axis=1) * (normals * (a - step)).sum(axis=1) < 0
    sides = np.array([np.cross(p, q) @ step for p, q in ((a, b), (b, c), (c, a))])
    return bool((straddles & ((sides >= 0).all(axis=0) | (sides <= 0).all(axis=0))).any())


class Judge:
    """The same answers for a large level. It sorts triangles into cubes, and shares nothing with the BVH."""

    def __init__(self, scene, cell=2.0):
        self.triangles, self.cell, self._cells = world_triangles(scene), cell, {}
        self._low, self._high = self.triangles.min(axis=1), self.triangles.max(axis=1)

    def _near(self, low, high):
        key = (*np.floor(low / self.cell).tolist(), *np.ceil(high / self.cell).tolist())
        if key not in self._cells:
            first, last = np.reshape(key, (2, 3)) * self.cell
            self._cells[key] = np.flatnonzero(((self._high >= first) & (self._low <= last)).all(axis=1))
        rows = self._cells[key]
        return self.triangles[rows[((self._high[rows] >= low) & (self._low[rows] <= high)).all(axis=1)]]

    def clearance(self, point, most):
        point = np.array(point, float)
        near = self._near(point - most, point + most)
        near = near[np.cross(near[:, 1] - near[:, 0], near[:, 2] - near[:, 0]).any(axis=1)]
        return min(distances(near, point)[0], most) if len(near) else most

    def crossed(self, start, end):
        ends = np.array([start, end], float)
        near = self._near(ends.min(axis=0), ends.max(axis=0))
        return len(near) > 0 and crosses(near, *ends)


def house(axes, *more):
    """Closed, 12 × 8, with two storeys. Each has two rooms and a door 0.9 wide, and the stairs are on the right."""
    shell = [((0, y, 0), (12.4, 0.2, 8.4)) for y in (-0.1, 6.3)] + [((x, 3.1, 0), (0.2, 6.2, 8.4)) for x in (-6.1, 6.1)]
    shell += [((0, 3.1, z), (12.4, 6.2, 0.2)) for z in (-4.1, 4.1)]
    floor = [((-0.7, 3.1, 0), (10.6, 0.2, 8)), ((5.3, 3.1, -2.5), (1.4, 0.2, 3)), ((5.3, 3.1, 3.5), (1.4, 0.2, 1))]
    stairs = [((5.3, 0.16 * step, -2.2 + 0.5 * step), (1.4, 0.32 * step, 0.5)) for step in range(1, 11)]
    walls = [((0, 3.1, -1.2), (0.2, 6.2, 5.6)), ((0, 3.1, 3.25), (0.2, 6.2, 1.5))]
    walls += [((0, y, 2.05), (0.2, 1, 0.9)) for y in (2.5, 5.7)]
    return level(axes, *shell, *floor, *stairs, *walls, *more)
