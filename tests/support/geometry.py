"""Distances by brute force, through trimesh: the judge of our BVH and of everything built on it."""

import numpy as np
import trimesh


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
