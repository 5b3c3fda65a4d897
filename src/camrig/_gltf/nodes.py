"""The node tree: what is in a scene, and where."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core.checks import Floats
from .document import Document


def compose(translations: Any, rotations: Any, scales: Any) -> Floats:
    """4×4 matrices from rows of translations, xyzw quaternions and scales."""
    x, y, z, w = np.asarray(rotations, np.float64).reshape(-1, 4).T
    norm = x * x + y * y + z * z + w * w
    k = 2 / np.where(norm > 0, norm, 1)
    turns = [
        [1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)],
        [k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w)],
        [k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y)],
    ]
    matrices = np.tile(np.eye(4), (len(x), 1, 1))
    matrices[:, :3, :3] = np.transpose(turns, (2, 0, 1)) * np.reshape(scales, (-1, 1, 3))
    matrices[:, :3, 3] = np.reshape(translations, (-1, 3))
    return matrices


class NodeTree:
    """Every node's local-to-world matrix, at rest."""

    def __init__(self, document: Document) -> None:
        self._document = document
        nodes = document.root.nodes
        self.parents: dict[int, int] = {}
        parents = self.parents
        for index, node in enumerate(nodes):
            for child in node.children:
                document.item(nodes, child, "node")
                if child in parents:
                    raise document.error(f"node {child} has two parents, or is its own ancestor; export it again")
                parents[child] = index
        self._roots = [index for index in range(len(nodes)) if index not in parents]
        self.world = compose([n.translation for n in nodes], [n.rotation for n in nodes], [n.scale for n in nodes])
        reached = list(self._descend(self._roots, hidden=True))
        if len(reached) < len(nodes):
            raise document.error(f"node {min(set(parents) - set(reached))} is in a cycle of nodes; export it again")
        with np.errstate(over="ignore", invalid="ignore"):
            for index in reached:
                if (matrix := nodes[index].matrix) is not None:
                    self.world[index] = np.reshape(matrix, (4, 4)).T
                if index in parents:
                    self.world[index] = self.world[parents[index]] @ self.world[index]

    def visible(self, choice: int | str | None) -> list[int]:
        """The nodes of the scene with that number or name, or of the default one; parents first."""
        document, root = self._document, self._document.root
        if choice is None and not root.scenes:
            return list(self._descend(self._roots, hidden=False))
        index = root.scene or 0
        if choice is not None:
            names = [scene.name for scene in root.scenes]
            found = [i for i, name in enumerate(names) if choice == name] or [
                i for i in range(len(names)) if str(choice) == str(i)
            ]
            if not found:
                listed = ", ".join(f"{i} ({name})" if name else str(i) for i, name in enumerate(names)) or "none"
                raise document.error(f"it has no scene {choice!r}; its scenes are {listed}")
            index = found[0]
        tops = document.item(root.scenes, index, "scene").nodes
        return list(dict.fromkeys(self._descend(list(tops), hidden=False)))

    def _descend(self, tops: list[int], hidden: bool) -> Iterator[int]:
        pending = tops[::-1]
        while pending:
            index = pending.pop()
            node = self._document.item(self._document.root.nodes, index, "node")
            if hidden or node.extensions.visibility.visible:
                yield index
                pending += node.children[::-1]
