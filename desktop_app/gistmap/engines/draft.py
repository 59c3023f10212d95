"""An engine's result as a flat list, and the map that it makes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gistmap.core.branches import settled
from gistmap.core.citations import Citation
from gistmap.core.merging import ordered
from gistmap.core.mindmap import CENTRE, MindMap, Node, Role, worded


@dataclass(frozen=True)
class Entry:
    id: str
    parent: str | None
    citation: Citation
    role: Role = "topic"

    def node(self, kind: str) -> Node:
        return worded(Node(self.id, "", citations=(self.citation,), role=self.role), kind)


def centre(text: str) -> Entry:
    return Entry(CENTRE, None, Citation(text, text), "title")


def to_map(entries: Sequence[Entry], kind: str) -> MindMap:
    """The first is the centre. Siblings go in reading order."""
    children = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.citation.start):
        children[entry.parent].append(entry.id)
    nodes = {e.id: replace(e.node(kind), children=tuple(children[e.id])) for e in entries}
    return settled(MindMap(nodes, entries[0].id, kind))


def grafted(mindmap: MindMap, entries: Sequence[Entry]) -> MindMap:
    """With these, which the person asked for, each among its siblings by its place in the document."""
    nodes = dict(mindmap.nodes)
    for entry in entries:
        assert entry.parent is not None
        parent = nodes[entry.parent]
        nodes[entry.id] = replace(entry.node(mindmap.kind), pinned=True)
        children = ordered([nodes[key] for key in (*parent.children, entry.id)], parent.children)
        nodes[parent.id] = replace(parent, children=children, folded=False)
    return settled(replace(mindmap, nodes=nodes))
