"""A cache for Qt objects, which only the thread that made them may use. Exports draw while the window paints."""

import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
MOST_KEPT = 20_000


def thread_cache(function: Callable[P, T]) -> Callable[P, T]:
    class Caches(threading.local):
        def __init__(self) -> None:
            self.function: Callable[..., T] = lru_cache(MOST_KEPT)(function)

    caches = Caches()
    return wraps(function)(lambda *arguments, **named: caches.function(*arguments, **named))
