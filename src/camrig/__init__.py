"""The cameras of a finished game, for any 3D program in Python."""

from ._core.axes import Axes
from ._core.errors import CamrigError
from ._core.lens import Lens
from ._core.listener import Listener
from ._core.pose import Pose
from ._core.ray import Collider, Hit, Ray
from ._core.ray_collider import RayCollider
from ._core.screen import ScreenPoint
from ._core.spline import Spline
from ._core.spring import Spring
from ._core.stage import Controls, Stage, Tick
from ._core.view import View
from ._core.viewport import Viewport
from ._directing.director import Director
from ._directing.shot import Shot
from ._modifiers.collide import Collide
from ._modifiers.confine import Confine
from ._rigs.first_person import FirstPersonCamera
from ._rigs.fly import FlyCamera
from ._rigs.follow import FollowCamera
from ._rigs.orbit import OrbitCamera
from ._rigs.shoulder import ShoulderCamera
from ._rigs.spline_camera import SplineCamera

__version__ = "0.1.0"

__all__ = [
    "Axes",
    "CamrigError",
    "Collide",
    "Collider",
    "Confine",
    "Controls",
    "Director",
    "FirstPersonCamera",
    "FlyCamera",
    "FollowCamera",
    "Hit",
    "Lens",
    "Listener",
    "OrbitCamera",
    "Pose",
    "Ray",
    "RayCollider",
    "ScreenPoint",
    "Shot",
    "ShoulderCamera",
    "Spline",
    "SplineCamera",
    "Spring",
    "Stage",
    "Tick",
    "View",
    "Viewport",
]
