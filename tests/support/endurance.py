"""Play that repeats itself, so that any difference between laps is drift."""

import math

import numpy as np

import camrig
from camrig import Controls, Director, Pose, Shot

from .geometry import level

LAP, DT = 2400, 1 / 60
_WALLS = [((0, -0.5, 0), (80, 1, 80)), ((13, 2, 0), (1, 4, 6)), ((-4, 2, 13), (7, 4, 1)), ((0, 1, 0), (2, 2, 2))]


class Laps:
    """A body runs in a circle, while the player turns a whole circle and the Director blends through every rig."""

    def __init__(self):
        turns = np.arange(LAP) * math.tau / LAP
        self._poses = [
            Pose.facing((9 * math.cos(a), 1, 9 * math.sin(a)), (-math.sin(a), 0, math.cos(a))) for a in turns
        ]
        self._controls = [Controls(yaw=360 / (LAP / 8), pitch=0.2 * math.cos(8 * a)) for a in turns]
        self._frame, self.shake = 0, camrig.Shake()
        rail = camrig.Spline([(20, 6, 0), (0, 9, 20), (-20, 6, 0), (0, 7, -20)], closed=True)
        shots = {
            "follow": Shot(camrig.FollowCamera(self._target), camrig.Compose(dead_zone=(0, 0), look_ahead=0.3)),
            "orbit": camrig.OrbitCamera(self._target, lag=0.2),
            "shoulder": camrig.ShoulderCamera(self._target, recenter_delay=None),
            "first": camrig.FirstPersonCamera(self._target),
            "group": Shot(camrig.FollowCamera(self._target), camrig.FrameGroup([self._target, (0, 1, 0)])),
            "rail": camrig.SplineCamera(rail, duration=LAP * DT / 8, loop=True, look_at=self._target),
            "fixed": camrig.FixedCamera((5, 7, 5), look_at=self._target, lag=0.3),
            "fly": camrig.FlyCamera((0, 8, 0), turn_lag=0.1),
        }
        after = [camrig.Confine(center=(0, 0, 0), radius=30), camrig.Collide(level(camrig.Axes.Y_UP, *_WALLS).collider)]
        self.director = Director(shots, after=[*after, self.shake])

    def _target(self):
        return self._poses[self._frame]

    def lap(self):
        """Each frame's unshaken view matrix. A shot runs for a quarter of a lap, blends included."""
        names, matrices = list(self.director.shots), np.empty((LAP, 4, 4))
        for self._frame in range(LAP):
            if self._frame % (LAP // 8) == 0:
                self.director.switch(names[self._frame // (LAP // 8)], blend=LAP * DT / 8 + DT / 2)
                self.shake.impulse()
            matrices[self._frame] = self.director.update(DT, self._controls[self._frame]).steady.view_matrix()
        return matrices
