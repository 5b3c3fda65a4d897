"""WASD rolls a ball among walls, and dragging turns the camera, which stays out of them."""

import pyray as rl
from pyglm import glm

from camrig import Collide, Director, OrbitCamera
from camrig.adapters.raylib import apply, collider, controls

rl.set_trace_log_level(rl.LOG_WARNING)
rl.init_window(960, 540, "camrig")
rl.set_target_fps(60)
walls = [rl.BoundingBox((x - 2, 0, z - 0.5), (x + 2, 3, z + 0.5)) for x, z in ((-4, -3), (4, -7), (0, 7))]
ground = rl.BoundingBox((-20, -1, -20), (20, 0, 20))

ball, camera, devices = glm.dvec3(0, 0.5, 0), rl.Camera3D(), controls()
rig = OrbitCamera(ball, distance=9)
director = Director(rig, after=[Collide(collider([ground, *walls]))])

while not rl.window_should_close():
    dt = rl.get_frame_time()
    wanted = devices(dt)
    right, _, ahead = wanted.move
    ball += director.axes.rotation(rig.yaw) * glm.dvec3(right, 0, -ahead)
    apply(director.update(dt, wanted, viewport=(rl.get_screen_width(), rl.get_screen_height())), camera)

    rl.begin_drawing()
    rl.clear_background(rl.RAYWHITE)
    rl.begin_mode_3d(camera)
    rl.draw_grid(40, 1)
    rl.draw_sphere(ball.to_tuple(), 0.5, rl.MAROON)
    for wall in walls:
        rl.draw_cube((wall.min.x + 2, 1.5, wall.min.z + 0.5), 4, 3, 1, rl.SKYBLUE)
        rl.draw_bounding_box(wall, rl.DARKBLUE)
    rl.end_mode_3d()
    rl.end_drawing()
rl.close_window()
