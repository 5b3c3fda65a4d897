"""Tell a scene's own sky from the level under it."""

import dataclasses

import numpy as np

from .. import Axes
from ..scene import Mesh, Scene, SceneObject
from .level import Frame

_MOST_TRIED = 3


def without_sky(scene: Scene, axes: Axes) -> tuple[Scene, Scene]:
    """The level, and any dome or box round it. That is made unlit, so that it neither is shaded nor casts a shadow."""
    objects = [item for item in scene.objects if any(len(mesh.indices) for mesh in item.meshes)]
    if len(objects) < 2:
        return scene, Scene(())
    boxes = _boxes(objects, Frame(axes))
    sizes, middles = boxes[:, 1] - boxes[:, 0], boxes.mean(axis=1)
    tallest = np.argsort(-sizes[:, 1])
    for count in range(1, min(_MOST_TRIED, len(objects) - 1) + 1):
        sky, rest = tallest[:count], tallest[count:]
        under = boxes[rest, 1].max(axis=0) - boxes[rest, 0].min(axis=0)
        covered = ((middles[rest, None] > boxes[sky, 0]) & (middles[rest, None] < boxes[sky, 1]))[..., ::2].all(axis=2)
        width, height = sizes[sky, ::2].min(), sizes[sky, 1].min()
        # As round as a dome, far taller than all else, and over nearly all of something that spreads as a level does.
        domed = height > max(0.35 * width, 4 * under[1]) and width > 0.3 * max(under[::2]) and covered.mean() > 0.9
        if domed and min(under[::2]) > max(2 * under[1], 12):
            skies = [objects[index] for index in sky]
            return Scene([item for item in objects if item not in skies], scene.cameras), Scene(map(_unlit, skies))
    return scene, Scene(())


def _boxes(objects: list[SceneObject], frame: Frame) -> np.ndarray:
    """Round each object's meshes' own boxes, which is quick for thousands of copies."""
    meshes = {mesh for item in objects for mesh in item.meshes if len(mesh.indices)}
    signs = np.indices((2, 2, 2)).reshape(3, -1).T
    corners = {mesh: np.where(signs, mesh.vertices.max(axis=0), mesh.vertices.min(axis=0)) for mesh in meshes}
    to_metres, boxes = frame.matrix.T, []
    for item in objects:
        matrix = to_metres @ item.matrix
        placed = (
            np.vstack([corners[mesh] for mesh in item.meshes if mesh in corners]) @ matrix[:3, :3].T + matrix[:3, 3]
        )
        boxes.append((placed.min(axis=0), placed.max(axis=0)))
    return np.array(boxes)


def _unlit(item: SceneObject) -> SceneObject:
    def unlit(mesh: Mesh) -> Mesh:
        old = mesh.material
        glowing = old.emissive_texture is not None and old.texture is None
        changes = {"color": old.emissive, "texture": old.emissive_texture} if glowing else {}
        material = dataclasses.replace(old, unlit=True, **changes)  # type: ignore[arg-type]
        return Mesh(mesh.vertices, mesh.indices, uvs=mesh.uvs, colors=mesh.colors, material=material)

    return SceneObject(item.name, map(unlit, item.meshes), item.matrix)
