"""Steps the shots that are in the picture, and makes one view of them."""

from collections.abc import Mapping, Sequence

from pyglm import glm

from .._core.stage import Controls, Stage, Tick
from .._core.view import View
from .blend import Part, mixed, unwound
from .shot import run_stage
from .weights import Ease, Weights

_STILL = glm.dvec3()


class Mixer:
    def __init__(self, live: str) -> None:
        self.weights = Weights(live)
        self.shown: View | None = None
        self.warp = _STILL
        self._last: View | None = None  # the same, before any pull back
        self._running: dict[str, tuple[View, glm.dvec3 | None]] = {}  # each shot's last view, and its angles in a blend
        self._heading: glm.dvec3 | None = None  # the blend's own angles
        self._handover: View | None = None
        self._cutting = True
        self._late: str | None = None

    def view_of(self, name: str) -> View | None:
        return self._running[name][0] if name in self._running else None

    def switch(self, name: str, seconds: float, ease: Ease, inherit: bool) -> None:
        if not seconds or self.shown is None:
            self.cut(name)
        else:
            self.weights.switch(name, seconds, ease)
        self._handover = self._last.steady if inherit and self._last is not None else None

    def cut(self, name: str) -> None:
        self.weights.switch(name, 0.0, "smooth")
        self._running, self._cutting = {}, True

    def forget(self, name: str) -> None:
        self._cutting |= self._running.pop(name, None) is not None
        self.weights.drop(name)

    def start_late(self, name: str) -> None:
        """This shot begins part of the way through the next frame."""
        self._late = name

    def update(
        self,
        shots: Mapping[str, Stage],
        after: Sequence[Stage],
        blank: View,
        dt: float,
        since_switch: float,
        controls: Controls,
        shake: float,
    ) -> View:
        weights, cutting, pull_back = self.weights, self._cutting, None
        blending = weights.advance(since_switch)
        tick = Tick._trusted(dt, controls, cutting, None, self.warp, shake, set() if blending else None)
        if blending:
            parts = self._step_all(shots, blank, tick, since_switch)
            view, pull_back = mixed(parts)
        else:
            view = self._step(weights.live, shots, blank, tick, since_switch)
            self._running, self._heading = {weights.live: (view, None)}, None
        if cutting and not view._cut:
            view = view._placed(view._position, view._rotation, view._subject)
            view._cut = True
        for stage in after:
            view = run_stage(stage, view, tick)

        view = view._placed(view._position, view._rotation, view._subject)
        view._cut |= cutting
        if dt and not view._cut and self._last is not None:
            moved = view._position - self._last._position
            # A camera on a rail does not go with a warp, so take the warp out only if it went.
            view._velocity = (moved if self.warp is _STILL else min(moved, moved - self.warp, key=glm.length2)) / dt
        self.shown, self._last = view if pull_back is None else pull_back.applied(view), view
        self._cutting, self._handover, self._late, self.warp = False, None, None, _STILL
        return self.shown

    def _step(self, name: str, shots: Mapping[str, Stage], blank: View, tick: Tick, since_switch: float) -> View:
        live, fresh = name == self.weights.live, name not in self._running
        if fresh or name == self._late:
            handover = self._handover if live and fresh else None
            tick = Tick._trusted(
                since_switch if live else tick.dt, tick.controls, fresh, handover, tick.warp, tick.shake, tick._stepped
            )
        return run_stage(shots[name], blank, tick)

    def _step_all(self, shots: Mapping[str, Stage], blank: View, tick: Tick, since_switch: float) -> list[Part]:
        weights, running, heading = self.weights.now(), self._running, self._heading
        now_running: dict[str, tuple[View, glm.dvec3 | None]] = {}
        parts, new_heading = [], _STILL
        # Those that were running go first, so that a stage that they share with a new shot is not snapped by it.
        settled = weights.keys() <= running.keys()
        for name in weights if settled else sorted(weights, key=running.__contains__, reverse=True):
            view = self._step(name, shots, blank, tick, since_switch)
            if view._cut and name not in running:  # a jump before it was in the picture is none
                view = view.replace(cut=False)
            before = running[name][1] if name in running and not view._cut else None
            angles = unwound(view, heading if before is None else before)
            heading, new_heading = angles if heading is None else heading, new_heading + angles * weights[name]
            parts.append(Part(weights[name], view, angles))
            now_running[name] = view, angles
        self._running, self._heading = now_running, new_heading
        return parts
