"""A sample of what is worth seeing in a place. All is in the frame's metres, with Y up."""

from typing import NamedTuple

import numpy as np

from ..._core.checks import Floats
from ..location import Location

_DRAWN, _MOST_TRIANGLES = 60_000, 400_000
_WORTH_OF_GROUND = 0.1


class Surfaces(NamedTuple):
    """`terrain` holds the ids of the materials that open ground is made of."""

    points: Floats
    normals: Floats
    terrain: set[int]


def sample_surfaces(location: Location, rng: np.random.Generator) -> Surfaces:
    """In a random order. They are spread by area, with more where there is detail."""
    scene, parts, kinds = location.scene, [], []
    stride = scene.triangle_count // _MOST_TRIANGLES + 1
    for item in scene.objects:
        for mesh in item.meshes:
            if mesh.triangle_count:
                rows = mesh.indices[rng.integers(stride) :: stride]
                parts.append(mesh.vertices[rows] @ item.matrix[:3, :3].T + item.matrix[:3, 3])
                kinds.append(id(mesh.material))
    corners = location.frame.to_metres(np.concatenate(parts))
    materials = np.repeat(kinds, [len(part) for part in parts])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    normals /= np.maximum(2 * areas, 1e-300)[:, None]
    low, high = location.box + [[-1], [1]]
    worth, flat, terrain = np.minimum(areas, np.prod((high - low)[::2])), np.abs(normals[:, 1]) > 0.9, set[int]()
    sprawls = np.ptp(location.frame.to_metres(scene.bounds), axis=0).max() > 1.5 * (high - low).max()
    # Open ground is not a sight, however much of it there is. Nor are hills of the same stuff, or undersides.
    if sprawls or areas[flat].sum() > 3 * areas[~flat].sum():
        kind, which = np.unique(materials[flat], return_inverse=True)
        widespread = kind[np.bincount(which, areas[flat]) > 0.25 * areas[flat].sum()]
        hills = np.isin(materials, widespread) & ~flat
        if areas[hills].sum() < 0.95 * areas[~flat].sum():
            flat, terrain = flat | hills, set(widespread.tolist())
        worth = worth * np.where(flat | (normals[:, 1] < -0.3), _WORTH_OF_GROUND, 1)
    if not worth.any():
        return Surfaces(normals[:0], normals[:0], terrain)
    chances = 0.85 * worth / worth.sum() + 0.15 * np.sqrt(worth) / np.sqrt(worth).sum()
    chosen = rng.choice(len(corners), _DRAWN, p=chances)
    points = np.einsum("ni,nij->nj", rng.dirichlet((1, 1, 1), _DRAWN), corners[chosen])
    inside = ((points >= low) & (points <= high)).all(axis=1)
    return Surfaces(points[inside], normals[chosen[inside]], terrain)
