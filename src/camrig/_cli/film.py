"""camrig film"""

from pathlib import Path
from typing import Annotated

import typer

from . import options
from .progress import showing_progress

_SECONDS_ALONE, _SECONDS_IN_TURN = 8.0, 3.0


def film(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="An .mp4, .mov or .mkv file.")],
    scene: options.SceneArgument = None,
    camera: Annotated[options.Camera | None, typer.Option(help="Without one, each in turn.")] = None,
    seconds: Annotated[float | None, typer.Option(help="In all. By default 8, or 3 for each camera in turn.")] = None,
    fps: Annotated[float, typer.Option(help="Frames a second.")] = 30,
    size: options.SizeOption = "1280x720",
    quality: options.QualityOption = options.Quality.HIGH,
    start: options.StartOption = None,
    up: options.UpOption = None,
    scale: options.ScaleOption = None,
    avatar: options.AvatarOption = None,
) -> None:
    """Make a video of a scene, with a camera that moves by itself. It needs no display."""
    from .._apps import film as filming
    from .._apps.player import load_avatar
    from .._render.output import check_video_name, frame_count

    cameras = [each.value for each in options.Camera if camera in (each, None)]
    if seconds is None:
        seconds = _SECONDS_ALONE if camera else _SECONDS_IN_TURN * len(cameras)
    frame_count(options.positive(seconds, "--seconds", 1e5), options.positive(fps, "--fps", 1000))
    check_video_name(output, inputs=[scene, avatar])
    pixels, model = options.parse_size(size), load_avatar(avatar) if avatar else None
    game = filming.prepare(options.open_level(scene, start, up, scale), cameras[0], model, pixels, quality.value)
    with showing_progress("Filming") as progress:
        filming.film(game, output, cameras, seconds, fps, progress)
    print(output)
