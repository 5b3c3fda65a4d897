"""What several commands take."""

import enum
import math
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._core.axes import Axes
from .._core.errors import InputError
from .._core.text import plain
from .._core.ups import UPS, up_name

if TYPE_CHECKING:
    from .._apps.level import Level

_LARGEST_SIDE = 8192


class Camera(enum.StrEnum):
    FIRST_PERSON = "first-person"
    FOLLOW = "follow"
    ORBIT = "orbit"
    SPLINE = "spline"
    SHOULDER = "shoulder"
    FLY = "fly"


class Kind(enum.StrEnum):
    PLACE = "place"
    THING = "thing"


class Quality(enum.StrEnum):
    AUTO = "auto"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


SceneArgument = Annotated[
    Path | None,
    typer.Argument(metavar="[SCENE]", help="A .glb, .gltf, .obj, .stl or .ply file. Without one, the built-in arena."),
]
SizeOption = Annotated[str, typer.Option(metavar="WxH", help="The picture's size in pixels.")]
QualityOption = Annotated[Quality, typer.Option(help="How much work goes into each frame.")]
StartOption = Annotated[
    str | None, typer.Option(metavar="X,Y,Z", help="Start on the floor under this point, in the scene's coordinates.")
]
UpOption = Annotated[str | None, typer.Option(metavar="AXIS", help="The scene's up: x, y, z, -x, -y or -z.")]
ScaleOption = Annotated[float | None, typer.Option(metavar="UNITS", help="The scene's units to a metre: 100 for cm.")]
ShotsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file of your own shots to use instead.")]
AvatarOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own model for the player.")]


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", text)
    if not match or not all(1 <= int(side) <= _LARGEST_SIDE for side in match.groups()):
        raise InputError(f"--size must be like 1280x720, with at most {_LARGEST_SIDE} a side, not {text!r}")
    return int(match[1]), int(match[2])


def parse_span(text: str, flag: str, kind: Callable[[str], Any]) -> tuple[Any, Any]:
    """A:B, where either may be left out."""
    try:
        first, last = (kind(part) if part.strip() else None for part in text.split(":"))
        if not 0 <= (first or 0) < (math.inf if last is None else last):
            raise ValueError
    except ValueError:
        raise InputError(f"{flag} must be like 10:20, 10: or :20, with the smaller first, not {text!r}") from None
    return first, last


def parse_up(text: str | None, flag: str = "--up") -> Axes | None:
    if text is not None and text.lower().lstrip("+") not in UPS:
        raise InputError(f"{flag} must be x, y, z, -x, -y or -z, not {text!r}")
    return None if text is None else UPS[text.lower().lstrip("+")]


def upright(axes: Axes) -> Axes:
    return UPS[up_name(axes.up)]


def is_gltf(file: Path) -> bool:
    return file.suffix.lower() in (".glb", ".gltf")


def one_way_to_film(camera: str | None, shots: Path | None, path: Path | None = None) -> None:
    given = [flag for flag, value in (("--camera", camera), ("--shots", shots), ("--path", path)) if value is not None]
    if len(given) > 1:
        raise InputError(f"give either {given[0]} or {given[1]}, not both")


def check_scene_flags(scene: Path | None, up: str | None, scale: float | None) -> None:
    if scene is None and (up is not None or scale is not None):
        raise InputError("--up and --scale describe a scene's file; name one, or leave them out for the arena")
    if scale is not None:
        positive(scale, "--scale", 1e9)


def positive(value: float, flag: str, most: float) -> float:
    if not 1 / most <= value <= most:
        raise InputError(f"{flag} must be a number from {1 / most:g} to {most:g}, not {value:g}")
    return value


def open_level(scene: Path | None, start: str | None, up: str | None, scale: float | None) -> "Level":
    from .._apps import arena, own_level

    point = None if start is None else parse_point(start, "--start")
    check_scene_flags(scene, up, scale)
    if scene is None:
        return arena.arena(point)
    level = own_level.open_level(scene, start=point, axes=parse_up(up), scale=scale)
    named = up_name(level.frame.axes.up)
    guesses = (
        f"{'a place' if level.exhibit is None else 'a thing on show'}, --up {named} --scale {level.frame.scale:.4g}"
    )
    print(f"camrig: {plain(scene.name)} is taken as {guesses}", file=sys.stderr)
    return level


def parse_point(text: str, flag: str) -> tuple[float, ...]:
    try:
        point = tuple(map(float, re.split(r"[,;\s]+", text.strip("()[] "))))
    except ValueError:
        point = ()
    if len(point) != 3 or not all(math.isfinite(part) and abs(part) < 1e15 for part in point):
        raise InputError(f"{flag} must be three numbers, like 1,0,-2.5, not {text!r}")
    return point
