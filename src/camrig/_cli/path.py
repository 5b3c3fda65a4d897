"""camrig path convert, and camrig path plot"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .._core.axes import Axes
from .._core.errors import FileError, InputError
from .._core.files import check_place
from .._core.ups import up_name
from . import options
from . import path_options as flags

if TYPE_CHECKING:
    from ..paths import CameraPath


@flags.with_reading_flags
def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A camera path: a file, or a COLMAP folder.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file or, for colmap, the folder to write.")],
    reading: flags.Reading,
    to: flags.ToOption = None,
    up: flags.PathUpOption = None,
    to_up: flags.ToUpOption = None,
    fps: Annotated[float | None, typer.Option(help="Resample to this rate; or take it, if IN has no times.")] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The picture's size, in place of the path's.")] = None,
    camera: flags.CameraNameOption = None,
    trim: Annotated[str | None, typer.Option(metavar="A:B", help="Keep these seconds, from its start.")] = None,
    smooth: Annotated[float | None, typer.Option(metavar="SECONDS", help="Take out shake; try 0.25.")] = None,
    even: Annotated[bool, typer.Option("--even", help="Retime it to one speed.")] = False,
    seconds: Annotated[float | None, typer.Option(help="Retime it to take this long.")] = None,
    binary: flags.BinaryOption = False,
) -> None:
    """Write a camera path in another format, and say what had to be dropped or assumed."""
    from ..paths import load
    from ..paths._clock import rate_of

    name = check_output(output, to, [source])
    world, pixels = options.parse_up(to_up, "--to-up"), None if size is None else options.parse_size(size)
    fps = None if fps is None else options.positive(fps, "--fps", 1000)
    path = load(source, axes=options.parse_up(up), fps=fps, size=pixels, camera=camera, **reading)
    if trim is not None:
        first, last = options.parse_span(trim, "--trim", float)
        if (first or 0) > path.duration:
            raise InputError(f"--trim starts after the path's {path.duration:.6g} seconds")
        path = path.trimmed(path.start + (first or 0), None if last is None else path.start + last)
    if smooth is not None:
        path = path.smoothed(options.positive(smooth, "--smooth", 1e6))
    if even or seconds is not None:
        path = path.retimed(None if seconds is None else options.positive(seconds, "--seconds", 1e7), even=even)
    if fps is not None and rate_of(path._times) != fps and not (path.names and path.fps == fps):
        path = path.resampled(fps)
    write(path, output, name, world, binary, reading["rotation_order"])


def write(path: "CameraPath", output: Path, name: str, world: Axes | None, binary: bool, order: str | None) -> None:
    if world is not None and path.axes.right_handed:
        if "up" in path._guessed and path.axes.up != world.up:
            raise InputError(
                f"--to-up needs --up too, as the path does not say; it seems to be {up_name(path.axes.up)}"
            )
        path = path._upright_in(world)
    path.save(output, name, axes=world, binary=binary, rotation_order=order or "XYZ")
    print(output)


def check_output(output: Path, to: flags.PathFormat | None, inputs: list[Path | None]) -> str:
    """Returns the format to write."""
    from ..paths._catalogue import to_write
    from ..paths._formats.colmap import MODEL_FILES, find_model

    name = to_write(output) if to is None else to.value
    models = [model.parent for each in inputs if each and (model := find_model(each))]
    if name != "colmap":
        check_place(output, [*inputs, *(folder / file for folder in models for file in MODEL_FILES)])
    elif output.exists() and any(map(output.samefile, models)):
        raise FileError(f"{output}: this is also an input; write to another folder")
    return name


@flags.with_reading_flags
def plot(
    source: flags.PathArgument,
    reading: flags.Reading,
    over: Annotated[Path | None, typer.Argument(metavar="[SCENE]", help="A scene to draw it over.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A .png, .jpg, .svg or .pdf file.")
    ] = None,
    scene: Annotated[Path | None, typer.Option(metavar="FILE", help="The same as SCENE.")] = None,
    up: options.UpOption = None,
    scale: options.ScaleOption = None,
    path_up: flags.PathUpOption = None,
    camera: flags.CameraNameOption = None,
    fps: flags.FpsOption = None,
) -> None:
    """Draw a camera path from the top and from the side, and its speed."""
    from .._apps import plot as plotting
    from ..paths import load

    scene, location = scene or over, None
    output = output or Path(f"{source.resolve().stem}-plot.png")
    plotting.check_plot_name(output, [source, scene])
    if scene is None:
        path = load(source, axes=options.parse_up(path_up or up), camera=camera, fps=fps, **reading)
    else:
        path, location = flags.open_in_scene(source, scene, up, path_up, scale, camera=camera, fps=fps, **reading)
    plotting.plot(path, location, source.resolve().name, output)
    print(output)
