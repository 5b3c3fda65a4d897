"""Paths whose poses are known from scipy, and a way to hear what camrig says about them."""

import contextlib
import warnings

import numpy as np
from scipy.spatial.transform import Rotation

from camrig import Axes, Lens, paths

from . import SHARED_SCENES

SHARED_PATHS = SHARED_SCENES.with_name("paths")
FORMATS = ["camrig", "gltf", "nerfstudio", "transforms", "colmap", "tum", "kitti", "chan", "csv"]
TO_OPENCV = np.diag([1.0, -1, -1, 1])
Y_TO_Z = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
K = [[700, 0, 310.5], [0, 720, 250.25], [0, 0, 1]]


def matrices(count=12, seed=1):
    """Camera-to-world, for OpenGL cameras that are turned every way."""
    rng, found = np.random.default_rng(seed), np.tile(np.eye(4), (count, 1, 1))
    found[:, :3, :3] = Rotation.from_quat(rng.normal(size=(count, 4))).as_matrix()
    found[:, :3, 3] = rng.uniform(-9, 9, (count, 3))
    return found


def photographs(count=12, axes=Axes.Y_UP, **options):
    names = [f"shots/img_{index}.jpg" for index in range(count)]
    usual = {"lens": Lens.from_intrinsics(K, (640, 480)), "viewport": (640, 480), "names": names, "fps": 24}
    return paths.from_matrices(matrices(count), axes=axes, **usual | options)


def speeds(path, fps=240):
    """Of the eye, and of the turn in degrees, between close samples."""
    dense = path.resampled(fps).matrices()
    turns = Rotation.from_matrix(dense[:, :3, :3])
    return np.linalg.norm(np.diff(dense[:, :3, 3], axis=0), axis=1) * fps, np.degrees(
        (turns[:-1].inv() * turns[1:]).as_rotvec()
    ) * fps


@contextlib.contextmanager
def notes():
    """Gives a list that ends up with the text of each PathWarning."""
    said = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", paths.PathWarning)
        yield said
    said += [str(warning.message) for warning in caught]
