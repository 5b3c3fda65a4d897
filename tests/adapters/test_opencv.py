import numpy as np
import pytest

from support import engines as check
from support import every_axes, near


@pytest.mark.heavy
@every_axes
@check.every_shape
@pytest.mark.parametrize("lens", [check.PERSPECTIVE, check.SHIFTED], ids=["centred", "shifted"])
def test_intrinsics_and_extrinsics_agree_with_opencv(axes, size, lens):
    import cv2

    view = check.tilted(axes, lens, size)
    points, to_camera = check.markers(view), np.array(view.extrinsics())
    # A rotation vector cannot hold a left-handed world's mirror, so that goes into the points.
    mirror = np.diag([1, 1, 1 if axes.right_handed else -1])
    turn = cv2.Rodrigues(to_camera[:3, :3] @ mirror)[0]
    pixels = cv2.projectPoints(points @ mirror, turn, to_camera[:3, 3], np.array(view.intrinsics()), None)[0]
    near(pixels[:, 0], np.transpose(view.project(points)[:2]), 1e-6)
