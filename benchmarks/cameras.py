"""One camera frame and its view matrix, beside the engines' own: python benchmarks/cameras.py

Each rival follows or orbits a target that is somewhere else on each frame, and has a step of another length. The
targets are made beforehand, so that moving them is charged to nobody.
"""

import itertools
import math
import time
from functools import partial

import numpy as np
import pygfx
import raylib
import ursina
from timing import by_turns

from camrig import Controls, Director, FollowCamera, OrbitCamera, Pose

FRAMES, ROUNDS = 300, 40
PLACES = [(9 * math.cos(n * math.tau / FRAMES), 1.0, 9 * math.sin(n * math.tau / FRAMES)) for n in range(FRAMES)]
POSES = [Pose.facing(place, (-place[2], 0, place[0])) for place in PLACES]
STEPS = np.random.default_rng(0).uniform(0.016, 0.017, FRAMES).tolist()


def camrig_follow():
    director = Director(FollowCamera(partial(next, itertools.cycle(POSES))))

    def frames():
        for dt in STEPS:
            director.update(dt).view_matrix()

    return frames


def ursina_follow():
    camera, targets = ursina.Entity(), [ursina.Entity(position=place) for place in PLACES]
    follow = camera.add_script(ursina.SmoothFollow(offset=(0, 2.5, -6)))

    def frames():
        for ursina.time.dt, follow.target in zip(STEPS, targets, strict=True):
            follow.update()
            camera.look_at(follow.target)
            ursina.scene.get_mat(camera)

    return frames


def camrig_orbit():
    director = Director(OrbitCamera(partial(next, itertools.cycle(POSES))))

    def frames():
        for dt in STEPS:
            director.update(dt, Controls(yaw=30 * dt, pitch=0.0)).view_matrix()

    return frames


def pygfx_orbit():
    camera = pygfx.PerspectiveCamera(60, 16 / 9)
    camera.local.position = (0, 3, 8)
    camera.show_pos((0, 0, 0))
    controller = pygfx.OrbitController(camera)

    def frames():
        for dt in STEPS:
            controller.rotate((math.radians(30 * dt), 0.0), (0, 0, 1280, 720))
            camera.view_matrix  # noqa: B018

    return frames


def raylib_orbit():
    camera = raylib.ffi.new("Camera3D *", [(0, 3, 8), (0, 0, 0), (0, 1, 0), 60, raylib.CAMERA_PERSPECTIVE])

    def frames():
        for _ in STEPS:
            raylib.UpdateCamera(camera, raylib.CAMERA_THIRD_PERSON)
            raylib.GetCameraMatrix(camera[0])

    return frames


def main():
    ursina.Ursina(window_type="none")
    makers = (camrig_follow, ursina_follow, camrig_orbit, pygfx_orbit, raylib_orbit)
    taken = by_turns({make.__name__: make() for make in makers}, ROUNDS, min, time.thread_time)
    for name, seconds in taken.items():
        print(f"{name.replace('_', ' '):<16}{seconds / FRAMES * 1e6:8.2f} µs")
    print(f"Follow: {taken['ursina_follow'] / taken['camrig_follow']:.1f}× as fast as Ursina")
    print(f"Orbit: {taken['pygfx_orbit'] / taken['camrig_orbit']:.1f}× as fast as pygfx")
    print(f"The limit: raylib's C is {taken['camrig_orbit'] / taken['raylib_orbit']:.1f}× as fast as that")


if __name__ == "__main__":
    main()
