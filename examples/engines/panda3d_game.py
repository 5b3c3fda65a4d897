"""A chase camera behind a walking panda. Space blends to an orbit camera, which the mouse drags and zooms."""

from direct.actor.Actor import Actor
from direct.showbase.ShowBase import ShowBase
from panda3d.core import load_prc_file_data

from camrig import Collide, FollowCamera, OrbitCamera
from camrig.adapters.panda3d import attach, collider, target

load_prc_file_data("", "window-title camrig\nwin-size 960 540\naudio-library-name null")
app = ShowBase()
level = app.loader.load_model("models/environment")
level.reparent_to(app.render)
level.set_pos_hpr_scale((-8, 42, 0), 0, 0.25)
ring = app.render.attach_new_node("ring")
ring.hprInterval(30, (360, 0, 0)).loop()
panda = Actor("models/panda-model", {"walk": "models/panda-walk4"})
panda.reparent_to(ring)
panda.set_pos_hpr_scale((-7, 0, 0), 0, 0.004)
panda.loop("walk")

walker = target(panda, forward=(0, -1, 0))
shots = {"chase": FollowCamera(walker, distance=9, height=4.5), "orbit": OrbitCamera(walker, distance=14, height=1)}
director = attach(shots, after=[Collide(collider(level), height=1.5)], blends=0.8)
app.accept("space", lambda: director.switch("orbit" if director.live == "chase" else "chase", inherit=True))
app.run()
