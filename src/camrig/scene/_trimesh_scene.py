"""OBJ, STL and PLY, parsed by trimesh."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from trimesh.exchange import obj, ply, stl

from .._core.errors import FileError
from .._core.reading import decode_text
from ._material import Material, Texture, unpainted
from ._mesh import Mesh, crease_normals, unit
from ._obj import read_texture_image, tidy_obj
from ._scene import Scene, SceneObject

# An object's name, trimesh's arrays for a part of it, and that part's material.
_Parts = Iterator[tuple[str, dict[str, Any], Material | None]]


def read_with_trimesh(path: Path, data: bytes, kind: str, notes: list[str]) -> Scene:
    reader = {"obj": _read_obj, "stl": _read_stl, "ply": _read_ply}[kind]
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = list(reader(path, data, notes))
    except FileError:
        raise
    except Exception as error:  # trimesh reports a damaged file with whatever error its code happens to meet
        cause = " ".join(str(error).split())[:120]
        raise FileError(f"{path}: this is not {kind.upper()}, or it is damaged ({cause}); export it again") from None
    named: dict[str, list[Mesh]] = {}
    for name, arrays, material in parts:
        if np.size(arrays.get("vertices", ())):
            # STL has no shared vertices to smooth across, and is meant to look faceted.
            named.setdefault(name, []).append(_mesh(arrays, material, smooth=kind != "stl"))
    if not named:
        raise FileError(f"{path}: there is no geometry in it; it may be cut short, or not {kind.upper()}")
    return Scene(SceneObject(name, meshes) for name, meshes in named.items())


def _read_obj(path: Path, data: bytes, notes: list[str]) -> _Parts:
    tidy = tidy_obj(path, data, notes)
    loaded = obj.load_obj(io.StringIO(tidy.text), skip_materials=True, split_objects=True)
    if "geometry" not in loaded:
        yield path.stem, loaded, None
    for index, (name, material) in enumerate(tidy.parts):
        yield name, loaded["geometry"][str(index)], material


def _read_stl(path: Path, data: bytes, notes: list[str]) -> _Parts:
    # A binary file may also begin with "solid", so go by its length.
    size = 84 + 50 * int.from_bytes(data[80:84], "little")
    text = "" if len(data) == size else decode_text(data)
    if re.search(r"facet\s+normal", text[:2000], re.IGNORECASE):
        loaded = stl.load_stl_ascii(io.BytesIO(_plain_lines(text).encode()))
    elif len(data) < size:
        raise FileError(f"{path}: this is not STL, or it is cut short; export or download it again")
    else:
        loaded = stl.load_stl_binary(io.BytesIO(data[:size]))
    for name, arrays in loaded.get("geometry", {path.stem: loaded}).items():
        yield name, arrays, None


def _read_ply(path: Path, data: bytes, notes: list[str]) -> _Parts:
    if not re.search(rb"format\s+binary", data[:1000]):
        data = _plain_lines(decode_text(data)).encode()
    loaded = ply.load_ply(io.BytesIO(data), skip_materials=True)
    header = decode_text(data[: data.find(b"end_header")])
    for element, key in (("vertex", "vertices"), ("face", "faces")):
        promised = re.search(rf"^element\s+{element}\s+(\d+)", header, re.MULTILINE)
        found = loaded.get(key)
        if promised and int(promised[1]) > (0 if found is None else len(found)) and "visual" not in loaded:
            raise FileError(f"{path}: it has fewer than the {promised[1]} {key} that it promises; it is cut short")
    named = re.search(r"^comment\s+TextureFile\s+(.*\S)", header, re.MULTILINE | re.IGNORECASE)
    image = read_texture_image(path, named[1], notes) if named else None
    yield path.stem, loaded, Material("white", texture=Texture(image), double_sided=True) if image else None


def _plain_lines(text: str) -> str:
    return "".join(" ".join(words) + "\n" for line in text.splitlines() if (words := line.split()))


def _mesh(arrays: dict[str, Any], material: Material | None, smooth: bool) -> Mesh:
    vertices: Any = np.asarray(arrays["vertices"], np.float64)
    faces: Any = arrays.get("faces")
    normals, colors = arrays.get("vertex_normals"), arrays.get("vertex_colors")
    uv = getattr(arrays.get("visual"), "uv", None)
    triangles, sources = (None, None) if faces is None or not len(faces) else _fans(faces)
    if triangles is None:
        # Scanners mark the points that they missed with NaN.
        seen = np.isfinite(vertices).all(axis=-1)
        vertices, normals, colors, uv = (
            None if a is None else np.asarray(a)[seen] for a in (vertices, normals, colors, uv)
        )
    else:
        Mesh(vertices, triangles)  # says what is wrong, before the indices are used
        if normals is None and smooth:
            normals = crease_normals(vertices, triangles)
        if colors is None and (face_colors := arrays.get("face_colors")) is not None and len(face_colors) == len(faces):
            corners = triangles.ravel()
            vertices, normals, uv = (None if a is None else np.asarray(a)[corners] for a in (vertices, normals, uv))
            colors, triangles = np.asarray(face_colors)[sources].repeat(3, axis=0), np.arange(len(corners))
    if colors is not None:
        colors = np.nan_to_num(np.asarray(colors))
        colors = np.clip(colors / (255 if colors.dtype.kind != "f" or colors.max(initial=0) > 1.001 else 1), 0, 1)
    return Mesh(
        vertices,
        triangles,
        normals=None if normals is None else unit(np.nan_to_num(np.asarray(normals, np.float64))),
        uvs=[]
        if uv is None
        else [np.nan_to_num(uv[:, :2]) * (1, -1) + (0, 1)],  # these formats count v from the bottom
        colors=colors,
        material=material or unpainted(colors is not None),
    )


def _fans(faces: Any) -> tuple[Any, Any]:
    """Polygons as triangles, and which polygon each came from."""
    if isinstance(faces, np.ndarray) and faces.ndim == 2:
        fan = [(0, i, i + 1) for i in range(1, faces.shape[1] - 1)]
        return faces[:, fan].reshape(-1, 3), np.arange(len(faces)).repeat(len(fan))
    rows = np.array([(f[0], f[i], f[i + 1], n) for n, f in enumerate(faces) for i in range(1, len(f) - 1)], np.int64)
    return rows.reshape(-1, 4)[:, :3], rows.reshape(-1, 4)[:, 3]
