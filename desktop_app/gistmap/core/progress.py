"""How long work says where it is. The callback stops the work by raising `Cancelled`.

Work whose signature is public and has no callback, such as `Format.write`, calls `report` instead.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

Progress = Callable[[str, float], None]  # The stage in plain words, and the share of it that is done.
T = TypeVar("T")
INTERVAL = 0.05  # The least seconds between two reports of one stage, so that a tight loop floods no window.


def silent(stage: str, share: float) -> None:
    pass


@dataclass
class _Listener:
    progress: Progress
    stage: str = ""
    share: float = 0
    due: float = 0


_listener = ContextVar[_Listener | None]("listener", default=None)


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Within it, what this thread reports goes to `progress`."""
    token = _listener.set(_Listener(progress))
    try:
        yield
    finally:
        _listener.reset(token)


def report(stage: str, share: float) -> None:
    if (to := _listener.get()) and (stage != to.stage or monotonic() >= to.due):
        to.stage, to.share, to.due = stage, share, monotonic() + INTERVAL
        to.progress(stage, share)


def report_again() -> None:
    """Lets the callback cancel from an inner step that does not know how far the whole has come."""
    if (to := _listener.get()) and to.stage:
        report(to.stage, to.share)


def reported(stage: str, items: Collection[T]) -> Iterator[T]:
    """The items, with a report before each."""
    for number, item in enumerate(items):
        report(stage, number / len(items))
        yield item
