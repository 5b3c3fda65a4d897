"""A model viewer: drag to orbit, right-drag to pan, the wheel zooms to the cursor, a middle click re-pivots, F fits."""

from yard import Yard, show

from camrig import Controls, Director, OrbitCamera


class Viewer(Yard):
    def handle_input(self, input, dt):
        super().handle_input(input, dt)
        if input.pressed("f"):
            camera.fit(self.scene.bounds)
        if input.pressed("mouse-middle") and (hit := self.scene.collider.cast(self.view.ray(input.cursor))):
            camera.pivot_on(hit.point)
        if input.keys or input.wheel:
            camera.auto_rotate = 0
        x, y = input.mouse if input.held("mouse-left") else (0, 0)
        pan = input.mouse if input.held("mouse-right") else (0, 0)
        self.screen.controls = Controls(yaw=x / 4, pitch=-y / 4, pan=pan, zoom=input.wheel, cursor=input.cursor)


game = Viewer()
camera = OrbitCamera((0, 0, 0), pitch=-35, lag=0.08, auto_rotate=10, surface=game.scene.collider)
camera.fit(game.scene.bounds)
game.screen.director = Director(camera)

if __name__ == "__main__":
    show(game)
