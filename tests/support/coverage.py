"""How much of a level's surface some views see, by Embree's rays."""

import numpy as np
import trimesh


class Coverage:
    """Of `count` points that are spread by area, those that any of `eyes` can see."""

    def __init__(self, triangles, eyes, count):
        self.mesh = trimesh.Trimesh(
            triangles.reshape(-1, 3), np.arange(triangles.size // 3).reshape(-1, 3), process=False
        )
        points, seen = trimesh.sample.sample_surface(self.mesh, count, seed=1)[0], np.zeros(count, bool)
        for eye in eyes:
            seen[~seen] = self.unhidden(eye, points[~seen])
        self.points = points[seen]

    def unhidden(self, eye, points):
        lengths = np.linalg.norm(points - eye, axis=1)
        ways, clear = (points - eye) / lengths[:, None], np.ones(len(points), bool)
        if len(points):
            hits, rays, _ = self.mesh.ray.intersects_location(np.tile(eye, (len(ways), 1)), ways, multiple_hits=False)
            clear[rays] = np.linalg.norm(hits.reshape(-1, 3) - eye, axis=1) > lengths[rays] - 0.01
        return clear

    def of(self, views):
        seen = np.zeros(len(self.points), bool)
        for view in views:
            tried = ~seen & view.project(self.points).visible
            seen[tried] = self.unhidden(np.array(view.position), self.points[tried])
        return seen.mean()
