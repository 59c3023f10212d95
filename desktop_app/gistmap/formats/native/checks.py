"""What a saved value must be. A failed check raises `ValueError`, which the reader reports as damage."""

import math
import re
from typing import Any


def texts(values: list[Any]) -> tuple[str, ...]:
    require(isinstance(values, list) and all(isinstance(value, str) for value in values))
    return tuple(values)


def numbers(values: list[Any]) -> tuple[Any, ...]:
    require(all(isinstance(value, int | float) and math.isfinite(value) and abs(value) < 1e9 for value in values))
    return tuple(values)


def colour(value: str) -> str:
    require(re.fullmatch("#[0-9a-f]{6}", value))
    return value


def require(condition: object) -> None:
    if not condition:
        raise ValueError
