"""Which passages the map has a node for, and in what colour."""

from functools import cached_property

from gistmap.core.branches import colour_of
from gistmap.core.document import Document
from gistmap.core.mindmap import MindMap


class Tints:
    def __init__(self, mindmap: MindMap, document: Document) -> None:
        self._map, self._document = mindmap, document

    @cached_property
    def _nodes(self) -> dict[int, list[str]]:
        """By where their passage starts."""
        found: dict[int, list[str]] = {}
        for node in self._map.nodes.values():
            for citation in node.citations:
                if citation.span and citation.document == self._document.id:
                    found.setdefault(citation.start, []).append(node.id)
        for link in self._map.shown_links:
            if link.citation and link.citation.document == self._document.id:
                found.setdefault(link.citation.start, [link.start])
        return found

    def colour(self, start: int) -> str | None:
        return colour_of(self._map, self._nodes[start][0]) if start in self._nodes else None

    def node_at(self, offset: int) -> str | None:
        """A sentence may have several nodes. The one whose words are nearest is meant."""
        passages = self._document.passages_in(offset, offset)
        if not passages:
            return None
        start, text = passages[0].start, passages[0].text.casefold()

        def distance(key: str) -> float:
            phrase = self._map.nodes[key].text.casefold()
            return abs(start + text.find(phrase) + len(phrase) / 2 - offset)

        return min(self._nodes.get(start, ()), key=distance, default=None)
