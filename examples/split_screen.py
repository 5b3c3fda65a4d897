"""Two players, each with a Director and half of the window."""

from yard import Yard, show

from camrig import Collide, FollowCamera
from camrig.game import CameraComponent

game = Yard()
rival = game.add_runner("royalblue", radius=6, speed=4)
for player, screen in ((game.runner, game.screen), (rival, game.add_screen())):
    player.add(CameraComponent(FollowCamera, Collide(game.scene.collider), screen=screen))

if __name__ == "__main__":
    show(game)
