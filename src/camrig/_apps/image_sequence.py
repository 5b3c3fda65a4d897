"""Where numbered pictures go, and whether one is there already."""

import contextlib
import dataclasses
import hashlib
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from .. import __version__
from .._core.errors import FileError
from .._core.files import replacing
from ..scene import Scene, Texture

_NUMBER = re.compile(r"%(?:0(\d))?d|(#+)(?!.*#)")
_STAMP = "camrig"


@dataclasses.dataclass(frozen=True)
class Numbering:
    """`root` also holds whatever goes with the pictures."""

    root: Path
    folder: str
    before: str
    digits: int
    after: str

    @classmethod
    def of(cls, output: Path, count: int, dataset: bool) -> "Numbering":
        """From a folder, or from a name such as shot.png, shot_####.png or shot_%04d.png."""
        digits = max(len(str(count - 1)), 5)
        if output.suffix.lower() != ".png" or output.is_dir():
            return cls(output, "images" * dataset, "", digits, "")
        if match := _NUMBER.search(output.stem):
            before, after = output.stem[: match.start()], output.stem[match.end() :]
            return cls(output.parent, "", before, len(match[2]) if match[2] else int(match[1] or 1), after)
        return cls(output.parent, "", f"{output.stem}_", digits, "")

    def name(self, frame: int, folder: str | None = None, suffix: str = ".png") -> str:
        """From the root."""
        name = f"{self.before}{frame:0{self.digits}}{self.after}{suffix}"
        return "/".join(filter(None, [self.folder if folder is None else folder, name]))


def stamp_of(scene: Scene, settings: Iterable[Any]) -> str:
    """Changes with anything that changes the pictures."""
    digest, seen = hashlib.blake2b(__version__.encode(), digest_size=16), dict[Any, int]()

    def add(value: Any) -> None:
        if isinstance(value, np.ndarray):
            digest.update(np.ascontiguousarray(value).data.cast("B") if value.size else b"")
        elif isinstance(value, Texture):
            add(_image_bytes(value.image) if id(value.image) not in images else b"")
            images.add(id(value.image))
            add((value.uv_set, value.transform, value.wrap, value.smooth))
        else:
            digest.update(value if isinstance(value, bytes) else repr(value).encode())

    images: set[int] = set()
    for item in scene.objects:
        add(item.matrix)
        for mesh in item.meshes:
            if mesh not in seen:
                for part in (
                    mesh.vertices,
                    mesh.indices,
                    mesh.normals,
                    mesh.colors,
                    *mesh.uvs,
                    *vars(mesh.material).values(),
                ):
                    add(part)
            add(seen.setdefault(mesh, len(seen)))
    for setting in settings:
        add(setting)
    return digest.hexdigest()


def _image_bytes(image: Any) -> bytes:
    """Those of its file, if it has not been decoded yet."""
    stream = getattr(image, "fp", None)
    return stream.getvalue() if isinstance(stream, io.BytesIO) else image.tobytes()


def write_png(path: Path, pixels: NDArray[Any], stamp: str | None = None) -> None:
    notes = PngImagePlugin.PngInfo()
    if stamp is not None:
        notes.add_text(_STAMP, stamp)
    with replacing(path) as partial:
        Image.fromarray(pixels).save(partial, "PNG", pnginfo=notes, compress_level=3)


def _head(path: Path) -> bytes:
    with contextlib.suppress(OSError), path.open("rb") as stream:
        return stream.read(200)
    return b""


def is_ours(path: Path) -> bool:
    """Whether it is a picture from some film, or is too short to be anybody's."""
    return f"{_STAMP}\0".encode() in (head := _head(path)) or len(head) < 60


def is_whole(path: Path) -> bool:
    """Of a .png or .npy file."""
    try:
        if path.suffix == ".npy":
            np.load(path, mmap_mode="r")
        else:
            with Image.open(path, formats=["PNG"]) as image:
                image.verify()
    except (OSError, ValueError, SyntaxError, EOFError):
        return False
    return True


def is_finished(path: Path, stamp: str) -> bool:
    """Whether a whole picture of this very film is there."""
    return f"{_STAMP}\0{stamp}".encode() in _head(path) and is_whole(path)


def sweep_up(folder: Path, names: set[str]) -> None:
    """Remove what a killed run left half written of these files."""
    try:
        for file in folder.glob(".*.partial"):
            if file.name[1:].rsplit(".", 2)[0] in names:
                file.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot write in it: {error.strerror}") from None
