"""A new shot every two seconds: behind, round to the front, orthographic, and first person."""

from yard import Yard, show

from camrig import Director, FirstPersonCamera, FollowCamera, Lens, OrbitCamera, Shot


class Blends(Yard):
    def update(self, dt):
        names = list(self.director.shots)
        self.director.switch(names[int(self.time / 2) % len(names)])


game = Blends()
shots = {
    "chase": FollowCamera(game.target),
    "front": OrbitCamera(game.target, yaw=170, distance=5),
    "map": Shot(OrbitCamera(game.target, pitch=-55, distance=30), lens=Lens(ortho_height=16)),
    "eyes": FirstPersonCamera(game.target, height=0.5),
}
game.screen.director = Director(shots, blends={("*", "*"): 1.5, ("map", "eyes"): (1.8, "smoother")})

if __name__ == "__main__":
    show(game)
