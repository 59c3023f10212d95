"""Which passages the map has a node for, and in what colour."""

from functools import cached_property

from gistmap.core.branches import colour_of
from gistmap.core.mindmap import MindMap


class Tints:
    def __init__(self, mindmap: MindMap) -> None:
        self._map = mindmap

    @cached_property
    def _nodes(self) -> dict[int, list[str]]:
        """By where their passage starts."""
        found: dict[int, list[str]] = {}
        for node in self._map.nodes.values():
            if (source := node.source) and source.end:
                found.setdefault(source.start, []).append(node.id)
        for link in self._map.shown_links:
            if link.source:
                found.setdefault(link.source.start, [link.start])
        return found

    def colour(self, start: int) -> str | None:
        return colour_of(self._map, self._nodes[start][0]) if start in self._nodes else None

    def node_at(self, offset: int) -> str | None:
        """A sentence may have several nodes. The one whose words are nearest is meant."""
        passages = self._map.document.passages_in(offset, offset) if self._map.document else ()
        if not passages:
            return None
        start, text = passages[0].start, passages[0].text.casefold()

        def distance(key: str) -> float:
            phrase = self._map.nodes[key].text.casefold()
            return abs(start + text.find(phrase) + len(phrase) / 2 - offset)

        return min(self._nodes.get(start, ()), key=distance, default=None)
