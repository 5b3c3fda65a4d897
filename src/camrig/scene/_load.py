"""Open a scene in any format that camrig reads."""

import collections
import os
import warnings
from pathlib import Path

from .._core import checks
from .._core.errors import FileError, InputError
from .._core.reading import read_bytes
from ._material import SceneWarning
from ._scene import Scene


def load(path: str | os.PathLike[str], *, scene: int | str | None = None) -> Scene:
    """Read a glTF, GLB, OBJ, STL or PLY file, in its own coordinates and at rest.

    `scene` picks one of a glTF file's scenes, by number or name. Objects that share a name get " (2)", " (3)" and so
    on. What can be done without, such as a missing texture, is a SceneWarning. Nothing is fetched from a network.
    """
    if not isinstance(path, str | os.PathLike):
        raise checks.wrong("path", "a file's path", path)
    file = Path(path)
    data = read_bytes(file)
    kind = "glb" if data.startswith(b"glTF") else file.suffix.lower().lstrip(".")
    notes: list[str] = []
    try:
        if kind in ("gltf", "glb"):
            from ._gltf_scene import read_gltf

            loaded = read_gltf(file, data, scene, notes)
        elif kind not in ("obj", "stl", "ply"):
            raise FileError(f"{file}: camrig reads .glb, .gltf, .obj, .stl and .ply; export the scene as one of those")
        elif scene is not None:
            raise FileError(f"{file}: only glTF files hold several scenes to choose from")
        else:
            from ._trimesh_scene import read_with_trimesh  # trimesh takes a while to import

            loaded = read_with_trimesh(file, data, kind, notes)
    except InputError as error:
        raise FileError(f"{file}: it is damaged: {error}; export it again") from None
    for note in dict.fromkeys(notes):
        warnings.warn(f"{file}: {note}", SceneWarning, stacklevel=2)

    taken = {item.name for item in loaded.objects}
    uses: collections.Counter[str] = collections.Counter()
    for item in loaded.objects:
        name = item.name
        uses[name] += 1
        if uses[name] > 1:
            while f"{name} ({uses[name]})" in taken:
                uses[name] += 1
            item.name = f"{name} ({uses[name]})"
    return loaded
