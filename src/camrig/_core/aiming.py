"""Turn a camera so that a point lands at a given place in its picture, without rolling it."""

import math

from pyglm import glm

from .axes import Axes


def local(vector: glm.dvec3, axes: Axes) -> glm.dvec3:
    """How far right, up and forward."""
    return glm.dvec3(glm.dot(vector, axes._right), glm.dot(vector, axes._up), glm.dot(vector, axes._forward))


def attitude(rotation: glm.dquat, axes: Axes) -> glm.dvec3:
    """Yaw, pitch and roll in radians. Straight up or down, it is all yaw and no roll."""
    forward, right = local(rotation * axes._forward, axes), local(rotation * axes._right, axes)
    level = math.hypot(forward.x, forward.z)
    pitch = math.atan2(forward.y, level)
    if level < 1e-7:
        return glm.dvec3(math.atan2(-right.z, right.x), pitch, 0.0)
    roll = math.atan2(-right.y, glm.dot(rotation * axes._up, axes._up))
    return glm.dvec3(math.atan2(forward.x, forward.z), pitch, roll)


def from_attitude(yaw: float, pitch: float, roll: float, axes: Axes) -> glm.dquat:
    """The inverse of `attitude`. A positive roll dips the right-hand side."""
    rotation = glm.angleAxis(yaw, axes._yaw_axis) * glm.angleAxis(pitch, axes._pitch_axis)
    return rotation * glm.angleAxis(roll, axes._roll_axis) if roll else rotation


def aimed(rotation: glm.dquat, offset: glm.dvec3, place: glm.dvec3, axes: Axes) -> glm.dquat:
    """`rotation`, turned so that the world's `offset` lies along `place`, which is right, up and forward of the lens.

    It keeps its roll. Near a pole no such rotation may exist, and then this is the nearest.
    """
    if glm.length2(offset) < 1e-200 or glm.length2(place) < 1e-200:
        return rotation
    yaw, _, roll = attitude(rotation, axes).to_tuple()
    to, place = glm.normalize(local(offset, axes)), glm.normalize(place)
    cos, sin = math.cos(roll), math.sin(roll)
    x, y, z = place.x * cos + place.y * sin, place.y * cos - place.x * sin, place.z
    level_squared = to.x * to.x + to.z * to.z
    ahead = math.sqrt(max(level_squared - x * x, 0.0))
    if level_squared > 1e-18:
        yaw = math.atan2(to.x, to.z) - math.atan2(x, ahead)
    return from_attitude(yaw, math.atan2(to.y, ahead) - math.atan2(y, z), roll, axes)
