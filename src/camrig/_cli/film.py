"""camrig film"""

from collections.abc import Iterable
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
    shots: options.ShotsOption = None,
    seconds: Annotated[
        float | None, typer.Option(help="In all. By default a sequence's length, 8 for one camera, or 3 for each.")
    ] = None,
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
    from ..game import Input

    options.one_way_to_film(camera, shots)
    options.positive(fps, "--fps", 1000)
    if seconds is not None:
        frame_count(options.positive(seconds, "--seconds", 1e5), fps)
    check_video_name(output, inputs=[scene, avatar, shots])
    pixels, model = options.parse_size(size), load_avatar(avatar) if avatar else None
    cameras = [each.value for each in options.Camera if camera in (each, None)]
    game = filming.prepare(options.open_level(scene, start, up, scale), cameras[0], model, pixels, quality.value, shots)
    count = len(cameras if shots is None else game.modes)
    whole = seconds or (_SECONDS_ALONE if count == 1 else _SECONDS_IN_TURN * count)
    if game.own_shots is None:
        script: Iterable[Input] = filming.script(game, cameras, frame_count(whole, fps), fps)
    else:
        script, length = (), filming.direct(game, game.own_shots.filmed, whole / count)
        whole = seconds or length or whole
    with game, showing_progress("Filming") as progress:
        game.film(output, seconds=whole, fps=fps, script=script, progress=progress)
    print(output)
