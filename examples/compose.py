"""A camera on a tripod holds the runner low in the frame, with room ahead. The lines are its zones."""

import numpy as np
from yard import Yard, show

from camrig import Compose, Director, FixedCamera, Lens, Shot

compose = Compose((0.5, 0.62), dead_zone=(0.2, 0.15), hard_limit=(0.6, 0.5), look_ahead=0.6)


class Zones(Yard):
    def draw(self, canvas):
        for (left, top, right, bottom), color in zip(compose.zones(), ("lime", "red"), strict=True):
            corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
            canvas.line(np.multiply(corners, self.size), color=color)


game = Zones()
game.screen.director = Director(Shot(FixedCamera((-6, 17, 10), look_at=game.target), compose), lens=Lens(fov=35))

if __name__ == "__main__":
    show(game)
