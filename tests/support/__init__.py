"""What several test modules share."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from camrig import Axes

ROOT = Path(__file__).parents[2]
SHARED_SCENES = ROOT.parent / "shared" / "data" / "scenes"
PRESETS = [Axes.Y_UP, Axes.Z_UP, Axes.Y_UP_LEFT, Axes.Z_UP_LEFT, Axes.ROS]
every_axes = pytest.mark.parametrize("axes", PRESETS, ids=repr)
needs_shared = pytest.mark.skipif(not SHARED_SCENES.is_dir(), reason="the sample scenes in ../shared are absent")


def trace(name):
    return json.loads((ROOT / "tests" / "traces" / f"{name}.json").read_text())


def near(actual, expected, tolerance=1e-9):
    """Assert that two numbers, points or arrays agree to within an absolute tolerance."""
    __tracebackhide__ = True
    np.testing.assert_allclose(
        np.array(actual, float), np.array(expected, float), rtol=0, atol=tolerance, equal_nan=False
    )


def world(axes, right=0.0, up=0.0, forward=0.0):
    """A world vector from named offsets, so that one test serves all axes."""
    return np.array(axes.right) * right + np.array(axes.up) * up + np.array(axes.forward) * forward


def degrees_between(a, b):
    a, b = np.array(a), np.array(b)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1)))


def turns(views):
    """The angle of the whole rotation from each view to the next, roll included."""
    q = np.array([view.pose.wxyz for view in views])
    return np.degrees(2 * np.arccos(np.clip(np.abs((q[1:] * q[:-1]).sum(axis=1)), 0, 1)))


def assert_sound(view):
    __tracebackhide__ = True
    basis = np.array([view.right, view.up, view.forward])
    near(basis @ basis.T, np.eye(3), 1e-12)
    assert np.isfinite(np.array(view.view_matrix())).all()
    assert np.isfinite(np.array(view.projection_matrix())).all()
    assert np.isfinite(np.array(view.velocity)).all()


def missing(reason):
    """Skip for want of a system package, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
