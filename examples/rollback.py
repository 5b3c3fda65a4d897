"""The game goes back to the same moment, in the middle of a blend, every three seconds. So does the camera."""

from yard import Yard, show

from camrig import Director, FollowCamera, OrbitCamera, Shake


class Replay(Yard):
    saved = None

    def update(self, dt):
        if self.time > 0.5:
            self.director.switch("orbit", blend=3)
        if self.saved is None and self.time > 1:
            self.saved = self.time, self.runner.pose, self.director.save()
        elif self.time > 4:
            self.time, pose, state = self.saved
            self.runner.position, self.runner.rotation = pose.position, pose.rotation
            self.director.restore(state)


game = Replay()
shots = {"chase": FollowCamera(game.target), "orbit": OrbitCamera(game.target, yaw=150)}
game.screen.director = Director(shots, after=[Shake()])

if __name__ == "__main__":
    show(game)
