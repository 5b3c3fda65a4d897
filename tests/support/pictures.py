"""Games that stand still, to read pixels from."""

import numpy as np

from camrig import Axes, Lens, View
from camrig.game import Actor, CameraComponent, Game
from camrig.scene import Scene

SIZE = (160, 120)


class Still:
    def __init__(self, view):
        self.view = view

    def step(self, view, tick):
        return view.replace(pose=self.view.pose, lens=self.view.lens)


def game_of(objects, eye=(0, 0, 3), target=(0, 0, 0), *, axes=Axes.Y_UP, lens=None, size=SIZE, **settings):
    game = Game(Scene(objects), size=size, axes=axes, **settings)
    game.add(Actor(CameraComponent(Still(View.look_at(eye, target, axes=axes, lens=lens or Lens())))))
    return game


def colors_at(game, *points):
    with game:
        picture = game.render()
    return np.array([picture[int(p.y), int(p.x)] for p in map(game.view.project, points)], int)
