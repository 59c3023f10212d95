"""Nodes from a stretch of the document that the person picked."""

import string

from gistmap.core import cuttings
from gistmap.core.document import Document
from gistmap.core.mindmap import MindMap, Node
from gistmap.engines.draft import node_id, source_of, term_id

_LOOSE_ENDS = string.whitespace + ".,;:!?。、"


def excerpt(document: Document, start: int, end: int) -> MindMap:
    """A cutting: the words if they are part of one sentence, and otherwise a node for each sentence touched."""
    passages = document.passages_in(start, end)
    nodes = [Node(node_id(passage), passage.text, source=source_of(passage), typed=True) for passage in passages]
    if len(passages) == 1:
        passage = passages[0]
        phrase = document.text[max(start, passage.start) : min(end, passage.end)].strip(_LOOSE_ENDS)
        if phrase and phrase != passage.text.strip(_LOOSE_ENDS):
            nodes = [Node(term_id(passage, phrase), phrase, source=source_of(passage, phrase), typed=True)]
    return cuttings.holding(nodes, (node.id for node in nodes))
