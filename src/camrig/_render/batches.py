"""Meshes in their places, grouped into as few draw calls as can be."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from .._core.checks import Floats
from .meshes import GpuMesh

_INSTANCE = ("4f 4f 4f 1f 1f/i", "in_row0", "in_row1", "in_row2", "in_glow", "in_label")


class Batch:
    """Copies of one mesh, all mirrored or all not."""

    def __init__(self, context: moderngl.Context, mesh: GpuMesh, mirrored: bool, on_top: bool = False) -> None:
        self.mesh, self.mirrored, self.on_top = mesh, mirrored, on_top
        self._context = context
        self._buffer = context.buffer(reserve=56, dynamic=True)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}
        self._placed = b""

    def place(self, matrices: Floats, labels: Any = 0) -> None:
        """`labels` number the scenery's objects from 1."""
        if matrices.tobytes() == self._placed:
            return
        self._placed = matrices.tobytes()
        mesh, linear = self.mesh, matrices[:, :3, :3]
        centres = linear @ mesh.centre + matrices[:, :3, 3]
        halves = np.abs(linear) @ mesh.half_size
        self.instance_boxes = np.stack([centres, halves], axis=1)
        low, high = (centres - halves).min(axis=0), (centres + halves).max(axis=0)
        self.origin: Floats = (low + high) / 2
        if len(matrices) == 1:
            self.ranges = mesh.ranges
            self.boxes = np.stack(
                [mesh.boxes[:, 0] @ linear[0].T + centres[0], mesh.boxes[:, 1] @ np.abs(linear[0]).T], axis=1
            )
        else:
            self.ranges, self.boxes = [(0, sum(mesh.ranges[-1]))], np.array([[self.origin, (high - low) / 2]])
        self._rows = np.zeros((len(matrices), 14), np.float32)
        self._rows[:, 13] = labels
        self._rows[:, :12] = np.concatenate([linear, (centres - self.origin)[:, :, None]], axis=2).reshape(-1, 12)
        self._upload()

    def light_up(self, glows: Any) -> None:
        if (self._rows[:, 12] != np.float32(glows)).any():
            self._rows[:, 12] = glows
            self._upload()

    def draw(self, program: moderngl.Program, first: int, count: int) -> None:
        array = self._arrays.get(program)
        if array is None:
            content = [*self.mesh.attributes, (self._buffer, *_INSTANCE)]
            array = self._context.vertex_array(program, content, self.mesh.indices, skip_errors=True)
            self._arrays[program] = array
        array.render(self.mesh.mode, count, first=first, instances=len(self._rows))

    def _upload(self) -> None:
        self._buffer.orphan(self._rows.nbytes)
        self._buffer.write(self._rows)


class Piece(NamedTuple):
    batch: Batch
    first: int
    length: int


class Pieces:
    """The pieces of some batches, with their boxes side by side so that all are culled at once."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        batches = list(batches)
        self._pieces = [Piece(batch, *span) for batch in batches for span in batch.ranges]
        boxes = np.concatenate([np.empty((0, 2, 3)), *(batch.boxes for batch in batches)])
        self.centres, self.halves = boxes[:, 0], boxes[:, 1]

    def __add__(self, other: "Pieces") -> "Pieces":
        both = Pieces(())
        both._pieces = self._pieces + other._pieces
        both.centres, both.halves = np.vstack([self.centres, other.centres]), np.vstack([self.halves, other.halves])
        return both

    def within(self, planes: Floats, eye: Floats) -> list[Piece]:
        """Those that reach the inner side of every plane, nearest first. The planes are relative to `eye`."""
        offsets = self.centres - eye
        inside = (offsets @ planes[:, :3].T + self.halves @ np.abs(planes[:, :3]).T + planes[:, 3] >= 0).all(axis=1)
        rows: NDArray[np.intp] = np.flatnonzero(inside)
        # By the far corner, which leaves a floor until after what stands on it.
        farthest = np.abs(offsets[rows]) + self.halves[rows]
        return [self._pieces[row] for row in rows[np.argsort((farthest * farthest).sum(axis=1), kind="stable")]]


def is_mirrored(matrix: Floats) -> bool:
    (a, b, c, _), (d, e, f, _), (g, h, i, _), _ = matrix.tolist()
    return bool(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0)
