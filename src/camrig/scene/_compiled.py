"""Compiling with numba, and keeping the result for next time."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F, **options: Any) -> F:
    """Compile on first use, into a cache beside the source or, in a read-only install, in the user's cache folder."""
    # No fastmath: watertight rays rely on each product being rounded by itself.
    options = {"error_model": "numpy", "nogil": True, **options}
    try:
        compiled: Any = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # nowhere at all to write
        return cast(F, numba.njit(cache=False, **options)(function))
    if (cache := getattr(compiled, "_cache", None)) is not None:
        cache.save_overload = _unless_the_disk_is_full(cache.save_overload)
    return cast(F, compiled)


def _unless_the_disk_is_full(save: Callable[..., None]) -> Callable[..., None]:
    def try_to_save(*arguments: Any) -> None:
        with contextlib.suppress(OSError):
            save(*arguments)

    return try_to_save


def brief_kernel(function: F) -> F:
    """A kernel that takes microseconds, and allocates nothing. It keeps the GIL, and counts no references."""
    return kernel(function, nogil=False, _nrt=False)


def compiled_for(function: F, *arguments: Any) -> F:
    """The machine code for these arguments' types. Calling it skips numba's look at the types on every call."""
    function(*arguments)
    overloads = getattr(function, "overloads", None)  # there are none if numba is switched off
    return cast(F, overloads[tuple(map(numba.typeof, arguments))].entry_point) if overloads else function


def helper(function: F) -> F:
    """A function that only kernels call."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(F, numba.njit(error_model="numpy", **options)(function))


class _Notice(event.Listener):
    said = False

    def on_start(self, _: Any) -> None:
        if not _Notice.said:
            _Notice.said = True
            logging.getLogger("camrig").warning("camrig: compiling for this machine; this takes some seconds, once")

    def on_end(self, _: Any) -> None:
        pass


@contextlib.contextmanager
def announcing_compiles() -> Iterator[None]:
    """Say so if the block has to compile, rather than seem to hang."""
    with event.install_listener("numba:compile", _Notice()):
        yield
