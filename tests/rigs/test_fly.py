import numpy as np

from camrig import Controls, Director, FlyCamera, OrbitCamera

from support import every_axes, near, world
from support.geometry import level


@every_axes
def test_it_flies_where_it_looks_and_rises_straight_up(axes):
    director = Director(FlyCamera(yaw=90, pitch=30), axes=axes)
    near(director.update(0.1, Controls(move=(1, 5, 2))).position, world(axes, np.sqrt(3), 6, -1))


@every_axes
def test_circling_the_mouse_gathers_no_roll(axes):
    director = Director(FlyCamera(), axes=axes)
    for angle in np.arange(0, 100, 0.05):
        view = director.update(0.01, Controls(yaw=3 * np.cos(angle), pitch=5 * np.sin(angle)))
        near(np.dot(view.right, axes.up), 0, 1e-12)


def test_a_turning_flight_is_the_same_arc_at_any_rate():
    for fps in (30, 240):
        director = Director(FlyCamera())
        for _ in range(fps):
            view = director.update(1 / fps, Controls(yaw=90 / fps, move=(0, 0, np.pi / 2 / fps)))
        near(view.position, (1, 0, -1), 2e-4)


def test_it_slides_along_a_wall_and_leaves_it_at_once():
    director = Director(
        FlyCamera(collider=level(Director(FlyCamera()).axes, ((0, 0, 3), (900, 50, 0))).collider, lag=0.1)
    )
    director.update(0)
    for _ in range(50):
        view = director.update(0.5, Controls(move=(1, 0, 100)))
    near(view.position.z, -2.7, 0.01)
    assert view.position.x > 45
    director.update(5)
    near(director.update(50, Controls(move=(0, 0, -1))).position.z, -1.7, 0.02)


def test_limits_hold_it():
    director = Director(FlyCamera(position_limits=((-1, -1, -1), (1, 1, 1))))
    near(director.update(0.1, Controls(move=(50, 0, 0))).position, (1, 0, 0))
    near(director.update(0.1, Controls(move=(-1, 0, 0))).position, (0, 0, 0))


def test_it_can_take_over_from_where_the_last_shot_was():
    director = Director({"orbit": OrbitCamera((4, 5, 6), yaw=70), "fly": FlyCamera()})
    before = director.update(0)
    director.switch("fly", inherit=True)
    near(director.update(0.1).view_matrix(), before.view_matrix())
