"""An engine's result as a flat list, and the map that it makes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gistmap.core.branches import settled
from gistmap.core.document import Heading, Sentence
from gistmap.core.merging import ordered
from gistmap.core.mindmap import CENTRE, MindMap, Node, Source, worded


@dataclass(frozen=True)
class Entry:
    id: str
    parent: str | None
    source: Source


def node_id(part: Heading | Sentence) -> str:
    return f"h{part.start}" if isinstance(part, Heading) else sentence_id(part.start)


def sentence_id(start: int) -> str:
    return f"s{start}"


def is_heading(key: str) -> bool:
    return key.startswith("h")


def term_id(part: Heading | Sentence, term: str) -> str:
    return f"t{part.start}+{max(0, part.text.casefold().find(term.casefold()))}+{len(term)}"


def source_of(part: Heading | Sentence, phrase: str | None = None) -> Source:
    return Source(part.start, part.end, part.page, part.text, phrase or part.text)


def centre(text: str) -> Entry:
    return Entry(CENTRE, None, Source(0, 0, None, text, text))


def to_map(entries: Sequence[Entry], kind: str) -> MindMap:
    """The first is the centre. Siblings go in reading order."""
    children = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.source.start):
        children[entry.parent].append(entry.id)
    nodes = {e.id: worded(Node(e.id, "", children=tuple(children[e.id]), source=e.source), kind) for e in entries}
    return settled(MindMap(nodes, entries[0].id, kind))


def grafted(mindmap: MindMap, entries: Sequence[Entry]) -> MindMap:
    """With these, which the person asked for, each among its siblings by its place in the document."""
    nodes = dict(mindmap.nodes)
    for entry in entries:
        assert entry.parent is not None
        parent = nodes[entry.parent]
        nodes[entry.id] = worded(Node(entry.id, "", source=entry.source, pinned=True), mindmap.kind)
        children = ordered([nodes[key] for key in (*parent.children, entry.id)], parent.children)
        nodes[parent.id] = replace(parent, children=children, folded=False)
    return settled(replace(mindmap, nodes=nodes))
