"""The `camrig` command."""

import sys
import warnings
from collections.abc import Sequence

from .._core.errors import CamrigError
from .._core.extras import require_extra
from .._core.text import plain


def main(arguments: Sequence[str] | None = None) -> int:
    """A user's mistake is one line on standard error, and no traceback."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
        try:
            require_extra("app")
            from .commands import run

            return run(sys.argv[1:] if arguments is None else arguments)
        except CamrigError as error:
            _say(str(error))
            return getattr(error, "exit_code", 1)
        except MemoryError:
            _say("there is not enough memory; try a smaller scene or picture")
            return 1
        except KeyboardInterrupt:
            return 130


def _say(message: str) -> None:
    print(f"camrig: {plain(message)}", file=sys.stderr)
