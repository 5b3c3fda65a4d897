"""Writing without spoiling what is there."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from .errors import FileError


def check_place(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """That a file can be written at `path`, and that it is none of the command's `inputs`."""
    try:
        if path.is_dir():
            raise FileError(f"{path}: this is a folder; name a file to write")
        if not path.parent.is_dir():
            raise FileError(f"{path}: the folder {path.parent} does not exist; make it first")
        if path.exists() and any(other and other.exists() and path.samefile(other) for other in inputs):
            raise FileError(f"{path}: this is also an input; write to another name")
    except OSError as error:
        raise FileError(f"{path}: cannot write it: {error.strerror or error}") from None


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise FileError(f"{path}: this is a file; name a folder to write in") from None
    except OSError as error:
        raise FileError(f"{path}: cannot make this folder: {error.strerror or error}") from None


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to write beside `path`, which takes its name only if the block ends well."""
    check_place(path)
    # Not by the process's id, which two machines that share a folder may both have.
    partial = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        partial.touch()
        yield partial
        partial.replace(path)
    except OSError as error:
        raise FileError(f"{path}: cannot write it: {error.strerror or error}") from None
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
