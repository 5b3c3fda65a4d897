"""A viewer that cannot be dragged through the floor or the pillars. Drag to orbit; space blends to a plan view."""

import pygfx as gfx
from rendercanvas.auto import RenderCanvas, loop

from camrig import Collide, Lens, OrbitCamera, Shot
from camrig.adapters.pygfx import attach, collider, target

scene = gfx.Scene().add(gfx.Background.from_color("#dde6f0", "#6f93c4"), gfx.AmbientLight(intensity=0.8))
scene.add(sun := gfx.DirectionalLight())
sun.local.position = 3, 6, 4
blocks = [((0, -0.1, 0), (16, 0.2, 16))] + [((x, 2, z), (1, 4, 1)) for x in (-4, 4) for z in (-4, 4)]
for place, size in blocks:
    scene.add(block := gfx.Mesh(gfx.box_geometry(*size), gfx.MeshPhongMaterial(color="#c9b79c")))
    block.local.position = place
scene.add(knot := gfx.Mesh(gfx.torus_knot_geometry(1, 0.3, 128, 16), gfx.MeshPhongMaterial(color="crimson")))
knot.local.y = 2

renderer, camera = gfx.WgpuRenderer(RenderCanvas(size=(960, 540), title="camrig")), gfx.PerspectiveCamera()
plan = Shot(OrbitCamera(target(knot), pitch=-89), lens=Lens(ortho_height=18))
shots = {"orbit": OrbitCamera(target(knot), yaw=20, lag=0.1), "plan": plan}
director = attach(shots, renderer, camera, after=[Collide(collider(scene, ignore=knot, static=True))], blends=1.0)


@renderer.add_event_handler("key_down")
def on_key(event):
    if event.key == " ":
        director.switch("plan" if director.live == "orbit" else "orbit")


renderer.request_draw(lambda: renderer.render(scene, camera))
loop.run()
