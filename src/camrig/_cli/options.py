"""What `play` and `film` both take."""

import enum
import math
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .._core.errors import InputError
from .._core.text import plain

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


def one_way_to_film(camera: Camera | None, shots: Path | None) -> None:
    if camera is not None and shots is not None:
        raise InputError("give either --camera or --shots, not both")


def positive(value: float, flag: str, most: float) -> float:
    if not 1 / most <= value <= most:
        raise InputError(f"{flag} must be a number from {1 / most:g} to {most:g}, not {value:g}")
    return value


def open_level(scene: Path | None, start: str | None, up: str | None, scale: float | None) -> "Level":
    from .._apps import arena, own_level, survey

    point = None if start is None else _parse_point(start)
    if scene is None:
        if up is not None or scale is not None:
            raise InputError("--up and --scale describe a scene's file; name one, or leave them out for the arena")
        return arena.arena(point)
    axes = None if up is None else survey.UPS.get(up.lower().lstrip("+"))
    if up is not None and axes is None:
        raise InputError(f"--up must be x, y, z, -x, -y or -z, not {up!r}")
    level = own_level.open_level(
        scene, start=point, axes=axes, scale=None if scale is None else positive(scale, "--scale", 1e9)
    )
    named = next(name for name, each in survey.UPS.items() if each == level.frame.axes)
    guesses = (
        f"{'a place' if level.exhibit is None else 'a thing on show'}, --up {named} --scale {level.frame.scale:.4g}"
    )
    print(f"camrig: {plain(scene.name)} is taken as {guesses}", file=sys.stderr)
    return level


def _parse_point(text: str) -> tuple[float, ...]:
    try:
        point = tuple(map(float, re.split(r"[,;\s]+", text.strip("()[] "))))
    except ValueError:
        point = ()
    if len(point) != 3 or not all(math.isfinite(part) and abs(part) < 1e15 for part in point):
        raise InputError(f"--start must be three numbers, like 1,0,-2.5, not {text!r}")
    return point
