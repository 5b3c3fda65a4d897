"""camrig play"""

from pathlib import Path
from typing import Annotated, Any

import typer

from .._core.errors import InputError
from .._core.files import check_place
from . import options
from .path_options import in_world


def play(
    scene: options.SceneArgument = None,
    camera: Annotated[options.Camera | None, typer.Option(help="The camera to begin with.")] = None,
    shots: options.ShotsOption = None,
    path: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A camera path to go on with or preview, or to save keyframes in."),
    ] = None,
    size: options.SizeOption = "960x540",
    quality: options.QualityOption = options.Quality.AUTO,
    start: options.StartOption = None,
    up: options.UpOption = None,
    scale: options.ScaleOption = None,
    avatar: options.AvatarOption = None,
) -> None:
    """Walk, drive and fly through a scene in a window."""
    from .._apps.keyframer import Keyframer
    from .._apps.player import load_avatar
    from .._apps.playground import Playground
    from ..paths import load

    options.one_way_to_film(camera, shots)
    pixels, model = options.parse_size(size), load_avatar(avatar) if avatar else None
    known = load(path) if path and path.exists() else None
    if path and known is None:
        check_place(path)
        if path.suffix.lower() not in (".toml", ".camrig", ".csv"):
            raise InputError(f"{path}: no such file; a new one for keyframes must end in .toml or .csv")
    level = options.open_level(scene, start, up, scale)
    axes = level.frame.axes
    keyframer = Keyframer(level, path, in_world(known, path, axes, None, {}) if path and known else None)
    settings: dict[str, Any] = {"avatar": model, "shots": shots, "size": pixels, "quality": quality.value}
    try:
        Playground(level, camera=camera and camera.value, keyframer=keyframer, **settings).run()
    finally:
        keyframer.finish()
