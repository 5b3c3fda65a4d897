"""The set that the other examples share. Run one to play it, or give it a name such as out.mp4 to film it."""

import sys

from camrig.game import Actor, Game, MeshComponent, MoveComponent
from camrig.scene import Scene, SceneObject, box, sphere


class Yard(Game):
    """A floor and some walls. `runner` goes round in a circle, 8 m from the middle."""

    def __init__(self):
        tiles = [box((4, 1, 4), color) for color in ("#9fb98a", "#8eaa7a")]
        squares = [(x, z) for x in range(-6, 7) for z in range(-6, 7)]
        floor = [SceneObject("floor", tiles[(x + z) % 2], (4 * x, -0.5, 4 * z)) for x, z in squares]
        walls = [
            SceneObject("tower", box((5, 5, 5), "#d9c3a0"), (0, 2.5, 0)),
            SceneObject("wall", box((1, 4, 12), "#c9805c"), (10.5, 2, 0)),
        ]
        super().__init__(Scene([*floor, *walls]), size=(960, 540))
        self.runner = self.add_runner("crimson", radius=8, speed=4)

    def add_runner(self, color, radius, speed):
        body = MeshComponent(box((0.7, 1.2, 0.5), color), offset=(0, -0.4, 0))
        head = MeshComponent(sphere(0.28, "white"), offset=(0, 0.5, -0.08))
        motion = MoveComponent(forward_speed=speed, angular_speed=57.3 * speed / radius)
        return self.add(Actor(body, head, motion, position=(-radius, 1, 0)))

    def target(self):
        return self.runner.pose


def show(game):
    if len(sys.argv) > 1:
        game.film(sys.argv[1], seconds=12)
    else:
        game.run()
