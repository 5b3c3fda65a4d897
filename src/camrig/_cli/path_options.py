"""The flags that settle how a camera path's file is read, which several commands take."""

import enum
import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._core.axes import Axes
from .._core.text import plain
from . import options

if TYPE_CHECKING:
    from .._apps.location import Location
    from ..paths import CameraPath


class PathFormat(enum.StrEnum):
    CAMRIG = "camrig"
    GLTF = "gltf"
    NERFSTUDIO = "nerfstudio"
    TRANSFORMS = "transforms"
    COLMAP = "colmap"
    TUM = "tum"
    KITTI = "kitti"
    CHAN = "chan"
    CSV = "csv"


PathArgument = Annotated[Path, typer.Argument(metavar="PATH", help="A camera path: a file, or a COLMAP folder.")]
ToOption = Annotated[PathFormat | None, typer.Option("--to", help="The format to write. By default the name decides.")]
ToUpOption = Annotated[str | None, typer.Option(metavar="AXIS", help="The up to write, in place of the format's.")]
ClearanceOption = Annotated[float | None, typer.Option(metavar="UNITS", help="From any surface. By default 0.3 m.")]
BinaryOption = Annotated[bool, typer.Option("--binary", help="Write colmap as binary files.")]
PathUpOption = Annotated[str | None, typer.Option(metavar="AXIS", help="The path's up, if not its format's own.")]
CameraNameOption = Annotated[str | None, typer.Option(metavar="NAME", help="Which of a glTF file's cameras.")]
FpsOption = Annotated[float | None, typer.Option(help="Frames a second, for a path that has no times.")]

_READING = {
    "format": (PathFormat, typer.Option("--from", help="The path's format, if it is not detected.")),
    "fov": (float, typer.Option(metavar="DEGREES", help="The vertical field of view, in place of the path's.")),
    "animation": (str, typer.Option(metavar="NAME", help="gltf: play only this animation.")),
    "rotation_order": (str, typer.Option(metavar="XYZ", help="chan: XYZ as in Blender, or ZXY as in Nuke.")),
    "sensor_aspect": (float, typer.Option(metavar="RATIO", help="chan from Blender: its sensor's, usually 1.5.")),
    "columns": (str, typer.Option(metavar="NAMES", help="A table's columns, like time,x,y,z.")),
    "decimal": (str, typer.Option(metavar="MARK", help="A table's decimal mark: . or ,")),
}
Reading = dict[str, Any]


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Puts the flags in place of the command's `reading`, which gets them as keywords for `paths.load`."""

    @functools.wraps(command)
    def wrapped(**given: Any) -> None:
        reading = {name: given.pop(name) for name in _READING}
        command(**given, reading=reading | {"format": reading["format"] and reading["format"].value})

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    flags = [
        inspect.Parameter(name, keyword, default=None, annotation=Annotated[kind | None, option])
        for name, (kind, option) in _READING.items()
    ]
    vars(wrapped)["__signature__"] = inspect.Signature([*own, *flags])
    wrapped.__annotations__ = {each.name: each.annotation for each in (*own, *flags)}
    return wrapped


def open_in_scene(
    file: Path, scene: Path | None, up: str | None, path_up: str | None, scale: float | None, **reading: Any
) -> tuple["CameraPath", "Location"]:
    """A path, and the scene that it is in. A scene that does not say which way is up takes the path's word."""
    from .._apps.location import open_location
    from ..paths import load

    stated = options.parse_up(up) or (Axes.Y_UP if scene is None or options.is_gltf(scene) else None)
    options.check_scene_flags(scene, up, scale)
    path = load(file, axes=options.parse_up(path_up, "--path-up"), **reading)
    firm = "up" not in path._guessed and path.axes.right_handed and (path_up or path._format != "csv")
    own = options.parse_up(path._home) or options.upright(path.axes)
    if stated is None and firm and scene is not None:
        print(f"camrig: {plain(scene.name)} is taken to have the path's up; for another, give --up", file=sys.stderr)
    location = open_location(scene, stated or (own if firm else None), scale)
    return in_world(path, file, location.frame.axes, path_up, reading), location


def clearance_in(location: "Location", given: float | None) -> float:
    return 0.3 * location.frame.scale if given is None else options.positive(given, "--clearance", 1e9)


def in_world(path: "CameraPath", file: Path, axes: Axes, path_up: str | None, reading: Reading) -> "CameraPath":
    from .._apps.location import standing_in
    from ..paths import load

    if path._format == "csv" and path_up is None and path.axes == Axes.Y_UP != axes:
        path = load(file, axes=axes, **reading)  # waypoints are in the scene's coordinates
    return standing_in(path, axes, as_stated=bool(path_up or path._home or path._format == "camrig"))
