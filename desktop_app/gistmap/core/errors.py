"""The failures that a person can act on."""


class GistmapError(Exception):
    """Bad input or a missing resource. The message is one line with the cause and the remedy."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
