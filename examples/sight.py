"""Of three cameras on posts, the one that sees the runner best is live."""

from yard import Yard, show

from camrig import BySight, Director, FixedCamera

game = Yard()
posts = {"west": (-14, 4, 0), "north": (7, 4, -14), "south": (7, 4, 14)}
shots = {name: FixedCamera(place, look_at=game.target, lag=0.15) for name, place in posts.items()}
game.screen.director = Director(shots, chooser=BySight(game.scene.collider, hold=2))

if __name__ == "__main__":
    show(game)
