"""A crane shot, a cut to a long lens, and a blend into play."""

from yard import Yard, show

from camrig import Cue, Cutscene, Director, FixedCamera, FollowCamera, Lens, Shot, Spline, SplineCamera

game = Yard()
crane = Spline([(-20, 14, 16), (-16, 6, 0), (-7, 2, -14)])
shots = {
    "play": FollowCamera(game.target),
    "crane": SplineCamera(crane, duration=4, ease=1, look_at=game.target),
    "long": Shot(FixedCamera((7, 1.5, 20), look_at=game.target), lens=Lens(fov=15)),
}
game.screen.director = Director(shots)
game.director.play(Cutscene([Cue("crane", 4), Cue("long", 3.5), Cue("play", 3, blend=2)]))

if __name__ == "__main__":
    show(game)
