"""The one object that a program updates on each frame."""

from collections.abc import Hashable, Iterable, Mapping
from types import MappingProxyType

from pyglm import glm

from .._core import checks
from .._core.axes import Axes
from .._core.checks import PointLike
from .._core.errors import CamrigError, InputError
from .._core.lens import Lens
from .._core.pose import Pose
from .._core.stage import NO_CONTROLS, Controls, Stage, Tick, as_stage
from .._core.view import DEFAULT_LENS, View
from .._core.viewport import ViewportLike, as_viewport
from .shot import run_stage


class Director:
    """Runs the live shot, then the stages in `after`, and returns the frame's View.

    Args:
        shots: Stages or Shots by name; the first is live. A single stage is named "main".
        axes: The program's coordinate system.
        lens: For every shot that has none of its own.
        after: Modifiers for whichever shot is live.
    """

    def __init__(
        self,
        shots: Mapping[str, Stage] | Stage,
        *,
        axes: Axes = Axes.Y_UP,
        lens: Lens = DEFAULT_LENS,
        after: Iterable[Stage] = (),
    ) -> None:
        named = shots if isinstance(shots, Mapping) else {"main": as_stage(shots, "shots")}
        if not named:
            raise InputError("shots must hold at least one shot")
        if not isinstance(after, Iterable):
            raise checks.wrong("after", "a list of stages", after)
        self._shots = {name: as_stage(shot, f"shots[{name!r}]") for name, shot in named.items()}
        self._live = next(iter(self._shots))
        self.after = [as_stage(stage, f"after[{index}]") for index, stage in enumerate(after)]
        # Every frame starts from this view, so that no stage's work feeds back into a rig.
        self._blank = View(Pose((0, 0, 0)), lens=lens, axes=axes)
        self._view: View | None = None
        self._snap = True
        self._handover: View | None = None
        self._warp = glm.dvec3()

    @property
    def shots(self) -> Mapping[str, Stage]:
        return MappingProxyType(self._shots)

    @property
    def live(self) -> str:
        """The name of the live shot."""
        return self._live

    @property
    def axes(self) -> Axes:
        return self._blank.axes

    @property
    def lens(self) -> Lens:
        return self._blank.lens

    @lens.setter
    def lens(self, lens: Lens) -> None:
        self._blank = self._blank.replace(lens=lens)

    @property
    def view(self) -> View:
        """What the last update returned."""
        if self._view is None:
            raise CamrigError("there is no view before the first update")
        return self._view

    def add(self, name: str, shot: Stage) -> None:
        """Add a shot, or replace the one of that name."""
        self._shots[name] = as_stage(shot, "shot")
        self._snap |= name == self._live

    def remove(self, name: str) -> None:
        """Take a shot out. If it was live, the first that is left takes over."""
        if len(self._shots) == 1:
            raise InputError("the only shot cannot be removed")
        del self._shots[self._known(name)]
        if name == self._live:
            self.switch(next(iter(self._shots)))

    def update(self, dt: float, controls: Controls | None = None, *, viewport: ViewportLike | None = None) -> View:
        """Advance by `dt` seconds, after the targets have moved. The viewport is kept until another is given."""
        tick = Tick(
            dt, NO_CONTROLS if controls is None else controls, snap=self._snap, handover=self._handover, warp=self._warp
        )
        blank = self._blank
        if viewport is not None and (frame := as_viewport(viewport)) != blank._viewport:
            blank = blank.replace(viewport=frame)
        view = run_stage(self._shots[self._live], blank.replace(cut=True) if tick.snap else blank, tick)
        for stage in self.after:
            view = run_stage(stage, view, tick)

        view = view._placed(view._position, view._rotation, view._subject)
        view._cut |= tick.snap
        if self._view is not None and tick.dt and not view._cut:
            moved = view._position - self._view._position
            # A camera on a rail does not go with a warp, so take the warp out only if it went.
            view._velocity = min(moved, moved - tick.warp, key=glm.length2) / tick.dt
        self._blank, self._view = blank, view
        self._snap, self._handover, self._warp = False, None, glm.dvec3()
        return view

    def switch(self, name: str, *, blend: float = 0.0, inherit: bool = False) -> None:
        """Cut to the shot `name`. With `inherit`, a rig that the player aims starts from the old view's heading."""
        self._known(name)
        if checks.non_negative(blend, "blend"):
            raise InputError("blend must be 0: this version of camrig cuts between shots, and does not blend")
        if name != self._live:
            self._live, self._snap = name, True
            self._handover = self._view if inherit else None

    def snap(self) -> None:
        """Drop all lag on the next update, as after a respawn."""
        self._snap = True

    def warp(self, offset: PointLike) -> None:
        """Say that the targets were teleported by `offset`. The camera goes with them, and keeps its lag."""
        self._warp = checks.point(self._warp + checks.point(offset, "offset"), "offset")

    def _known(self, name: str) -> str:
        if not isinstance(name, Hashable) or name not in self._shots:
            raise checks.wrong("name", "one of " + ", ".join(map(repr, self._shots)), name)
        return name
