import math
from dataclasses import dataclass, field

import pytest

from camrig import (
    CamrigError,
    Controls,
    Director,
    FirstPersonCamera,
    FollowCamera,
    Lens,
    OrbitCamera,
    Pose,
    Shot,
    Spline,
    SplineCamera,
    Viewport,
)

from support import every_axes, near


@dataclass
class Lift:
    """A user's own modifier."""

    ticks: list = field(default_factory=list)

    def step(self, view, tick):
        self.ticks.append(tick)
        return view.replace(pose=Pose(view.position + view.axes.up, view.pose.rotation))


def test_stages_run_in_order_and_never_feed_back():
    director = Director(Shot(FollowCamera((0, 0, 0), height=2), Lift()), after=[Lift()])
    near([director.update(0.1).position.y for _ in range(5)], 4)


def test_a_switch_is_a_cut_to_a_settled_shot():
    car = [0.0, 0.0, 0.0]
    director = Director({"chase": FollowCamera(car, distance=6, height=0), "eyes": FirstPersonCamera(car)})
    assert director.live == "chase"
    director.update(0.1)
    director.switch("eyes")
    car[0] = 50
    assert director.update(0.1).cut
    director.switch("chase")
    view = director.update(0.1)
    near([view.position, view.velocity], [(50, 0, 6), (0, 0, 0)])
    assert view is director.view
    director.switch("chase")
    assert not director.update(0.1).cut


def test_ticks_carry_snaps_warps_and_controls_once():
    lift = Lift()
    director = Director(lift)
    director.update(0.1, Controls(yaw=3))
    director.warp((1, 0, 0))
    director.warp((0, 2, 0))
    director.update(0.2)
    director.snap()
    director.update(0)
    seen = [(tick.dt, tick.snap, tuple(tick.warp), tick.controls.yaw) for tick in lift.ticks]
    assert seen == [(0.1, True, (0, 0, 0), 3), (0.2, False, (1, 2, 0), 0), (0, True, (0, 0, 0), 0)]


def test_a_shots_lens_replaces_the_directors_and_the_viewport_is_kept():
    shots = {"wide": OrbitCamera((0, 0, 0)), "tight": Shot(OrbitCamera((0, 0, 0)), lens=Lens(fov=20))}
    director = Director(shots, lens=Lens(fov=80))
    assert director.update(0, viewport=(300, 200)).lens.fov == 80
    director.switch("tight")
    assert (director.update(0).lens.fov, director.view.viewport) == (20, Viewport(300, 200))
    director.switch("wide")
    director.lens = Lens(fov=45)
    assert director.update(0).lens.fov == 45


@every_axes
def test_inherit_keeps_the_heading(axes):
    body = Pose((0, 0, 0), axes.rotation(40))
    director = Director({"orbit": OrbitCamera(body, yaw=130, pitch=-25), "eyes": FirstPersonCamera(body)}, axes=axes)
    director.update(0)
    director.switch("eyes", inherit=True)
    near(axes.angles(director.update(0, Controls(yaw=5)).forward), (135, -25))
    director.switch("orbit", inherit=True)
    near(axes.angles(director.update(0).forward), (135, -25))


@pytest.mark.parametrize("on_a_rail", [False, True])
def test_the_listeners_velocity_is_the_cameras_and_ignores_a_warp(on_a_rail):
    body = [0.0, 0.0, 0.0]
    rail = SplineCamera(Spline([(0, 0, 0), (99, 0, 0)]), speed=4)
    director = Director(rail if on_a_rail else FirstPersonCamera(body))
    director.update(0)
    for teleport in (0, 1000, 0):
        body[0] += 4 * 0.1 + teleport
        director.warp((teleport, 0, 0))
        near(director.update(0.1).listener.velocity, (4, 0, 0))


def test_a_failed_update_changes_nothing():
    def run(fail):
        car = [0.0, 0.0, 0.0]
        director = Director(OrbitCamera(car, lag=0.3))
        director.update(0.1)
        director.warp((5, 0, 0))
        if fail:
            for arguments, name in (
                ({"dt": -1}, "dt"),
                ({"dt": math.nan}, "dt"),
                ({"dt": 1, "viewport": (0, 1)}, "width"),
            ):
                with pytest.raises(CamrigError, match=name):
                    director.update(controls=Controls(yaw=9), **arguments)
            car[0] = math.nan
            with pytest.raises(CamrigError, match="target"):
                director.update(0.1, Controls(yaw=9), viewport=(10, 10))
        car[0] = 6
        return director.update(0.1)

    assert run(fail=True) == run(fail=False)


class Forgetful:
    def step(self, view, tick):
        pass


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("'a', 'b'", lambda: Director({"a": Lift(), "b": Lift()}).switch("c")),
        ("blend", lambda: Director(Lift()).switch("main", blend=-1)),
        ("shots", lambda: Director({})),
        (r"shots\['a'\]", lambda: Director({"a": FollowCamera})),
        ("after", lambda: Director(Lift(), after=Lift())),
        ("axes", lambda: Director(Lift(), axes="z")),
        ("controls", lambda: Director(Lift()).update(0.1, (1, 2))),
        ("offset", lambda: Director(Lift()).warp((1, 2))),
        ("Forgetful.step", lambda: Director(Forgetful()).update(0)),
        ("first update", lambda: Director(Lift()).view),
        ("target", lambda: FollowCamera(object())),
        ("stages", Shot),
    ],
)
def test_bad_input_is_named(message, call):
    with pytest.raises(CamrigError, match=message):
        call()
