"""A fine grid over a level, made with scipy alone: the judge of what can be reached, and by how short a way."""

import heapq
import itertools

import numba
import numpy as np
from scipy import ndimage


class Voxels:
    def __init__(self, triangles, size):
        self.size, self.low = size, triangles.min(axis=(0, 1))
        solid = np.zeros(np.ceil((triangles.max(axis=(0, 1)) - self.low) / size).astype(int) + 1, bool)
        steps = np.ceil(np.linalg.norm(triangles - np.roll(triangles, 1, 1), axis=2).max(axis=1) * 2 / size).astype(int)
        for count in np.unique(steps) + 1:
            u, v = np.array([pair for pair in np.ndindex(count + 1, count + 1) if sum(pair) <= count]).T / count
            solid[self.index(np.column_stack([u, v, 1 - u - v]) @ triangles[steps == count - 1])] = True
        # To the nearest solid voxel's side, and not its centre.
        self.room = ((ndimage.distance_transform_edt(~solid) - 0.5) * size).astype(np.float32)

    def index(self, points):
        return tuple(np.moveaxis(np.round((points - self.low) / self.size).astype(int), -1, 0))

    def centres(self, chosen):
        return np.argwhere(chosen) * self.size + self.low

    def flood(self, start, room):
        regions = ndimage.label(self.room >= room)[0]
        assert regions[self.index(start)], "the start is not in open space"
        return regions == regions[self.index(start)]

    def shortest(self, start, end, room):
        """By steps to any of a voxel's 26 neighbours."""
        steps = np.array([step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)])
        ends = (tuple(int(part) + 1 for part in self.index(point)) for point in (start, end))
        return _shortest(np.pad(self.room >= room, 1), *ends, steps, np.linalg.norm(steps, axis=1)) * self.size


@numba.njit
def _shortest(free, start, end, steps, lengths):
    costs, queue = np.full_like(free, np.inf, np.float64), [(0.0, 0.0, start)]
    while True:
        _, cost, here = heapq.heappop(queue)
        if here == end:
            return cost
        if cost > costs[here]:
            continue
        for row in range(26):
            there = here[0] + steps[row, 0], here[1] + steps[row, 1], here[2] + steps[row, 2]
            further = cost + lengths[row]
            if free[there] and further < costs[there] - 1e-3:
                costs[there] = further
                x, y, z = abs(there[0] - end[0]), abs(there[1] - end[1]), abs(there[2] - end[2])
                least, most = min(x, y, z), max(x, y, z)
                left = most + 0.4142 * (x + y + z - least - most) + 0.3178 * least
                heapq.heappush(queue, (further + left, further, there))
