"""The failures that a person can act on."""

from pathlib import Path


class GistmapError(Exception):
    """Bad input or a missing resource. The message is one line with the cause and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


class PasswordNeeded(GistmapError):
    """The message gives only the cause, as the remedy differs between the window and the command line."""

    path: Path
