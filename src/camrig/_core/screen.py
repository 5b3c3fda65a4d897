"""Between camera space and pixels. Each formula serves both single numbers and numpy arrays."""

from typing import Any, Generic, NamedTuple, TypeVar

from .lens import Lens, half_frame
from .viewport import Viewport

_Number = TypeVar("_Number")
_Truth = TypeVar("_Truth")

# Points on the edge of the frustum count as inside, even after rounding.
_EDGE = 1e-9


class ScreenPoint(NamedTuple, Generic[_Number, _Truth]):
    """A projected point: its pixel, its depth along forward, and whether it is inside the frustum.

    A point behind the camera has a negative depth, and its pixel lies on the side that the point is on.
    """

    x: _Number
    y: _Number
    depth: _Number
    visible: _Truth


def to_screen(lens: Lens, viewport: Viewport, right: Any, up: Any, depth: Any) -> ScreenPoint[Any, Any]:
    width, height = half_frame(lens, viewport.aspect)
    scale = abs(depth) + 1e-150 if lens.ortho_height is None else 1.0
    x = right / (width * scale) - lens.shift[0]
    y = up / (height * scale) - lens.shift[1]
    in_frame = (abs(x) <= 1 + _EDGE) & (abs(y) <= 1 + _EDGE)
    in_range = (depth >= lens.near - abs(lens.near) * _EDGE) & (depth <= lens.far + abs(lens.far) * _EDGE)
    return ScreenPoint(
        viewport.x + (1 + x) * viewport.width / 2,
        viewport.y + (1 - y) * viewport.height / 2,
        depth,
        in_frame & in_range,
    )


def from_screen(lens: Lens, viewport: Viewport, x: Any, y: Any, depth: Any) -> tuple[Any, Any]:
    """How far to the right of the camera, and above it, the pixel is at `depth`."""
    width, height = half_frame(lens, viewport.aspect)
    scale = depth if lens.ortho_height is None else 1.0
    right = (2 * (x - viewport.x) / viewport.width - 1 + lens.shift[0]) * width * scale
    up = (1 - 2 * (y - viewport.y) / viewport.height + lens.shift[1]) * height * scale
    return right, up
