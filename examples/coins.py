"""A whole game: drive with WASD or a gamepad, and collect the coins."""

import numpy as np

from camrig import Collide, FollowCamera
from camrig.game import Actor, AudioComponent, CameraComponent, Game, MeshComponent, MoveComponent, Sound
from camrig.scene import Scene, SceneObject, Walker, box, sphere

floor = SceneObject("floor", box((40, 1, 40), "#7fae6b"), (0, -0.5, 0))
walls = [SceneObject("wall", box((6, 3, 1), "tan"), (x, 1.5, z)) for x in (-7, 7) for z in (-12, 2)]
level = Scene([floor, *walls])
ping = Sound(np.sin(np.arange(9000) * 0.2) * np.linspace(0.8, 0, 9000))


class Car(Actor):
    def handle_input(self, input, dt):
        steer, throttle = input.move
        motion = self.get(MoveComponent)
        motion.forward_speed, motion.angular_speed = 9 * throttle, 160 * steer


class Coins(Game):
    def update(self, dt):
        for coin in list(coins):
            if np.linalg.norm(coin.position - car.position) < 1.2:
                coin.get(AudioComponent).play()
                coin.state = "dead"
                coins.remove(coin)

    def draw(self, canvas):
        canvas.text(f"{len(coins)} coins left" if coins else "You win!", "top", size=24)


game = Coins(level, title="Coins")
car = game.add(Car(MoveComponent(walker=Walker(level.collider, radius=0.6, height=1.2)), position=(0, 0, 6)))
car.add(MeshComponent(box((0.9, 0.5, 1.3), "crimson"), offset=(0, 0.3, 0)))
car.add(CameraComponent(FollowCamera, Collide(level.collider, height=0.8)))
gold, places = sphere(0.35, "gold"), [(x, 0.6, z) for x in (-12, 0, 12) for z in (-16, -4)]
coins = [game.add(Actor(MeshComponent(gold), AudioComponent(ping), position=place)) for place in places]

if __name__ == "__main__":
    game.run()
