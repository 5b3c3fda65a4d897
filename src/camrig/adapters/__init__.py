"""camrig in the engine that you already have. Each module here imports its engine, and this one imports none."""

from ._attached import AttachedDirector
from ._devices import Bindings, Devices
from ._limits import AdapterWarning

__all__ = ["AdapterWarning", "AttachedDirector", "Bindings", "Devices"]
