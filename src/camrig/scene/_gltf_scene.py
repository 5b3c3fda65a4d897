"""A glTF document as a Scene."""

from pathlib import Path

import numpy as np

from .._core.checks import Floats
from .._gltf import schema
from .._gltf.accessors import read_accessor
from .._gltf.cameras import camera_view
from .._gltf.document import Document
from .._gltf.nodes import NodeTree, compose
from ._gltf_materials import MaterialReader
from ._gltf_meshes import read_primitive
from ._mesh import Mesh
from ._scene import Scene, SceneCamera, SceneObject


def read_gltf(path: Path, data: bytes, choice: int | str | None, notes: list[str]) -> Scene:
    document = Document(path, data)
    root, tree, materials = document.root, NodeTree(document), MaterialReader(document, notes)
    shared: dict[tuple[int, tuple[float, ...], int | None], list[Mesh]] = {}
    objects, cameras = [], []
    for index in tree.visible(choice):
        node = root.nodes[index]
        if node.camera is not None:
            camera = document.item(root.cameras, node.camera, "camera")
            name = node.name or camera.name or f"camera {node.camera}"
            try:
                cameras.append(SceneCamera(name, camera_view(camera, tree.world[index])))
            except ValueError as error:
                notes.append(f"{name} is left out: {error}")
        if node.mesh is None:
            continue
        mesh = document.item(root.meshes, node.mesh, "mesh")
        weights = mesh.weights if node.weights is None else node.weights
        skin = node.skin if any("JOINTS_0" in primitive.attributes for primitive in mesh.primitives) else None
        key = (node.mesh, weights, skin)
        if key not in shared:
            joints = None if skin is None else _joint_matrices(document, tree, skin)
            parts = (read_primitive(document, part, weights, joints, materials) for part in mesh.primitives)
            shared[key] = [part for part in parts if part is not None]
        # Joints alone place a skinned mesh: the specification has its own node's transform ignored.
        matrix = tree.world[index] if skin is None else np.eye(4)
        name = node.name or mesh.name or f"node {index}"
        objects += [SceneObject(name, shared[key], placed) for placed in matrix @ _instances(document, node)]
    return Scene(objects, cameras)


def _joint_matrices(document: Document, tree: NodeTree, index: int) -> Floats:
    skin = document.item(document.root.skins, index, "skin")
    for joint in skin.joints:
        document.item(document.root.nodes, joint, "node")
    world = tree.world[skin.joints]
    if skin.inverse_bind_matrices is None:
        return world
    binds = read_accessor(document, skin.inverse_bind_matrices)
    if binds.shape[1] != 16 or len(binds) < len(world):
        raise document.error(f"skin {index} has fewer inverse bind matrices than joints")
    posed: Floats = world @ binds[: len(world)].reshape(-1, 4, 4).transpose(0, 2, 1)
    return posed


def _instances(document: Document, node: schema.Node) -> Floats:
    instancing = node.extensions.instancing
    given = (
        {name: read_accessor(document, index) for name, index in instancing.attributes.items()} if instancing else {}
    )
    if not given:
        return np.eye(4)[None]
    count = len(next(iter(given.values())))
    columns = []
    for name, default in (("TRANSLATION", (0, 0, 0)), ("ROTATION", (0, 0, 0, 1)), ("SCALE", (1, 1, 1))):
        columns.append(given.get(name, np.tile(default, (count, 1))))
        if columns[-1].shape != (count, len(default)):
            raise document.error(f"the instances' {name} does not match their other attributes")
    return compose(*columns)
