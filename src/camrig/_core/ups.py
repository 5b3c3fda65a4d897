"""A right-handed world for each way that can be up."""

from pyglm import glm

from .axes import Axes

UPS = {
    "y": Axes.Y_UP,
    "z": Axes.Z_UP,
    "x": Axes((0, -1, 0), (1, 0, 0), (0, 0, -1)),
    "-y": Axes((1, 0, 0), (0, -1, 0), (0, 0, 1)),
    "-z": Axes((1, 0, 0), (0, 0, -1), (0, -1, 0)),
    "-x": Axes((0, 1, 0), (-1, 0, 0), (0, 0, -1)),
}


def up_name(up: glm.dvec3) -> str:
    """The key in UPS that is nearest to this direction."""
    return max(UPS, key=lambda name: glm.dot(UPS[name]._up, up))
