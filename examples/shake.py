"""A handheld camera, and a blast at the tower every three seconds. The wheel turns all shake up and down."""

from yard import Yard, show

from camrig import Director, FollowCamera, Shake


class Blasts(Yard):
    def handle_input(self, input, dt):
        super().handle_input(input, dt)
        self.director.shake = max(self.director.shake + 0.25 * input.wheel, 0)
        if self.time % 3 < dt:
            shake.impulse(12, position=(0, 0, 0), seconds=1)


game, shake = Blasts(), Shake(handheld=0.6)
game.screen.director = Director(FollowCamera(game.target, distance=3), after=[shake])

if __name__ == "__main__":
    show(game)
