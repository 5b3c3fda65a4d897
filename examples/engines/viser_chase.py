"""Every browser that opens the printed address chases a drone: python viser_chase.py [PORT]"""

import math
import sys
import time

import viser

from camrig import Director, FollowCamera, Pose
from camrig.adapters.viser import AXES, apply, target

# By default viser would listen on every network.
server = viser.ViserServer(host="127.0.0.1", port=int(sys.argv[1]) if len(sys.argv) > 1 else 8080)
server.gui.configure_theme(control_width="small")
server.scene.add_grid("/ground", width=40, height=40)
for index in range(12):
    place = 9 * math.cos(index * math.pi / 6), 9 * math.sin(index * math.pi / 6), 1.5
    server.scene.add_box(f"/tower{index}", (90, 140, 200), (1, 1, 3), position=place)
drone = server.scene.add_box("/drone", (220, 40, 60), (0.8, 1.2, 0.2))
director = Director(FollowCamera(target(drone), distance=4, height=1.5), axes=AXES)

last = time.monotonic()
while True:
    dt, last = (now := time.monotonic()) - last, now
    cos, sin = math.cos(now / 2), math.sin(now / 2)
    pose = Pose.facing((6 * cos, 6 * sin, 1.5 + math.sin(now) / 2), (-sin, cos, 0), axes=AXES)
    with server.atomic():
        drone.position, drone.wxyz = pose.position.to_tuple(), pose.wxyz
        apply(director.update(dt), server)
    time.sleep(1 / 30)
