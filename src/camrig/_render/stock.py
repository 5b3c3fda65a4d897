"""Keeps what is on the GPU in step with what is to be drawn."""

import collections
import weakref
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import moderngl
import numpy as np

from .._core.checks import Floats
from ..scene import Mesh, SceneObject
from .batches import Batch, Pieces, is_mirrored
from .canvas import Drawn
from .meshes import GpuMesh
from .textures import Textures

# See-through copies are drawn one by one, so that they can be sorted; but not thousands of them.
_MOST_SORTED = 200

_Key = tuple[Mesh, bool, bool, int]


class Stock:
    """Holds the scenery, which stays as it is, and the things that are listed anew on each frame."""

    def __init__(self, context: moderngl.Context, software: bool, fine: bool) -> None:
        self._context, self.fine = context, fine
        self._textures = Textures(context, software)
        self._meshes: weakref.WeakKeyDictionary[Mesh, GpuMesh] = weakref.WeakKeyDictionary()
        self._objects: Sequence[SceneObject] | None = None
        self._fixed: list[tuple[Batch, list[Hashable]]] = []
        self._glows: Mapping[Hashable, float] = {}
        self._moving: dict[_Key, Batch] = {}
        self._casters: dict[tuple[Mesh, bytes], Floats] = {}
        self.scenery = self.pieces = Pieces(())
        self.changes: Floats | None = None  # boxes in which shadows may have changed this frame; None is everywhere

    def update(self, objects: Sequence[SceneObject], glows: Mapping[Hashable, float], drawn: Sequence[Drawn]) -> None:
        fresh = objects is not self._objects
        if fresh:
            self._set_scenery(objects)
        if fresh or glows != self._glows:
            self._glows = dict(glows)
            for batch, names in self._fixed:
                batch.light_up([glows.get(name, 0.0) for name in names])

        moving, casters = {}, {}
        for key, members in _grouped((item.mesh, item.matrix, item.on_top, item.glow) for item in drawn).items():
            batch = moving[key] = self._moving.get(key) or self._batch(key)
            batch.place(np.array([matrix for matrix, _ in members]))
            batch.light_up([glow for _, glow in members])
            if not batch.on_top:
                for (matrix, _), box in zip(members, batch.instance_boxes, strict=True):
                    casters[key[0], matrix.tobytes()] = box
        changed = [casters[key] if key in casters else self._casters[key] for key in casters.keys() ^ self._casters]
        self.changes = None if fresh else np.reshape(changed, (-1, 2, 3))
        self._moving, self._casters = moving, casters
        self.pieces = self.scenery + Pieces(moving.values())

    def things(self) -> Pieces:
        """All but what is drawn unlit on each frame, as a sky dome and markers are."""
        return self.scenery + Pieces(batch for batch in self._moving.values() if not batch.mesh.material.unlit)

    def _set_scenery(self, objects: Sequence[SceneObject]) -> None:
        self._fixed = []
        placed = ((mesh, item.matrix, False, row) for row, item in enumerate(objects) for mesh in item.meshes)
        for key, members in _grouped(placed).items():
            batch = self._batch(key)
            batch.place(np.array([matrix for matrix, _ in members]), [row + 1 for _, row in members])
            self._fixed.append((batch, [objects[row].name for _, row in members]))
        self._objects, self.scenery = objects, Pieces(batch for batch, _ in self._fixed)

    def _batch(self, key: _Key) -> Batch:
        mesh, mirrored, on_top, _ = key
        if mesh not in self._meshes:
            self._meshes[mesh] = GpuMesh(self._context, mesh, self._textures, self.fine)
        return Batch(self._context, self._meshes[mesh], mirrored, on_top)


def _grouped(placed: Iterable[tuple[Mesh, Floats, bool, Any]]) -> dict[_Key, list[tuple[Floats, Any]]]:
    groups = collections.defaultdict(list)
    uses: collections.Counter[Mesh] = collections.Counter()
    for mesh, matrix, on_top, extra in placed:
        if len(mesh.indices):
            uses[mesh] += mesh.material.alpha_mode == "blend"
            groups[mesh, is_mirrored(matrix), on_top, min(uses[mesh], _MOST_SORTED)].append((matrix, extra))
    return groups
