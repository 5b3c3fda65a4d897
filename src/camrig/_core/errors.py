"""The errors that camrig raises."""


class CamrigError(Exception):
    """The base of every error that camrig raises."""


class InputError(CamrigError, ValueError):
    """An argument that cannot be used. The message names it."""


class FileError(CamrigError, ValueError):
    """A file that cannot be read or written. The message names it and gives the cause."""
