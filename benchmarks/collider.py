"""MeshCollider against Bullet (in Panda3D) and Embree (through trimesh), on a terrain of a million triangles."""

import tracemalloc

import numpy as np
import trimesh
from embreex import mesh_construction, rtcore_scene
from panda3d import bullet, core
from timing import by_turns
from trimesh.ray.ray_pyembree import RayMeshIntersector

from camrig import Ray
from camrig.scene import MeshCollider

SIDE, SPACING, QUERIES, RADIUS, LENGTH = 709, 0.25, 2000, 0.25, 6.0


def height(x, z):
    return 3 * np.sin(x / 9) * np.cos(z / 7) + 0.5 * np.sin(1.3 * x + z)


def terrain():
    x, z = np.mgrid[:SIDE, :SIDE].reshape(2, -1) * SPACING
    grid = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.column_stack([x, height(x, z), z]), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def camera_arms():
    """From head height, in any direction."""
    random = np.random.default_rng(0)
    x, z = random.uniform(10, SIDE * SPACING - 10, (2, QUERIES))
    directions = random.normal(size=(QUERIES, 3))
    return np.column_stack([x, height(x, z) + 1.6, z]), directions / np.linalg.norm(directions, axis=1, keepdims=True)


def embree_build(vertices, triangles):
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, vertices.astype(np.float32), triangles.astype(np.int32))
    scene.run(np.zeros((1, 3), np.float32), np.ones((1, 3), np.float32))  # it builds on the first query


def bullet_world(vertices, triangles):
    mesh = bullet.BulletTriangleMesh()
    points, indices = core.PTA_LVecBase3f(), core.PTA_int()
    points.set_data(vertices.astype(np.float32).tobytes())
    indices.set_data(triangles.astype(np.int32).tobytes())
    mesh.add_array(points, indices)
    body, world = bullet.BulletRigidBodyNode("terrain"), bullet.BulletWorld()
    shape = bullet.BulletTriangleMeshShape(mesh, dynamic=False)
    shape.margin = 0
    body.add_shape(shape)
    world.attach(body)
    return world


def report(work, times, count=1):
    (_, ours), (peer, theirs) = times.items()
    unit, factor = ("µs", 1e6 / count) if count > 1 else ("ms", 1e3)
    print(f"{work:<7}{ours * factor:8.1f} {unit}   {peer} {theirs * factor:.1f} {unit}   {theirs / ours:.1f}× as fast")


def main():
    vertices, triangles = terrain()
    origins, directions = camera_arms()
    MeshCollider(vertices[:3], [(0, 1, 2)])  # load the compiled code first
    tracemalloc.start()
    ours = MeshCollider(vertices, triangles)
    kept, peak = (size / 1e6 for size in tracemalloc.get_traced_memory())
    tracemalloc.stop()
    print(f"{len(triangles):,} triangles: {kept:.0f} MB kept, with the mesh; {peak:.0f} MB at the peak of the build")
    builds = {"camrig": lambda: MeshCollider(vertices, triangles), "Embree": lambda: embree_build(vertices, triangles)}
    report("build", by_turns(builds, 5))

    # Each is given its own kind of argument ready made.
    rays = [Ray(origin, direction) for origin, direction in zip(origins, directions, strict=True)]
    embree = RayMeshIntersector(trimesh.Trimesh(vertices, triangles, process=False))
    rows = list(zip(origins[:, None], directions[:, None], strict=True))
    casts = {
        "camrig": lambda: [ours.cast(ray) is not None for ray in rays],
        "trimesh with Embree": lambda: [embree.intersects_first(*row)[0] >= 0 for row in rows],
    }
    assert np.mean(np.equal(*(cast() for cast in casts.values()))) > 0.995
    report("ray", by_turns(casts), QUERIES)

    world, ball = bullet_world(vertices, triangles), bullet.BulletSphereShape(RADIUS)
    ends = [[core.TransformState.make_pos(core.Point3(*ray.at(t))) for t in (0, LENGTH)] for ray in rays]
    sweeps = {
        "camrig": lambda: [ours.cast(ray, LENGTH, RADIUS) is not None for ray in rays],
        "Bullet": lambda: [world.sweep_test_closest(ball, *pair).has_hit() for pair in ends],
    }
    assert np.mean(np.equal(*(sweep() for sweep in sweeps.values()))) > 0.99
    report("sweep", by_turns(sweeps), QUERIES)


if __name__ == "__main__":
    main()
