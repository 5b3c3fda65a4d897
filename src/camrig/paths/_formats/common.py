"""What the formats' readers and writers share."""

import dataclasses
import functools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np

from ..._core.axes import Axes
from ..._core.checks import Floats
from ..._core.errors import InputError
from ..._core.files import replacing
from ..._core.reading import decode_text, read_bytes
from ..._core.ups import UPS, up_name
from .. import _columns as table
from .. import _quaternions as quaternions
from .._clock import DEFAULT_FPS
from .._columns import Columns
from .._path import CameraPath

# A camera-to-world rotation is a Pose's rotation in the axes of the camera itself.
OPENGL, OPENCV = Axes.Y_UP, UPS["-y"]
UNKNOWN = "unknown"
_ROWS_AT_ONCE = 20_000


class PathWarning(UserWarning):
    """Something in a camera path had to be dropped, mended or assumed."""


@dataclasses.dataclass(kw_only=True)
class Source:
    """A file to read, with the arguments of `load`. A reader raises InputError with the cause alone."""

    file: Path
    fps: float | None
    axes: Axes | None
    size: tuple[float, float] | None
    camera: str | None
    animation: str | None
    rotation_order: str | None
    sensor_aspect: float | None
    columns: str | None
    decimal: str | None
    notes: list[str] = dataclasses.field(default_factory=list)
    table: Any = None

    @functools.cached_property
    def data(self) -> bytes:
        return read_bytes(self.file)

    @functools.cached_property
    def text(self) -> str:
        return as_lines(self.data)

    @functools.cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not valid JSON, or it is cut short: {error}") from None

    def parsed(self, tree: Any, kind: Any) -> Any:
        try:
            return msgspec.convert(tree, kind, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$.", "`")) from None

    def path(
        self,
        positions: Floats,
        wxyz: Floats,
        camera: Axes,
        up: str | None,
        *,
        times: Floats | None = None,
        names: Sequence[str] | None = None,
        optics: Columns | None = None,
        left_behind: Iterable[str] = (),
    ) -> CameraPath:
        """Poses with no numbers are left out, and the rest are put in order of time, or else of name."""
        count, clock = len(positions), np.arange(len(positions)) / (self.fps or DEFAULT_FPS)
        with np.errstate(invalid="ignore"):
            sizes = np.column_stack([np.abs(positions).max(axis=1), np.abs(wxyz).max(axis=1)])
            good = (sizes < 1e99).all(axis=1) & (sizes[:, 1] > 1e-9) & (times is None or np.abs(times) < 1e99)
        if not good.any():
            raise InputError("there are no poses in it")
        if not good.all():
            self.notes.append(f"{count - good.sum()} of {count} poses are empty or NaN, and are left out")
        rows: Any = np.flatnonzero(good)
        if times is not None and (np.diff(times[rows]) < 0).any():
            self.notes.append("its times are out of order, so the poses are sorted")
            rows = rows[np.argsort(times[rows], kind="stable")]
        elif times is None and names is not None:
            rows, clock = np.array(sorted(rows, key=lambda row: _natural(names[row]))), clock[: len(rows)]
        chosen: Any = slice(None) if np.array_equal(rows, np.arange(count)) else rows
        when = times[chosen] if times is not None else clock if names is not None else clock[chosen]
        listed = None if names is None else [names[row] for row in rows]
        made = CameraPath(positions[chosen], wxyz=wxyz[chosen], times=when, names=listed, axes=camera)
        made._columns |= {name: column[chosen] for name, column in (optics or {}).items()}
        table.check_optics(made._columns)
        if self.axes is not None and not self.axes.right_handed:
            raise InputError("this format is right-handed; load it as it is, and then use to_axes")
        up, _, home = (up or UNKNOWN).partition(" from ")
        made._home = home if home in UPS and self.axes is None else None
        guessed = {"up"} if self.axes is None and up not in UPS else set()
        guessed |= {"times"} if times is None and self.fps is None else set()
        made = made._relabelled(self.axes or UPS.get(up) or likely_axes(made))
        fps = self.fps or DEFAULT_FPS if times is None else None
        return made._with(_fps=fps, _guessed=frozenset(guessed), _left_behind=tuple(left_behind))


@dataclasses.dataclass
class Target:
    """A place to write, with the arguments of `save`."""

    file: Path
    binary: bool
    rotation_order: str
    notes: list[str] = dataclasses.field(default_factory=list)

    def write(self, parts: Iterable[str | bytes], file: Path | None = None) -> None:
        with replacing(file or self.file) as partial, partial.open("wb") as stream:
            for part in parts:
                stream.write(part.encode(errors="surrogateescape") if isinstance(part, str) else part)

    def write_json(self, tree: Any) -> None:
        """A line for each item of a list, so that a long path can still be read and compared."""

        def parts() -> Iterator[str | bytes]:
            for index, (key, value) in enumerate(tree.items()):
                yield f'{"," if index else "{"}\n  "{key}": '
                if not isinstance(value, Iterator):
                    yield msgspec.json.encode(value)
                    continue
                for number, item in enumerate(value):
                    yield (b",\n    " if number else b"[\n    ") + msgspec.json.encode(item)
                yield "\n  ]"
            yield "\n}\n"

        self.write(parts())


class Format(Protocol):
    """HOLDS names what `_saving` need not report as dropped, and NEEDS what it must make up if the path lacks it."""

    UP: str | None
    HOLDS: frozenset[str]
    NEEDS: frozenset[str]

    def read(self, source: Source) -> CameraPath: ...
    def write(self, path: CameraPath, target: Target) -> None: ...


def as_lines(data: bytes) -> str:
    text = decode_text(data).rstrip("\0\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def likely_axes(path: CameraPath) -> Axes:
    """Cameras are mostly held upright, with a level horizon."""
    turns = quaternions.to_matrices(path._columns["wxyz"][:: len(path) // 2000 + 1])
    rights, ups = turns @ np.array(path.axes.right), turns @ np.array(path.axes.up)

    def fit(name: str) -> float:
        up = np.array(UPS[name].up)
        return float((ups @ up).mean() - 2 * np.abs(rights @ up).mean() + 0.5 * (name in ("y", "z", "-y")))

    return UPS[max(UPS, key=fit)]


def stated_up(path: CameraPath) -> str:
    """For a key of our own in another's format: "z", "z from y" for a path that was turned, or "unknown"."""
    up = up_name(path.axes.up)
    return UNKNOWN if "up" in path._guessed else up if path._home in (None, up) else f"{up} from {path._home}"


def up_remark(path: CameraPath) -> str:
    """A comment, for a format that has no up of its own."""
    return "" if "up" in path._guessed else f"# up: {stated_up(path)}\n"


def remarked_up(text: str) -> str | None:
    match = re.search(r"^\W*#\s*up:\s*\+?(-?[xyz])\b", text[:4000], re.MULTILINE | re.IGNORECASE)
    return match[1].lower() if match else None


def rotations(path: CameraPath, camera: Axes) -> Floats:
    return table.relabelled(path._columns["wxyz"], path.axes, camera)


def image_names(path: CameraPath) -> list[str]:
    digits = max(len(str(len(path) - 1)), 5)
    return [name or f"frame_{index:0{digits}}.png" for index, name in enumerate(path.names or [""] * len(path))]


def number_lines(*columns: Floats, separator: str = " ") -> Iterator[str]:
    """Rows as text, a block at a time, in the fewest digits that read back the same."""
    for first in range(0, len(columns[0]), _ROWS_AT_ONCE):
        rows = np.column_stack([column[first : first + _ROWS_AT_ONCE] for column in columns]) + 0.0
        text = msgspec.json.encode(rows.tolist()).decode()
        yield text[2:-2].replace("],[", "\n").replace(",", separator).replace("null", "nan") + "\n"


def single_lines(*columns: Floats, separator: str = " ") -> Iterator[str]:
    return (line for block in number_lines(*columns, separator=separator) for line in block.splitlines())


def _natural(name: str) -> list[Any]:
    """So that r_2 comes before r_10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(part.lstrip("0")), part.lstrip("0")) if index % 2 else part for index, part in enumerate(parts)]
