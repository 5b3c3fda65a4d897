"""glTF primitives as meshes, in their rest pose."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.checks import Floats
from .._gltf import schema
from .._gltf.accessors import normalize, read_accessor
from .._gltf.document import Document
from ._color import to_srgb
from ._gltf_materials import MaterialReader
from ._mesh import Mesh, normal_matrices, unit

_POINTS, _LINES, _LINE_LOOP, _LINE_STRIP, _TRIANGLES, _TRIANGLE_STRIP = range(6)
_WIDTHS = {"POSITION": (3,), "NORMAL": (3,), "TEXCOORD": (2,), "COLOR": (3, 4), "JOINTS": (4,), "WEIGHTS": (4,)}


def read_primitive(
    document: Document,
    primitive: schema.Primitive,
    morph_weights: tuple[float, ...],
    joints: Floats | None,
    materials: MaterialReader,
) -> Mesh | None:
    """The mesh, or None if there is nothing to draw."""
    if "POSITION" not in primitive.attributes:
        return None
    attributes, indices = _decode(document, primitive)
    for weight, target in zip(morph_weights, primitive.targets, strict=False):
        for name in attributes.keys() & target.keys() if weight else ():
            offsets = read_accessor(document, target[name])
            if offsets.shape != attributes[name].shape:
                raise document.error(f"a morph target's {name} does not match its mesh")
            attributes[name] = attributes[name] + weight * offsets.astype(np.float64)
    vertices, normals = attributes["POSITION"].astype(np.float64), attributes.get("NORMAL")
    if joints is not None and "JOINTS_0" in attributes:
        skin = _skin_matrices(document, attributes, joints)
        vertices = np.einsum("vij,vj->vi", skin[:, :, :3], vertices) + skin[:, :, 3]
        if normals is not None:
            normals = np.einsum("vij,vj->vi", normal_matrices(skin[:, :, :3]), normals)

    shapes = _assemble(indices, primitive.mode)
    if not len(shapes):
        return None
    colors = attributes.get("COLOR_0")
    uv_names = itertools.takewhile(attributes.__contains__, (f"TEXCOORD_{n}" for n in itertools.count()))
    # Exporters leave NaN in the normals and UVs of degenerate faces, where it does no harm.
    return Mesh(
        vertices,
        shapes,
        normals=None if normals is None else unit(np.nan_to_num(normals.astype(np.float64), posinf=0, neginf=0)),
        uvs=[np.nan_to_num(attributes[name], posinf=0, neginf=0) for name in uv_names],
        colors=None if colors is None else to_srgb(np.nan_to_num(normalize(colors))),
        material=materials.read(primitive.material, colored=colors is not None),
    )


def _decode(document: Document, primitive: schema.Primitive) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
    """The attributes that camrig uses, and a flat list of indices."""
    wanted = {name: index for name, index in primitive.attributes.items() if name.partition("_")[0] in _WIDTHS}
    attributes: dict[str, NDArray[Any]] = {}
    indices = None
    if (draco := primitive.extensions.draco) is not None:
        attributes, indices = _decode_draco(document, draco, wanted)
    elif primitive.indices is not None:
        indices = read_accessor(document, primitive.indices).ravel()
    attributes |= {name: read_accessor(document, index) for name, index in wanted.items() if name not in attributes}
    count = len(attributes["POSITION"])
    for name, values in attributes.items():
        if len(values) != count or values.shape[1] not in _WIDTHS[name.partition("_")[0]]:
            raise document.error(f"a mesh of {count} vertices has a {name} of shape {values.shape}; export it again")
    return attributes, np.arange(count) if indices is None else indices


def _decode_draco(
    document: Document, draco: schema.Draco, wanted: dict[str, int]
) -> tuple[dict[str, NDArray[Any]], NDArray[Any] | None]:
    import DracoPy

    data = bytes(document.view_bytes(draco.buffer_view))
    try:
        decoded = DracoPy.decode(data)
        attributes = {
            name: np.asarray(decoded.get_attribute_by_unique_id(unique_id)["data"])
            for name, unique_id in draco.attributes.items()
            if name in wanted
        }
    except Exception as error:  # DracoPy's errors have no common base
        raise document.error(f"its Draco data in buffer view {draco.buffer_view} is damaged: {error}") from None
    for name, values in attributes.items():
        if document.item(document.root.accessors, wanted[name], "accessor").normalized:
            attributes[name] = normalize(values)
    faces = getattr(decoded, "faces", None)
    return attributes, None if faces is None else np.ravel(faces)


def _skin_matrices(document: Document, attributes: dict[str, NDArray[Any]], joints: Floats) -> Floats:
    """Each vertex's blend of its joints' matrices, without their last row."""
    count = len(attributes["POSITION"])
    blend, total = np.zeros((count, 3, 4)), np.zeros(count)
    for n in itertools.count():
        if f"JOINTS_{n}" not in attributes or f"WEIGHTS_{n}" not in attributes:
            break
        for which, weights in zip(attributes[f"JOINTS_{n}"].T, attributes[f"WEIGHTS_{n}"].T, strict=True):
            used = np.where(weights != 0, which, 0).astype(np.intp)
            if count and not 0 <= used.min() <= used.max() < len(joints):
                raise document.error(f"a vertex refers to joint {used.max()}, but its skin has {len(joints)}")
            blend += joints[used, :3] * weights[:, None, None]
            total += weights
    blend[total == 0], total[total == 0] = np.eye(3, 4), 1
    return blend / total[:, None, None]


def _assemble(indices: NDArray[Any], mode: int) -> NDArray[Any]:
    """One row for each point, line or triangle."""
    if mode in (_POINTS, _LINES, _TRIANGLES):
        width = {_POINTS: 1, _LINES: 2, _TRIANGLES: 3}[mode]
        return indices[: len(indices) // width * width].reshape(-1, width)
    if mode in (_LINE_LOOP, _LINE_STRIP):
        run = np.append(indices, indices[:1]) if mode == _LINE_LOOP else indices
        return np.column_stack([run[:-1], run[1:]])
    first = np.arange(max(len(indices) - 2, 0))
    if mode == _TRIANGLE_STRIP:
        odd = first % 2
        return indices[np.column_stack([first, first + 1 + odd, first + 2 - odd])]
    return indices[np.column_stack([first + 1, first + 2, first * 0])]
