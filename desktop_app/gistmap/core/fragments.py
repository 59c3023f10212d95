"""Branches that are copied, pasted or dragged. A fragment is a map whose centre only holds them together."""

import string
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from gistmap.core import content, edits
from gistmap.core.branches import settled
from gistmap.core.citations import Citation, cite, drafted_id, passage_name, phrase_name
from gistmap.core.document import Document
from gistmap.core.mindmap import Link, MindMap, Node, Side

_HOLDER = ""
_LOOSE_ENDS = string.whitespace + ".,;:!?。、"


def copy(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    tops = mindmap.tops(keys)
    nodes = {node.id: replace(node, branch=None, at=None) for top in tops for node, _ in mindmap.walk(top)}
    links = tuple(link for link in mindmap.shown_links if link.start in nodes and link.end in nodes)
    piece = replace(of_nodes(nodes.values(), tops), links=links)
    ends = (piece.nodes[key] for key in tops)  # A summary brackets only those of its members that are copied with it.
    return piece.changed(*(replace(n, sums=len(set(tops) & set(edits.members(mindmap, n.id)))) for n in ends if n.sums))


def of_nodes(nodes: Iterable[Node], tops: Iterable[str]) -> MindMap:
    return settled(MindMap({n.id: n for n in (Node(_HOLDER, "", children=tuple(tops)), *nodes)}, _HOLDER))


def of_levels(lines: Iterable[tuple[int, str]]) -> MindMap:
    """Each text hangs from the nearest before it with a lower level."""
    texts: list[str] = []
    families: dict[str, list[str]] = {_HOLDER: []}
    above: list[tuple[int, str]] = []
    for level, text in lines:
        while above and above[-1][0] >= level:
            above.pop()
        key = f"line{len(texts)}"
        families[above[-1][1] if above else _HOLDER].append(key)
        families[key] = []
        above.append((level, key))
        texts.append(text)
    tops = families.pop(_HOLDER)
    pairs = zip(families, texts, strict=True)
    return of_nodes((Node(key, text, children=tuple(families[key]), typed=True) for key, text in pairs), tops)


def of_excerpt(document: Document, start: int, end: int) -> MindMap:
    """A fragment of selected text: one node for words within a sentence, or else one for each sentence."""
    passages = document.passages_in(start, end)
    found = {passage_name(passage): cite(passage) for passage in passages}
    for passage in passages if len(passages) == 1 else ():
        phrase = document.text[max(start, passage.start) : min(end, passage.end)].strip(_LOOSE_ENDS)
        if phrase and phrase != passage.text.strip(_LOOSE_ENDS):
            found = {phrase_name(passage, phrase): cite(passage, phrase)}
    cited = {drafted_id(document.id, name): replace(c, document=document.id) for name, c in found.items()}
    return of_nodes((Node(key, c.phrase, citations=(c,), typed=True) for key, c in cited.items()), cited)


def paste(
    mindmap: MindMap, piece: MindMap, parent: str, index: int | None = None, side: Side | None = None
) -> tuple[MindMap, dict[str, str]]:
    """The map with the fragment in it, and the id that each of its nodes has there.

    A citation of a document that this map does not have becomes a note.
    """

    def adopted(citation: Citation | None) -> Citation | None:
        document = citation and mindmap.document(citation.document)
        return replace(citation, file=document.name * (len(mindmap.documents) > 1)) if citation and document else None

    new = [node for node, depth in piece.walk() if depth]
    unused = (key for key in edits.unused_ids(mindmap) if key not in piece.nodes)
    own = {node.id for node in new if adopted(node.citation) or node.foreign} - mindmap.nodes.keys()
    ids = {node.id: node.id if node.id in own else next(unused) for node in new}
    nodes = []
    for node in new:
        if len(citations := tuple(filter(None, map(adopted, node.citations)))) < max(1, len(node.citations)):
            node = replace(node, note=node.exported_note, typed=True, role="topic")
        children = tuple(ids[child] for child in node.children)
        node = replace(node, id=ids[node.id], children=children, citations=citations, former_children=())
        nodes.append(replace(node, branch=None, pinned=True))
    tops = [ids[key] for key in piece.nodes[piece.root].children]
    pasted = edits.attach(mindmap.changed(*nodes), tops, parent, index, side)
    links = content.unused_link_ids(mindmap)
    added = (
        Link(next(links), ids[k.start], ids[k.end], k.label, adopted(k.citation), foreign=k.foreign)
        for k in piece.links
    )
    return replace(pasted, links=(*mindmap.links, *added), deleted=mindmap.deleted - set(ids.values())), ids


def rejoin(mindmap: MindMap, links: Iterable[Link], ids: Mapping[str, str]) -> MindMap:
    """Restore the links between a cut branch and the rest of the map, once it is pasted under these ids."""
    unused = content.unused_link_ids(mindmap)
    loose = (link for link in links if (link.start in ids) != (link.end in ids))
    moved = (replace(k, id=next(unused), start=ids.get(k.start, k.start), end=ids.get(k.end, k.end)) for k in loose)
    return replace(mindmap, links=(*mindmap.links, *(k for k in moved if mindmap.nodes.keys() >= {k.start, k.end})))
