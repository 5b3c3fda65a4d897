"""Three runners are kept in frame, and the camera closes in gently as two of them leave the group."""

from yard import Yard, show

from camrig import Director, FrameGroup, Member, OrbitCamera, Shot


class Race(Yard):
    def update(self, dt):
        del group.members[3 - min(int(self.time / 4), 2) :]


game = Race()
blue, gold = game.add_runner("royalblue", radius=6, speed=5), game.add_runner("gold", radius=18, speed=3)
group = FrameGroup([Member(game.target, weight=2), lambda: blue.pose, lambda: gold.pose], limits=(9, 80))
game.screen.director = Director(Shot(OrbitCamera((0, 0, 0), pitch=-50), group))

if __name__ == "__main__":
    show(game)
