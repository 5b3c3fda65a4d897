import numpy as np
import pytest
from pyglm import glm

from camrig import CamrigError, Controls, Director, FirstPersonCamera, Pose

from support import every_axes, near, world


@every_axes
@pytest.mark.parametrize("fps", [30, 240])
def test_the_mouse_turns_the_same_angle_at_any_rate(axes, fps):
    director = Director(FirstPersonCamera((0, 0, 0)), axes=axes)
    for _ in range(fps):
        view = director.update(1 / fps, Controls(yaw=1000 / fps * 0.048))
    near(view.forward, world(axes, right=np.sin(np.radians(48)), forward=np.cos(np.radians(48))))


@every_axes
def test_yaw_adds_to_the_targets_heading_and_a_leaning_target_does_not_tilt_the_horizon(axes):
    body = Pose.facing((1, 2, 3), world(axes, right=1, up=0.5), up=world(axes, up=1, forward=0.4), axes=axes)
    view = Director(FirstPersonCamera(body, yaw=90, height=1.5), axes=axes).update(0)
    near([view.position, view.forward, view.up], [world(axes, up=1.5) + body.position, -axes.forward, axes.up])
    assert view.subject is None


def test_pitch_stops_at_its_limit_and_comes_straight_back():
    director = Director(FirstPersonCamera((0, 0, 0), max_pitch=60))
    near(director.update(0.1, Controls(pitch=500)).forward.y, np.sin(np.radians(60)))
    near(director.update(0.1, Controls(pitch=-30)).forward.y, 0.5)


@every_axes
def test_the_held_model_stays_still_on_the_screen(axes):
    camera = FirstPersonCamera((0, 0, 0))
    director = Director(camera, axes=axes)
    for pitch in (0, 70, -140):
        view = director.update(0.1, Controls(yaw=33, pitch=pitch))
        held = camera.held_pose(ahead=0.5, side=0.2, height=-0.1)
        near(view.view_matrix() * glm.dvec4(*held.position, 1), (0.2, -0.1, -0.5, 1))
        near(held.rotation * axes.forward, view.forward)


def test_the_held_model_needs_a_view():
    with pytest.raises(CamrigError, match="update"):
        FirstPersonCamera((0, 0, 0)).held_pose()
