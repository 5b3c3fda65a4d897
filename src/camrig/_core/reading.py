"""Reading the files that users name, and those that their files name."""

import codecs
import contextlib
import unicodedata
from pathlib import Path

from .errors import FileError


def read_bytes(path: Path) -> bytes:
    """The whole of a file that the user named."""
    try:
        if path.is_dir():
            raise FileError(f"{path}: this is a folder; name a file in it")
        data = path.read_bytes()
    except FileNotFoundError:
        raise FileError(f"{path}: no such file; check the name and the folder") from None
    except OSError as error:
        raise FileError(f"{path}: {error.strerror or error}") from None
    if not data:
        raise FileError(f"{path}: the file is empty; export or download it again")
    if data.startswith(b"version https://git-lfs"):
        raise FileError(f"{path}: this is a Git LFS pointer, not the file itself; run git lfs pull")
    return data


def decode_text(data: bytes) -> str:
    """Text as any system's editor saves it: UTF-8 with or without a BOM, UTF-16, or Windows' Western code page."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def find_beside(owner: Path, name: str) -> Path | None:
    """The file that `owner` refers to as `name`, though it was written on a system with other rules for names."""
    parts = name.replace("\\", "/").split("/")
    if "://" in name or parts[:2] == ["", ""]:  # a URL or a network share
        return None
    # Exporters often leave in a path from the author's own machine, with the file itself beside the scene.
    for start, steps in ((Path("/") if parts[0] == "" else owner.parent, parts), (owner.parent, parts[-1:])):
        with contextlib.suppress(OSError, ValueError, StopIteration):
            for step in steps:
                exact = start / step
                start = exact if exact.exists() else next(p for p in start.iterdir() if _loose(p.name) == _loose(step))
            if start.is_file():
                return start
    return None


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
