"""Read a Director from a TOML file."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from .._core import checks
from .._core.axes import Axes
from .._core.errors import FileError
from .._core.lens import Lens
from .._core.reading import decode_text, read_bytes
from .._core.view import DEFAULT_LENS
from .director import Director


def load_shots(
    path: str | os.PathLike[str],
    names: Mapping[str, Any] | None = None,
    *,
    axes: Axes = Axes.Y_UP,
    lens: Lens = DEFAULT_LENS,
    scale: float = 1.0,
    stages: Iterable[Callable[..., Any]] = (),
) -> Director:
    """A Director with a shot file's shots and blends, playing its sequence if it has one. The file runs no code.

    Args:
        names: The targets and colliders that the file may refer to.
        lens: What the file's lenses are changes to.
        scale: World units to a metre. It multiplies the lengths that the file leaves at their defaults.
        stages: Dataclass stages of your own, which the file may then use by their class's name.
    """
    import tomllib  # these take a while to import

    from .places import dotted, line_of
    from .shot_reader import Mistake, Reader

    if not isinstance(path, str | os.PathLike):
        raise checks.wrong("path", "a file's path", path)
    if names is not None and not isinstance(names, Mapping):
        raise checks.wrong("names", "a mapping of names to targets and colliders", names)
    file = Path(path)
    text = decode_text(read_bytes(file)).replace("\r\n", "\n").replace("\r", "\n")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        curly = "; use straight quotes" if any(quote in text for quote in "“”") else ""
        raise FileError(f"{file}: this is not valid TOML: {error}{curly}") from None
    try:
        return Reader(names or {}, stages, checks.positive(scale, "scale")).director(
            document, axes, checks.instance(Lens)(lens, "lens")
        )
    except Mistake as mistake:
        line = line_of(text, mistake.place)
        where = ": ".join(filter(None, [f"{file}:{line}" if line else str(file), dotted(mistake.place)]))
        raise FileError(f"{where}: {mistake}") from None
