"""What a plugin needs. Like `gistmap` itself, the names in `__all__` are public. See docs/plugins.md."""

from collections.abc import Iterable

from gistmap.core import fragments
from gistmap.core.mindmap import MindMap, blank
from gistmap.engines import Engine
from gistmap.formats.format import Format
from gistmap.readers.passages import Extract, Passage

__all__ = ["Engine", "Extract", "Format", "Passage", "tree"]


def tree(centre: str, lines: Iterable[tuple[int, str]]) -> MindMap:
    """A map from levels and texts. Each hangs from the nearest before it with a lower level, or from the centre."""
    empty = blank(centre)
    return fragments.paste(empty, fragments.of_levels(lines), empty.root)[0]
