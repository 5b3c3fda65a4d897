"""camrig tour"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .._core.text import plain
from .._core.ups import up_name
from . import film, options
from . import path as path_commands
from . import path_options as flags

_FILMS = ("", ".mp4", ".mov", ".mkv", ".gif", ".png")


def tour(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A film, as for camrig film; or a camera path.")
    ],
    scene: options.SceneArgument = None,
    to: Annotated[flags.PathFormat | None, typer.Option("--to", help="Write the path, in this format.")] = None,
    seconds: Annotated[float | None, typer.Option(help="By default 14 for a thing, and 20 to 60 for a place.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another number gives another tour.")] = 0,
    fps: Annotated[float, typer.Option(help="Frames a second.")] = 30,
    size: options.SizeOption = "1280x720",
    quality: options.QualityOption = options.Quality.HIGH,
    frames: film.FramesOption = None,
    kind: Annotated[options.Kind | None, typer.Option("--as", help="What the scene is, if the guess is wrong.")] = None,
    up: options.UpOption = None,
    scale: options.ScaleOption = None,
    to_up: flags.ToUpOption = None,
) -> None:
    """Find a way to show a scene, and film it or write the camera's path."""
    from .._apps.dataset import Extras
    from .._apps.location import open_location
    from .._apps.takes import along
    from .._apps.tour import plan_tour
    from .._render.output import frame_count
    from ..paths._columns import resized

    pixels, fps = options.parse_size(size), options.positive(fps, "--fps", 1000)
    if seconds is not None:
        frame_count(options.positive(seconds, "--seconds", 3600), fps)
    options.check_scene_flags(scene, up, scale)
    filming = to is None and output.suffix.lower() in _FILMS
    if filming:
        film.check_output(output, [scene], Extras(), fps)
    name = None if filming else path_commands.check_output(output, to, [scene])
    location = open_location(scene, options.parse_up(up), scale, None if kind is None else kind is options.Kind.PLACE)
    guesses = f"a {'place' if location.is_place else 'thing'}, --up {up_name(location.frame.axes.up)}"
    if scene is not None:
        print(f"camrig: {plain(scene.name)} is taken as {guesses} --scale {location.frame.scale:.4g}", file=sys.stderr)
    path = plan_tour(location, seconds=seconds, seed=seed, fps=fps, aspect=pixels[0] / pixels[1])
    if name is not None:
        sized = path._with(_columns=resized(path._columns, pixels))
        path_commands.write(sized, output, name, options.parse_up(to_up, "--to-up"), False, None)
        return
    count = frame_count(seconds or path.duration, fps)
    take = along(path, location.with_ground(), pixels, quality.value, fps, None)
    take.count = count
    film.shoot(take, output, frames, Extras(), film.fingerprint(path))
