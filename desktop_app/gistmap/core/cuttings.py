"""Branches on their way from one place to another. A cutting is a map whose centre only holds them together."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from gistmap.core import content, edits
from gistmap.core.branches import settled
from gistmap.core.mindmap import Link, MindMap, Node, Side

_HOLDER = ""


def cutting(mindmap: MindMap, keys: Collection[str]) -> MindMap:
    tops = mindmap.tops(keys)
    nodes = {node.id: replace(node, branch=None, at=None) for top in tops for node, _ in mindmap.walk(top)}
    links = tuple(link for link in mindmap.shown_links if link.start in nodes and link.end in nodes)
    return replace(holding(nodes.values(), tops), links=links)


def holding(nodes: Iterable[Node], tops: Iterable[str]) -> MindMap:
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
    return holding((Node(key, text, children=tuple(families[key]), typed=True) for key, text in pairs), tops)


def plant(
    mindmap: MindMap, piece: MindMap, parent: str, index: int | None = None, side: Side | None = None, *, tied: bool
) -> tuple[MindMap, dict[str, str]]:
    """The map with the cutting in it, and the id that each of its nodes has there.

    A cutting is `tied` if it is from this map's document. Another's passages would mean nothing here, so they
    become notes.
    """
    new = [node for node, depth in piece.walk() if depth]
    unused = (key for key in edits.unused_ids(mindmap) if key not in piece.nodes)
    own = {node.id for node in new if (tied and node.source) or node.foreign} - mindmap.nodes.keys()
    ids = {node.id: node.id if node.id in own else next(unused) for node in new}
    nodes = []
    for node in new:
        node = replace(node, id=ids[node.id], children=tuple(ids[c] for c in node.children), branch=None, pinned=True)
        nodes.append(node if tied else replace(node, note=node.exported_note, source=None, typed=True))
    tops = [ids[key] for key in piece.nodes[piece.root].children]
    planted = edits.attach(mindmap.changed(*nodes), tops, parent, index, side)
    links = content.unused_link_ids(mindmap)
    added = (
        Link(next(links), ids[k.start], ids[k.end], k.label, k.source if tied else None, foreign=k.foreign)
        for k in piece.links
    )
    return replace(planted, links=(*mindmap.links, *added), deleted=mindmap.deleted - set(ids.values())), ids


def rejoin(mindmap: MindMap, links: Iterable[Link], ids: Mapping[str, str]) -> MindMap:
    """With the links that ran from a cut branch to the rest of the map, now that it is planted under these ids."""
    unused = content.unused_link_ids(mindmap)
    loose = (link for link in links if (link.start in ids) != (link.end in ids))
    moved = (replace(k, id=next(unused), start=ids.get(k.start, k.start), end=ids.get(k.end, k.end)) for k in loose)
    return replace(mindmap, links=(*mindmap.links, *(k for k in moved if mindmap.nodes.keys() >= {k.start, k.end})))
