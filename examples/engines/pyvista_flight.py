"""An orbit camera that stays above the hills. Drag to turn it; space blends to a flight over them and back."""

import numpy as np
import pyvista as pv

from camrig import Collide, OrbitCamera, Spline, SplineCamera
from camrig.adapters.pyvista import attach, collider

x, y = np.meshgrid(np.linspace(-20, 20, 80), np.linspace(-20, 20, 80))
height = 2 * np.sin(x / 3) * np.cos(y / 4) - 4 * np.exp(-(x**2 + y**2) / 40)
plotter = pv.Plotter(window_size=(960, 540), title="camrig")
plotter.add_mesh(pv.StructuredGrid(x, y, height), scalars=height.ravel("F"), cmap="terrain", show_scalar_bar=False)
probe = plotter.add_mesh(pv.Sphere(radius=0.8, center=(0, 0, -2)), color="crimson")

route = Spline([(-12, -12, 5), (12, -10, 4), (10, 12, 6), (-11, 9, 4)], closed=True)
shots = {
    "orbit": OrbitCamera((0, 0, -2), distance=22, pitch=-35, lag=0.1),
    "flight": SplineCamera(route, speed=6, look_at=(0, 0, -2)),
}
director = attach(shots, plotter, after=[Collide(collider(plotter, ignore=probe))], blends=1.0)
plotter.add_key_event("space", lambda: director.switch("flight" if director.live == "orbit" else "orbit"))
plotter.show()
