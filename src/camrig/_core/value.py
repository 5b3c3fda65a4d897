"""The base of immutable values that hold PyGLM vectors."""

from typing import Any, ClassVar

from pyglm import glm


class Value:
    """Equality, hashing and a repr, from the properties named in `_fields`.

    PyGLM's vectors are mutable, so a frozen dataclass would not protect them: `p = pose.position; p += v` would move
    the pose. A Value keeps its vectors in private slots, and its properties return copies (`+vector`).
    """

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    def _key(self) -> tuple[Any, ...]:
        parts = (getattr(self, name) for name in self._fields)
        return tuple(tuple(part) if isinstance(part, glm.dvec3 | glm.dquat) else part for part in parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        parts = ", ".join(f"{name}={part!r}" for name, part in zip(self._fields, self._key(), strict=True))
        return f"{type(self).__name__}({parts})"
