"""What a map format is."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from gistmap.core.mindmap import MindMap

ALL = ("*",)


@dataclass(frozen=True)
class Format:
    title: str
    write: Callable[[MindMap, Path], bytes | Mapping[Path, bytes]]  # The file, or it and others beside it.
    read: Callable[[bytes, Path], MindMap] | None = None
    holds: Collection[str] = ()  # Of the features that `losses` counts.
    keeps: Collection[str] = ()  # The kinds of `Foreign` that it writes back.
