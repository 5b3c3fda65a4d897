"""Route seeded pairs of points, beside a voxel grid's shortest paths: python benchmarks/routes.py LEVEL X,Y,Z [roofed]

The point is anywhere in the level's open space. The judges share nothing with camrig's BVH.
With `roofed`, only points with something overhead are drawn, as most others see each other across the sky.
"""

import resource
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np

import camrig.scene

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.geometry import Judge
from support.voxels import Voxels

CLEARANCE, VOXEL, PAIRS = 0.3, 0.25, 100


def main(level, start, roofed=None):
    scene = camrig.scene.load(level)
    judge = Judge(scene)
    voxels = Voxels(judge.triangles, VOXEL)
    reachable = voxels.flood(np.array(start.split(","), float), CLEARANCE + VOXEL)
    points = np.random.default_rng(0).choice(voxels.centres(reachable), 20_000)
    if roofed:
        points = list(islice((point for point in points if judge.crossed(point, point + (1e-3, 50, 2e-3))), 2 * PAIRS))
    pairs = np.reshape(points[: 2 * PAIRS], (PAIRS, 2, 3))
    camrig.scene.route(scene, pairs[0], clearance=CLEARANCE)
    seconds, ratios, gaps = [], [], []
    for pair in pairs:
        began = time.perf_counter()
        spline = camrig.scene.route(scene, pair, clearance=CLEARANCE)
        seconds.append(time.perf_counter() - began)
        ratios.append(spline.length / voxels.shortest(*pair, CLEARANCE))
        gaps.append(min(judge.clearance(point, 2 * CLEARANCE) for point in spline.sample(int(spline.length * 20) + 2)))
    print(f"{len(seconds)} of {PAIRS} routed; the nearest comes to {min(gaps):.3f}, for a clearance of {CLEARANCE}")
    print(f"Length over the grid's: median {np.median(ratios):.2f}, most {max(ratios):.2f}")
    print(f"Seconds: median {np.median(seconds):.3f}, most {max(seconds):.2f}")
    print(f"Peak memory, with the judges': {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
