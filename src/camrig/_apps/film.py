"""Film the game as it plays itself."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from .._render.output import frame_count
from ..game import Actor, Canvas, Input
from .autopilot import Autopilot
from .level import Level
from .player import Avatar
from .playground import Playground


class _Caption(Actor):
    text = ""

    def draw(self, canvas: Canvas) -> None:
        canvas.text(self.text, "bottom-left", size=20)


def prepare(level: Level, camera: str, avatar: Avatar | None, size: tuple[int, int], quality: str) -> Playground:
    game = Playground(level, camera=camera, avatar=avatar, size=size, quality=quality, solid_cast=False)
    game.show_help = False
    return game


def script(game: Playground, cameras: Sequence[str], frames: int, fps: float) -> Iterator[Input]:
    """Gives each camera an equal share of the frames, and names it if there are several."""
    caption = game.add(_Caption()) if len(cameras) > 1 else _Caption()
    seconds = frames / fps / len(cameras)
    # A thing on show gets one whole turn, if that is not too brisk.
    pilot = Autopilot(game, 30.0 if game.level.exhibit is None else min(360 / seconds, 90.0))
    for frame in range(frames):
        name = cameras[frame * len(cameras) // frames]
        if name != game.director.live:
            game.choose(name)
        caption.text = game.mode.title
        # Outside the arena the two share one route, where the idle one would be run through.
        for body in game.bodies:
            on_show = game.level.exhibit is not None and name in ("orbit", "spline", "fly")
            body.visible = game.level.radio is not None or (body is game.cast.star and not on_show)
        yield pilot.input(1 / fps if frame else 0.0)


def film(
    game: Playground,
    path: Path,
    cameras: Sequence[str],
    seconds: float,
    fps: float,
    progress: Callable[[int, int], object],
) -> None:
    with game:
        inputs = script(game, cameras, frame_count(seconds, fps), fps)
        game.film(path, seconds=seconds, fps=fps, script=inputs, progress=progress)
