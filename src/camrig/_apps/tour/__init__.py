"""A camera path that shows a scene, with no help from the user."""

import numpy as np

from ...paths import CameraPath
from ..location import Location


def plan_tour(
    location: Location, *, seconds: float | None = None, seed: int = 0, fps: float = 30.0, aspect: float = 16 / 9
) -> CameraPath:
    from .place import tour_of_place  # numba takes a while to import
    from .thing import tour_of_thing

    rng = np.random.default_rng(seed)
    inside = tour_of_place(location, seconds, rng, fps, aspect) if location.is_place else None
    return inside or tour_of_thing(location, seconds, rng if seed else None, fps, aspect)
