"""A million evenly spaced points on a spline, beside scipy with a ready table: python benchmarks/splines.py"""

import time

import numpy as np
from scipy.interpolate import CubicSpline
from timing import by_turns

from camrig import Spline

COUNT = 1_000_000


def compare(size):
    spline = Spline(np.random.default_rng(0).normal(size=(size, 3)).cumsum(axis=0))
    # scipy is given the hard part: a cubic in distance, so that it only has to evaluate one polynomial for each point.
    knots, distances = np.linspace(0, spline.length, 16 * size), np.linspace(0, spline.length, COUNT)
    table = CubicSpline(knots, spline.at(knots))
    taken = by_turns(
        {"camrig": lambda: spline.sample(COUNT), "scipy": lambda: table(distances)}, 15, min, time.thread_time
    )
    ours, theirs = taken["camrig"] * 1e3, taken["scipy"] * 1e3
    print(f"{size:>5} points: camrig {ours:.0f} ms, scipy {theirs:.0f} ms; it takes {ours / theirs:.2f}× as long")


if __name__ == "__main__":
    for size in (10, 100, 1000):
        compare(size)
