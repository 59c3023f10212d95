"""How long work says where it is. The callback stops the work by raising `Cancelled`."""

from collections.abc import Callable

Progress = Callable[[str, float], None]  # The stage in plain words, and the share of it that is done.


def silent(stage: str, share: float) -> None:
    pass
