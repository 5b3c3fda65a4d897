"""Replay what the book's own program did."""

import math

import numpy as np
from pyglm import glm
from scipy.integrate import solve_ivp

import camrig
from camrig import Axes, Controls, Director, Lens, Pose, View

from support import degrees_between, near, trace

BOOK = Axes.Z_UP_LEFT
DT = 1 / 60
DEGREES_A_COUNT = 0.048


def agrees(view, frame):
    near(view.position, frame["eye"], 0.01)
    near(view.forward, frame["forward"], 5e-5)
    near(view.up, frame["up"], 5e-5)


def test_first_person_and_its_rifle():
    position, yaw = np.zeros(3), 0.0
    camera = camrig.FirstPersonCamera(lambda: Pose(position, BOOK.rotation(yaw)), height=0, max_pitch=60)
    director = Director(camera, axes=BOOK)
    frames = trace("first_person")["frames"]
    for frame in frames:
        keys, (x, y) = frame["input"]["keys"], frame["input"]["mouse"]
        yaw += DEGREES_A_COUNT * x
        cos, sin = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
        ahead, side = ("w" in keys) - ("s" in keys), ("d" in keys) - ("a" in keys)
        position += 400 * DT * np.array([ahead * cos - side * sin, ahead * sin + side * cos, 0])
        view = director.update(DT, Controls(pitch=-DEGREES_A_COUNT * y))
        agrees(view, frame)
        rifle = camera.held_pose(ahead=10, side=10, height=-10, with_pitch=False)
        near(rifle.position, frame["model_pos"], 0.01)
        near(np.array(rifle.xyzw) * np.sign(np.dot(rifle.xyzw, frame["model_rot"])), frame["model_rot"], 5e-5)
    # The book's matrix is for row vectors, and looks along +Z.
    book_view = np.diag([1, 1, -1, 1]) @ np.reshape(frames[-1]["view"], (4, 4)).T
    near(np.array(view.view_matrix())[:3, :3], book_view[:3, :3], 5e-5)


def follow_views(frames):
    owner = {}
    camera = camrig.FollowCamera(lambda: owner["pose"], height=150, look_ahead=100)
    director = Director(camera, axes=BOOK)
    for frame in frames:
        owner["pose"] = Pose.facing(frame["owner_pos"], frame["owner_forward"], axes=BOOK)
        camera.distance = frame["horz_dist"]
        yield director.update(DT)


def test_follow_stays_within_the_books_own_integration_error():
    frames = trace("follow")["frames"]
    for view, frame in zip(follow_views(frames), frames, strict=True):
        assert glm.distance(view.position, glm.dvec3(*frame["eye"])) < 30
        aim = np.array(frame["owner_pos"]) + 100 * np.array(frame["owner_forward"])
        assert degrees_between(view.forward, aim - view.position) < 1e-4
        near(view.right.z, 0)


def test_follow_solves_the_books_equation():
    frames = trace("follow")["frames"]
    ideals = [np.array(f["owner_pos"]) - np.array(f["owner_forward"]) * f["horz_dist"] + [0, 0, 150] for f in frames]
    state = np.concatenate([ideals[0], np.zeros(3)])
    for view, before, after in zip(follow_views(frames), [ideals[0], *ideals], ideals, strict=False):

        def spring(t, s, before=before, after=after):
            return np.concatenate([s[3:], -64 * (s[:3] - (before + (after - before) * t / DT)) - 16 * s[3:]])

        state = solve_ivp(spring, (0, DT), state, rtol=1e-10, atol=1e-10).y[:, -1]
        near(view.position, state[:3], 1e-3)


def test_orbit():
    director = Director(camrig.OrbitCamera((0, 0, -100), distance=400, pitch=0, pitch_limits=None), axes=BOOK)
    for frame in trace("orbit")["frames"]:
        x, y = frame["input"]["mouse"] if frame["input"]["right_button"] else (0, 0)
        agrees(director.update(DT, Controls(yaw=-DEGREES_A_COUNT * x, pitch=-DEGREES_A_COUNT * y)), frame)


def test_spline():
    data = trace("spline")
    points = data["params"]["control_points"]
    spline = camrig.Spline(points, alpha=0, guide_ends=True)
    for sample in data["samples"]:
        near(spline.at_parameter(sample["index"] - 1 + sample["t"]), sample["point"], 0.01)
    camera = camrig.SplineCamera(spline, speed=0.5, even=False)
    director = Director(camera, axes=BOOK)
    for frame in data["frames"][:-1]:
        view = director.update(DT)
        near(view.position, frame["eye"], 0.01)
        assert degrees_between(view.forward, frame["forward"]) < 3
    near(director.update(DT).position, points[-2], 0)  # where the book overshoots
    assert camera.finished


def test_unproject():
    for case in trace("unproject")["cases"]:
        lens = Lens(fov=70, near=10, far=10000)
        view = View.look_at(case["eye"], case["target"], up=case["up"], lens=lens, axes=BOOK, viewport=(1024, 768))
        for point in case["points"]:
            x, y, z = point["screen"]
            near(view.unproject((512 + x, 384 - y), z=z), point["world"], 0.01)
        near(view.ray().origin, case["screen_direction"]["start"], 0.01)
        near(view.ray().direction, case["screen_direction"]["direction"], 2e-4)
        book_projection = np.reshape(case["projection"], (4, 4)).T @ np.diag([1, 1, -1, 1])
        near(view.projection_matrix("zero_to_one"), book_projection, 1e-5)
