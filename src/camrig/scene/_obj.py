"""Tidy an OBJ file into the plain form that trimesh reads rightly, and read its materials."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from .._core.errors import FileError
from .._core.reading import decode_text, find_beside, read_bytes
from ._color import to_srgb
from ._material import Material, Texture, open_image

_VERTEX_KINDS = ("v", "vt", "vn")
_MAP_OPTIONS = re.compile(r"(?:-(?:[ost](?:\s+[-+.\d]+(?=\s)){1,3}|mm\s+\S+\s+\S+|[a-z]+\s+\S+)\s+)*")


class TidyObj(NamedTuple):
    text: str  # each part is an object whose name is its place in `parts`
    parts: list[tuple[str, Material | None]]


def tidy_obj(path: Path, data: bytes, notes: list[str]) -> TidyObj:
    """trimesh misreads indents, comments, relative indices and mixed kinds of face, and hides missing files."""
    vertices: dict[str, list[str]] = {kind: [] for kind in _VERTEX_KINDS}
    faces: dict[tuple[str, str, int, bool], list[str]] = {}
    materials: dict[str, Material] = {}
    named_object, name, material = False, path.stem, ""
    for keyword, rest in _statements(data):
        if keyword in vertices:
            words = rest.partition("#")[0].replace(",", ".").split()
            # A vertex may have a weight, and a UV a depth or no v; trimesh wants rows of one length.
            keep = [*words, "0"][:2] if keyword == "vt" else words[: 6 if len(words) >= 6 else 3]
            vertices[keyword].append(f"{keyword} {' '.join(keep)}")
        elif keyword == "f":
            corners = rest.partition("#")[0].split()
            if "-" in rest:
                corners = [_absolute(corner, vertices) for corner in corners]
            if len(corners) >= 3:
                key = (name, material, corners[0].rstrip("/").count("/"), "//" in corners[0])
                faces.setdefault(key, []).extend(
                    f"f {corners[0]} {corners[i]} {corners[i + 1]}" for i in range(1, len(corners) - 1)
                )
        elif rest and (keyword == "o" or (keyword == "g" and not named_object)):
            named_object, name = keyword == "o", rest
        elif keyword == "usemtl":
            material = rest
        elif keyword == "mtllib":
            for library in [rest] if find_beside(path, rest) or rest.lower().count(".mtl") < 2 else rest.split():
                materials |= _read_mtl(path, library, notes)
    lines = [line for kind in _VERTEX_KINDS for line in vertices[kind]]
    for index, part in enumerate(faces.values()):
        lines += [f"o {index}", *part]
    return TidyObj("\n".join(lines), [(name, materials.get(material)) for name, material, _, _ in faces])


def _statements(data: bytes) -> Iterator[tuple[str, str]]:
    text = decode_text(data).replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", " ")
    for line in text.split("\n"):
        if words := line.split(None, 1):
            yield words[0].lower(), words[1].strip() if len(words) > 1 else ""


def _absolute(corner: str, vertices: dict[str, list[str]]) -> str:
    """A negative index counts back from the last vertex so far."""
    numbered = zip(corner.split("/"), _VERTEX_KINDS, strict=False)
    return "/".join(str(len(vertices[kind]) + 1 + int(n)) if n.startswith("-") else n for n, kind in numbered)


def _read_mtl(owner: Path, name: str, notes: list[str]) -> dict[str, Material]:
    path = find_beside(owner, name)
    entries: dict[str, dict[str, str]] = {}
    try:
        if path is None:
            raise FileError(f"{name} is missing; put it beside {owner.name}")
        entry: dict[str, str] = {}
        for keyword, rest in _statements(read_bytes(path)):
            if keyword == "newmtl":
                entry = entries[rest] = {}
            entry[keyword] = rest
    except FileError as error:
        notes.append(f"its materials are left out: {error}")
        return {}
    images: dict[str, Image.Image | None] = {}
    return {title: _material(path, entry, images, notes) for title, entry in entries.items()}


def _material(path: Path, entry: dict[str, str], images: dict[str, Image.Image | None], notes: list[str]) -> Material:
    def numbers(key: str, *default: float) -> Any:
        with contextlib.suppress(ValueError):
            values = np.array(entry.get(key, "").partition("#")[0].replace(",", ".").split()[: len(default)], float)
            if values.size and np.isfinite(values).all():
                return np.resize(values, len(default))
        return np.array(default)

    image = None
    if "map_kd" in entry:
        name = _MAP_OPTIONS.sub("", entry["map_kd"], count=1).strip('"')
        if name not in images:
            images[name] = read_texture_image(path, name, notes)
        image = images[name]
    opacity = np.clip(numbers("d", 1 - numbers("tr", 0)[0])[0], 0, 1)
    # Blender, the usual writer, puts linear colours here, and a Kd beside a texture that is not meant to tint it.
    color = (1, 1, 1) if image else to_srgb(numbers("kd", 0.6, 0.6, 0.6))
    cut_out = image is not None and image.has_transparency_data
    return Material(
        (*color, opacity),
        texture=Texture(image) if image else None,
        roughness=float(np.clip(1 - np.sqrt(abs(numbers("ns", 40)[0]) / 1000), 0.2, 1)),
        emissive=to_srgb(numbers("ke", 0, 0, 0)).tolist(),
        alpha_mode="blend" if opacity < 1 else "mask" if cut_out else "opaque",
        double_sided=True,
    )


def read_texture_image(owner: Path, name: str, notes: list[str]) -> Image.Image | None:
    try:
        if (path := find_beside(owner, name)) is None:
            raise FileError(f"it is missing; put it beside {owner.name}")
        return open_image(read_bytes(path))
    except FileError as error:
        notes.append(f"the texture {name} is left out: {error}")
        return None
