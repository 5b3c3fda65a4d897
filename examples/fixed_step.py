"""A ball is simulated eight times a second. The gold one and the camera are interpolated; the grey one is not."""

import numpy as np
from yard import Yard, show

from camrig import Director, FixedStep, OrbitCamera
from camrig.scene import sphere

ball, velocity, clock = np.array([-20.0, 4, 14]), np.array([3.0, 0, 0]), FixedStep(8)
smooth, gold, grey = clock.track(ball), sphere(0.5, "gold"), sphere(0.3, "gray")


class Bouncing(Yard):
    def update(self, dt):
        for step in clock.advance(dt):
            velocity[1] = 7 if ball[1] + velocity[1] * step < 1 else velocity[1] - 9.8 * step
            velocity[0] *= -1 if abs(ball[0]) > 22 else 1
            ball[:] += velocity * step

    def draw(self, canvas):
        canvas.mesh(gold, smooth())
        canvas.mesh(grey, ball)


game = Bouncing()
game.screen.director = Director(OrbitCamera(smooth))

if __name__ == "__main__":
    show(game)
