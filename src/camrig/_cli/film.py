"""camrig film"""

import enum
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .._core.errors import InputError
from .._core.reading import read_bytes
from .._core.text import plain
from . import options
from . import path_options as flags
from .progress import showing_progress

if TYPE_CHECKING:
    from .._apps.dataset import Extras
    from .._apps.takes import Take
    from ..paths import CameraPath

_SECONDS_ALONE, _SECONDS_IN_TURN = 8.0, 3.0
_USUAL_FPS, _USUAL_SIZE = 30.0, (1280, 720)
_RIGS = [each.value for each in options.Camera]


class Poses(enum.StrEnum):
    TRANSFORMS = "transforms"
    COLMAP = "colmap"


class DepthFormat(enum.StrEnum):
    NPY = "npy"
    PNG = "png"


OutputOption = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="OUT", help="An .mp4, .mov, .mkv or .gif file, or a folder for PNGs."),
]
FramesOption = Annotated[str | None, typer.Option(metavar="A:B", help="Only frames A to B − 1, counted from 0.")]


@flags.with_reading_flags
def film(
    output: OutputOption,
    reading: flags.Reading,
    scene: options.SceneArgument = None,
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"One of the glTF file's, or {', '.join(_RIGS)}.")
    ] = None,
    path: Annotated[Path | None, typer.Option(metavar="FILE", help="A camera path, in any format.")] = None,
    shots: options.ShotsOption = None,
    seconds: Annotated[
        float | None,
        typer.Option(help="In all. By default a path's or a sequence's length, 8 for one camera, or 3 each."),
    ] = None,
    fps: Annotated[float | None, typer.Option(help="Frames a second. By default a path's own, or 30.")] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="By default a path's own, or 1280x720.")] = None,
    quality: options.QualityOption = options.Quality.HIGH,
    frames: FramesOption = None,
    depth: Annotated[bool, typer.Option("--depth", help="With PNGs: write each pixel's depth too.")] = False,
    depth_format: Annotated[DepthFormat | None, typer.Option(help="float32, or 16-bit thousandths.")] = None,
    ids: Annotated[bool, typer.Option("--ids", help="With PNGs: write each pixel's object too.")] = False,
    poses: Annotated[list[Poses] | None, typer.Option(help="With PNGs: write the cameras too.")] = None,
    start: options.StartOption = None,
    up: options.UpOption = None,
    scale: options.ScaleOption = None,
    avatar: options.AvatarOption = None,
    path_up: flags.PathUpOption = None,
) -> None:
    """Film a scene along a path, or with a camera that moves by itself. It needs no display."""
    from .._apps.dataset import Extras

    options.one_way_to_film(camera if camera in _RIGS or shots else None, shots, path)
    fps = None if fps is None else options.positive(fps, "--fps", 1000)
    seconds = None if seconds is None else options.positive(seconds, "--seconds", 1e5)
    pixels = None if size is None else options.parse_size(size)
    extras = Extras(
        depth_format.value if depth_format else "npy" if depth else None, ids, [p.value for p in poses or ()]
    )
    check_output(output, [scene, avatar, shots, path], extras, fps)
    if frames is not None:
        options.parse_span(frames, "--frames", int)
    if path is None and shots is None and _uses_own_camera(scene, camera):
        path, reading = scene, reading | {"format": "gltf"}
    if path is None:
        if given := [name for name, value in (reading | {"path_up": path_up}).items() if value is not None]:
            raise InputError(f"--{given[0].replace('_', '-').replace('format', 'from')} is for a path; give --path")
        level = options.open_level(scene, start, up, scale)
        take = _played(level, camera, shots, avatar, seconds, fps or _USUAL_FPS, pixels or _USUAL_SIZE, quality.value)
        settings: list[Any] = [camera, start, *(file and read_bytes(file) for file in (shots, avatar))]
    else:
        if start or avatar:
            raise InputError("--start and --avatar are for the player, who is not in a film of a path")
        track, location = flags.open_in_scene(
            path, scene, up, path_up, scale, camera=camera, fps=fps, size=pixels, **reading
        )
        take, settings = take_along(track, location, output, seconds, fps, quality.value), fingerprint(track)
    shoot(take, output, frames, extras, [seconds, *settings])


def _is_sequence(output: Path) -> bool:
    """A folder may be called take.v1."""
    suffix = output.suffix.lower()
    return suffix == ".png" or (suffix != ".mp4" and (output.is_dir() or not suffix[1:].isalpha()))


def check_output(output: Path, inputs: list[Path | None], extras: "Extras", fps: float | None) -> None:
    from .._render.output import check_video_name

    if not _is_sequence(output):
        check_video_name(output, inputs, fps or 1.0)
        if extras:
            raise InputError("--depth, --ids and --poses go with numbered PNGs; give -o a folder")


def _uses_own_camera(scene: Path | None, name: str | None) -> bool:
    """Whether a camera in the scene's own file is meant: one that is named, or else one that moves."""
    from .._gltf.document import Document
    from ..paths._formats.gltf_reader import Cameras

    cameras = Cameras(Document(scene, read_bytes(scene))) if scene and options.is_gltf(scene) else None
    if name is not None:
        if name not in _RIGS and not (cameras and cameras.nodes):
            raise InputError(f"--camera must be one of {', '.join(_RIGS)}, not {name!r}; the scene has no camera")
        return name not in _RIGS or (cameras is not None and name in cameras.nodes)
    moving = cameras.moving() if cameras else []
    if len(moving) == 1:
        print(f"camrig: filming with its own camera, {plain(moving[0])}; for another, give --camera", file=sys.stderr)
    return bool(moving)


def take_along(
    path: "CameraPath", location: Any, output: Path, seconds: float | None, fps: float | None, quality: str
) -> "Take":
    from .._apps.takes import along
    from .._render.output import frame_count

    own = path.fps
    fps = fps or (own if own and 5 <= own <= (50 if output.suffix.lower() == ".gif" else 60.01) else _USUAL_FPS)
    width, height = path._columns.get("size", [_USUAL_SIZE])[0]
    size = options.parse_size(f"{max(round(width), 1)}x{max(round(height), 1)}")
    if "distortion" in path._columns:
        print("camrig: warning: the path's distortion is not drawn", file=sys.stderr)
    return along(path, location, size, quality, fps, None if seconds is None else frame_count(seconds, fps))


def fingerprint(path: "CameraPath") -> list[Any]:
    return [path._times, path.duration, *path._columns, *path._columns.values()]


def _played(
    level: Any,
    camera: str | None,
    shots: Path | None,
    avatar: Path | None,
    seconds: float | None,
    fps: float,
    size: tuple[int, int],
    quality: str,
) -> "Take":
    from .._apps import film as filming
    from .._apps.player import load_avatar
    from .._apps.takes import played
    from .._render.output import frame_count
    from ..game import Input

    cameras = [camera] if camera else _RIGS
    game = filming.prepare(level, cameras[0], load_avatar(avatar) if avatar else None, size, quality, shots)
    count = len(cameras if shots is None else game.modes)
    whole = seconds or (_SECONDS_ALONE if count == 1 else _SECONDS_IN_TURN * count)
    if game.own_shots is None:
        script: Iterable[Input] = filming.script(game, cameras, frame_count(whole, fps), fps)
    else:
        script, length = (), filming.direct(game, game.own_shots.filmed, whole / count)
        whole = seconds or length or whole
    return played(game, script, frame_count(whole, fps), fps)


def shoot(take: "Take", output: Path, span: str | None, extras: "Extras", settings: list[Any]) -> None:
    """`settings` are whatever else, beside the scene, decides what the pictures show."""
    from .._apps.dataset import film_sequence
    from .._apps.image_sequence import Numbering, stamp_of
    from .._render.output import write_video

    game, frames = take.game, range(take.count)[slice(*options.parse_span(span or ":", "--frames", int))]
    if not frames:
        raise InputError(f"--frames {span} has none of the film's {take.count} frames, which are 0:{take.count}")
    with game, showing_progress("Filming") as progress:

        def pictures() -> Iterator[Any]:
            for done, frame in enumerate(frames, 1):
                take.go_to(frame)
                yield game.render()
                progress(done, len(frames))

        if _is_sequence(output):
            names = Numbering.of(output, take.count, bool(extras))
            look = [game.size, game.quality, game.scale, game.axes, game.sky, extras.depth, extras.ids]
            stamp = stamp_of(game.scene, [take.count, take.fps, *look, *settings])
            if kept := film_sequence(take, frames, names, extras, stamp, progress):
                print(f"camrig: {kept} of {len(frames)} frames were there already", file=sys.stderr)
            output = names.root
        else:
            write_video(output, pictures(), game.size, take.fps)
    print(output)
