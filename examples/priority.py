"""A trigger volume hands over to a camera above the passage, and a state of the game outranks both."""

from yard import Yard, show

from camrig import ByPriority, Director, FixedCamera, FollowCamera, OrbitCamera, Rule, Trigger

game = Yard()
shots = {
    "chase": FollowCamera(game.target),
    "passage": FixedCamera((6, 9, 2), look_at=game.target),
    "victory": OrbitCamera(game.target, distance=3, yaw=-60, auto_rotate=30),
}
rules = [
    Rule("chase"),
    Rule("passage", priority=1, when=Trigger(game.target, ((3, 0, -8), (10, 4, 8)))),
    Rule("victory", priority=2, when=lambda: game.time > 9.5),
]
game.screen.director = Director(shots, chooser=ByPriority(rules), blends=1)

if __name__ == "__main__":
    show(game)
