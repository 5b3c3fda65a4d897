"""camrig play"""

from typing import Annotated

import typer

from . import options


def play(
    scene: options.SceneArgument = None,
    camera: Annotated[options.Camera | None, typer.Option(help="The camera to begin with.")] = None,
    shots: options.ShotsOption = None,
    size: options.SizeOption = "960x540",
    quality: options.QualityOption = options.Quality.AUTO,
    start: options.StartOption = None,
    up: options.UpOption = None,
    scale: options.ScaleOption = None,
    avatar: options.AvatarOption = None,
) -> None:
    """Walk, drive and fly through a scene in a window."""
    from .._apps.player import load_avatar
    from .._apps.playground import Playground

    options.one_way_to_film(camera, shots)
    pixels, model = options.parse_size(size), load_avatar(avatar) if avatar else None
    level = options.open_level(scene, start, up, scale)
    Playground(
        level, camera=camera and camera.value, avatar=model, shots=shots, size=pixels, quality=quality.value
    ).run()
