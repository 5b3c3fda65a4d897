"""A long, narrow level."""

from camrig import Axes

from .geometry import level


def corridor(length, width, doors=()):
    """Closed, 3 high and along X from 0. At each of `doors` there is a wall with a gap of 0.9, on alternate sides."""
    boxes = [((length / 2, y, 0), (length, 0.2, width + 0.4)) for y in (-0.1, 3.1)]
    boxes += [((length / 2, 1.5, side * (width / 2 + 0.1)), (length, 3, 0.2)) for side in (-1, 1)]
    boxes += [((x, 1.5, 0), (0.2, 3.4, width + 0.4)) for x in (-0.1, length + 0.1)]
    boxes += [((x, 1.5, 0.45 * (-1) ** number), (0.2, 3, width - 0.9)) for number, x in enumerate(doors)]
    return level(Axes.Y_UP, *boxes)
