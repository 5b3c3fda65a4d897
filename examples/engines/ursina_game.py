"""A third-person game with wall avoidance. WASD and the mouse play, and Tab blends to first person and back."""

from ursina import Entity, Sky, Ursina, color
from ursina.prefabs.first_person_controller import FirstPersonController

from camrig import Collide, FirstPersonCamera, ShoulderCamera
from camrig.adapters.ursina import attach, collider, target

app = Ursina(title="camrig", size=(960, 540))
Sky(), Entity(model="plane", texture="grass", scale=60, collider="box")
for x, z in (-4, 3), (5, 8), (0, -5):
    Entity(model="cube", texture="brick", color=color.orange, position=(x, 2, z), scale=4, collider="box")
player = FirstPersonController(model="cube", color=color.azure, origin_y=-0.5)

shots = {"third": ShoulderCamera(target(player), height=1.2, distance=5), "first": FirstPersonCamera(target(player))}
director = attach(shots, after=[Collide(collider(ignore=player))])


def input(key):
    if key == "tab":
        director.switch("first" if director.live == "third" else "third", blend=0.6, inherit=True)


app.run()
