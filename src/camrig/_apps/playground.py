"""The game that `camrig play` runs, and that `camrig film` films."""

import numpy as np

from .. import Lens, Pose
from .._core.text import plain
from ..game import Actor, AudioComponent, Canvas, Game, Input, MeshComponent
from . import models, sounds
from .car import Car
from .level import Level
from .modes import MODES, Cast, FirstPerson, Mode
from .picker import Picker
from .player import Avatar, Player

_COMMON_KEYS = """\
Click\tpick
Backspace\tback to the start
F11 F12\tfull screen, screenshot
H\thide this
Esc\tfree the mouse, quit"""


class Playground(Game):
    """With an avatar there is no car, so that every camera shows the user's own model."""

    def __init__(
        self,
        level: Level,
        *,
        camera: str | None = None,
        avatar: Avatar | None = None,
        size: tuple[int, int] = (1280, 720),
        quality: str = "auto",
        solid_cast: bool = True,
    ) -> None:
        frame, metre = level.frame, level.frame.scale
        reach = float(np.linalg.norm(np.ptp(np.array(level.scene.bounds), axis=0)))
        lens = Lens(fov=62, near=0.1 * metre, far=max(2000 * metre, 2 * reach))
        super().__init__(
            level.scene, size=size, axes=frame.axes, scale=metre, lens=lens, sky=level.sky, quality=quality
        )
        self.level, self.show_help, self.grid = level, True, level.exhibit is None

        start = frame.start_of(level.walk)
        player = self.add(Player(level, start, avatar))
        if level.focus is not None:
            facing = frame.axes.rotation(frame.axes.angles(level.focus - start.position)[0])
            player.start = Pose(start.position, facing)
            player.respawn()
        car = None if avatar or level.drive is None else self.add(Car(level, frame.start_of(level.drive)))
        self.bodies = [player] if car is None else [player, car]
        for body in self.bodies if solid_cast else ():
            body.make_solid(level.scene.collider)
        self.add(Actor(MeshComponent(level.backdrop)))
        if level.radio is not None:
            self.add(Actor(AudioComponent(sounds.tune(), loop=True, reach=5), position=level.radio))

        self.cast = Cast(level, player, car)
        self.picker = Picker(level.scene.collider, self.bodies, metre)
        self.modes: dict[str, Mode] = {kind.name: kind(self.cast) for kind in MODES}
        for name, mode in self.modes.items():
            self.screen._add(name, mode.shot)
        # Shots with a subject keep it in sight themselves. This is for those with none, and for blends.
        self.director.after.append(self.cast.collide(keep_sight=False))
        self._rifle = models.rifle()
        self.choose(camera or ("first-person" if level.exhibit is None else "orbit"))

    @property
    def mode(self) -> Mode:
        return self.modes[self.director.live]

    def choose(self, name: str) -> None:
        mode = self.modes[name]
        mode.enter()
        self.director.switch(name, inherit=mode.inherits)
        self.capture_mouse = mode.captures_mouse
        self.title = f"camrig: {plain(self.level.title)}, {mode.title.lower()} camera"

    def handle_input(self, input: Input, dt: float) -> None:
        super().handle_input(input, dt)
        names = list(self.modes)
        for number, name in enumerate(names[:9], 1):
            if input.pressed(str(number)):
                self.choose(name)
        if turn := input.pressed("tab", "pad-right-bumper") - input.pressed("pad-left-bumper"):
            self.choose(names[(names.index(self.director.live) + turn) % len(names)])
        self.show_help ^= input.pressed("h", "pad-start")
        if input.pressed("backspace", "pad-back"):
            self.cast.star.respawn()
        if input.pressed("mouse-left", "pad-right-trigger"):
            self._pick(input.cursor if input.pressed("mouse-left") and not self.mode.captures_mouse else None)
        self.cast.rest()
        self.screen.controls = self.mode.control(input, dt)

    def update(self, dt: float) -> None:
        for body in self.bodies:
            if body.respawned and body is self.cast.star:
                self.director.snap()
            body.respawned = False
        self.picker.update(dt)

    def draw(self, canvas: Canvas) -> None:
        mode = self.mode
        if isinstance(mode, FirstPerson):
            metre = self.scale
            held = mode.rig.held_pose(ahead=0.5 * metre, side=0.2 * metre, height=-0.2 * metre)
            canvas.mesh(self._rifle, np.array(held.matrix()) @ self.level.frame.matrix, on_top=True)
        if isinstance(mode, FirstPerson) or (mode.captures_mouse and self.show_help):
            canvas.crosshair()
        self.picker.draw(canvas)
        if self.show_help:
            rows = (f"{n}\t{m.title}{'  <' * (m is mode)}" for n, m in enumerate(self.modes.values(), 1))
            canvas.text("\n".join(rows), "top-left")
            canvas.text(f"{mode.keys}\n{_COMMON_KEYS}", "bottom-left", size=14)

    def _pick(self, pixel: tuple[float, float] | None) -> None:
        ignoring = ["Player"] if isinstance(self.mode, FirstPerson) else []
        print(self.picker.pick(self.view, pixel, ignoring), flush=True)
        if self.picker.hit is not None:
            self.mode.picked(self.picker.hit)
