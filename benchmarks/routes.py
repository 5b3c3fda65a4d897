"""Route seeded pairs of points, beside a voxel grid's shortest paths: python benchmarks/routes.py LEVEL [X,Y,Z]

The point is anywhere in the level's open space. The judges share nothing with camrig's BVH.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np

import camrig.scene

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.geometry import Judge
from support.voxels import Voxels

CLEARANCE, VOXEL, PAIRS = 0.3, 0.25, 100


def main(level, start="0,0,0"):
    scene = camrig.scene.load(level)
    judge = Judge(scene)
    voxels = Voxels(judge.triangles, VOXEL)
    reachable = voxels.flood(np.array(start.split(","), float), CLEARANCE + VOXEL)
    pairs = voxels.centres(reachable)[np.random.default_rng(0).choice(reachable.sum(), (PAIRS, 2))]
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
