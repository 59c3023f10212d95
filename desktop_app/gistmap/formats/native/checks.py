"""What a saved value must be. A failed check raises `ValueError`, which the reader reports as damage."""

from collections.abc import Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def typed(saved: Any, kind: type[T]) -> T:
    """JSON as that type, with every field checked against its annotation."""
    import msgspec  # An empty window need not wait for it.

    return msgspec.convert(saved, kind)


def are_sane(numbers: Iterable[float]) -> bool:
    return all(abs(number) < 1e9 for number in numbers)


def require(condition: object) -> None:
    if not condition:
        raise ValueError
