"""Collide draws a shoulder camera in before the wall comes between it and the runner."""

from yard import Yard, show

from camrig import Collide, Director, ShoulderCamera

game = Yard()
level = game.scene.collider
camera = ShoulderCamera(game.target, height=0.5, distance=5, yaw=-90, recenter_delay=None, collider=level)
game.screen.director = Director(camera, after=[Collide(level)])

if __name__ == "__main__":
    show(game)
