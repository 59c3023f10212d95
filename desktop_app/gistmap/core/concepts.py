"""The edits of a concept map, and its way to and from a tree."""

import math
import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, cycle

from gistmap.core import content, edits
from gistmap.core.branches import COLOURS, settled
from gistmap.core.kinds import PLAIN_GRAPH, PLAIN_TREE
from gistmap.core.mindmap import CENTRE, Branch, Link, MindMap, Node, Point

TOP = 90  # How far below the title the concepts begin.
CONCEPT_TYPE, LABEL_TYPE = 17, 15  # In pixels.
LINE = 9  # Where text wraps, in multiples of its type size.
LONG_WORD = re.compile(r"\b[A-Za-zÀ-ɏЀ-ӿ]{14,34}\b")  # It makes its node wider, and is not cut in two.


def size_of(text: str, type_size: int) -> Point:
    """Generously, as places are chosen where no font is at hand."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text) / max(1, len(text))
    letter = 0.6 + 0.4 * wide
    room = max([int((LINE + 1) / letter), *map(len, LONG_WORD.findall(text))])
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, room)] or [""]
    return (max(map(len, lines)) * letter + 1) * type_size, (1.37 * len(lines) + 0.6) * type_size


def of_graph(title: str, nodes: Sequence[Node], links: Iterable[Link]) -> MindMap:
    """The nodes have their places already, or get them from `engines.concepts.placing`."""
    top = Node(CENTRE, title, children=tuple(node.id for node in nodes), role="title")
    return coloured(MindMap({node.id: node for node in (top, *nodes)}, CENTRE, PLAIN_GRAPH, links=tuple(links)))


def coloured(mindmap: MindMap) -> MindMap:
    pairs = zip(groups(mindmap), cycle(COLOURS.values()), strict=False)
    return mindmap.changed(
        *(replace(mindmap.nodes[k], branch=Branch("right", colour)) for keys, colour in pairs for k in keys)
    )


def groups(mindmap: MindMap) -> list[list[str]]:
    """Of concepts that hang together, each with its head first."""
    parents = spanning(mindmap)
    sizes, heads = dict.fromkeys(parents, 1), set()
    for key, parent in reversed(parents.items()):
        if parent is None or sizes[key] >= max(3, len(parents) // 7):
            heads.add(key)
        else:
            sizes[parent] += sizes[key]
    homes: dict[str, list[str]] = {}
    for key, parent in parents.items():
        homes[key] = homes[parent] if parent and key not in heads else []
        homes[key].append(key)
    return [homes[key] for key in parents if key in heads]


def spanning(mindmap: MindMap, centre: str | None = None) -> dict[str, str | None]:
    """Each concept's parent on a shortest way from the centre, parents first. Each island has a top with none."""
    neighbours = defaultdict(list)
    for link in sorted(mindmap.shown_links, key=lambda link: -link.strength):
        neighbours[link.start].append(link.end)
        neighbours[link.end].append(link.start)
    parents: dict[str, str | None] = {}
    for top in (*filter(None, [centre]), *mindmap.nodes[mindmap.root].children):
        reached = [] if top in parents else [top]
        parents.setdefault(top, None)
        for key in reached:
            for other in neighbours[key]:
                if other not in parents and other != mindmap.root:
                    parents[other] = key
                    reached.append(other)
    return parents


def as_tree(mindmap: MindMap, centre: str | None = None, *, whole: bool = True) -> MindMap:
    """A mind map about one concept, by default the most general. Every link stays, as a cross link.

    Unless it is to be `whole`, a link with no label is left out where a branch takes its place.
    """
    parents = spanning(mindmap, centre)
    if not parents:
        return replace(mindmap, kind=PLAIN_TREE)
    root, children = next(iter(parents)), defaultdict(list)
    for key, parent in list(parents.items())[1:]:
        children[parent or root].append(key)
    nodes = {
        key: replace(mindmap.nodes[key], children=tuple(children[key]), branch=None, at=None, typed=True, pinned=True)
        for key in parents
    }
    x, y = mindmap.nodes[root].at or (0, 0)
    for key in children[root]:
        if parents[key] is None and (at := mindmap.nodes[key].at):  # No link leads to it.
            nodes[key] = replace(nodes[key], at=(at[0] - x, at[1] - y))
    among = (replace(k, typed=True) for k in mindmap.shown_links if mindmap.root not in (k.start, k.end))
    links = tuple(k for k in among if whole or k.label or not (parents[k.start] == k.end or parents[k.end] == k.start))
    return settled(
        replace(
            mindmap,
            nodes=nodes,
            root=root,
            kind=PLAIN_TREE,
            links=links,
            subject=root,
            engine="",
            weakest=0,
            foreign=None,
        )
    )


def as_graph(mindmap: MindMap) -> MindMap:
    """A mind map with its branches as links, and each node level with the middle of its leaves."""
    if mindmap.is_graph:
        return mindmap
    walked, rows = list(mindmap.walk()), dict[str, float]()
    y = TOP
    for node, _ in walked:
        if not node.children:
            height = size_of(node.text, CONCEPT_TYPE)[1] + 20
            rows[node.id], y = y + height / 2, y + round(height)
    for node, _ in reversed(walked):
        if node.children:
            rows[node.id] = (rows[node.children[0]] + rows[node.children[-1]]) / 2
    nodes = {n.id: replace(n, children=(), at=(300 * depth, round(rows[n.id]))) for n, depth in walked}
    labelled = {content.pair_id(link.start, link.end) for link in mindmap.shown_links}
    hung = ((mindmap.parents[node.id], node.id) for node, depth in walked if depth and not node.at)
    stems = (
        Link(f"stem {child}", parent, child) for parent, child in hung if content.pair_id(parent, child) not in labelled
    )
    title = Node(next(edits.unused_ids(mindmap)), mindmap.nodes[mindmap.root].text, children=tuple(nodes))
    return MindMap({title.id: title, **nodes}, title.id, PLAIN_GRAPH, links=(*stems, *mindmap.shown_links))


def flattened(mindmap: MindMap) -> MindMap:
    """What an edit of a tree has hung under a concept becomes a concept near it, with a link from it."""
    if not mindmap.is_graph or all(node.at for node in mindmap.nodes.values() if node.id != mindmap.root):
        return mindmap
    nodes: dict[str, Node] = {}
    taken = [(node.at, size_of(node.text, CONCEPT_TYPE)) for node in mindmap.nodes.values() if node.at]
    links, unused = list(mindmap.links), content.unused_link_ids(mindmap)
    joined = {content.pair_id(link.start, link.end) for link in links}
    for node, depth in mindmap.walk():
        if depth and not node.at:
            parent, size = nodes[mindmap.parents[node.id]], size_of(node.text, CONCEPT_TYPE)
            taken.append((at := _free_place(parent.at or (0, 0), size, taken), size))
            node = replace(node, at=at, branch=parent.branch or node.branch, typed=True, pinned=False)
            if depth > 1 and content.pair_id(parent.id, node.id) not in joined:
                links.append(Link(next(unused), parent.id, node.id))
        nodes[node.id] = replace(node, children=(), folded=False)
    nodes[mindmap.root] = replace(nodes[mindmap.root], children=tuple(nodes)[1:])
    return replace(mindmap, nodes=nodes, links=tuple(links))


def _free_place(near: Point, size: Point, taken: Sequence[tuple[Point, Point]]) -> Point:
    """Below it if there is room, with space for a label between."""
    for ring in count():
        reach = 140 * 1.25**ring
        for turn in sorted(range(-6, 6), key=abs):
            x, y = near[0] + 1.5 * reach * math.sin(turn * math.pi / 6), near[1] + reach * math.cos(turn * math.pi / 6)
            gaps = ((abs(x - a) - (size[0] + w) / 2, abs(y - b) - (size[1] + h) / 2) for (a, b), (w, h) in taken)
            if y >= TOP and all(across > 50 or down > 50 for across, down in gaps):
                return round(x), round(y)
    raise AssertionError


def united(mindmap: MindMap, keys: Sequence[str]) -> MindMap:
    """The first concept takes over the links and the notes of the others."""
    kept, *gone = (key for key in keys if key != mindmap.root)
    links: dict[str, Link] = {}
    for link in sorted(mindmap.links, key=lambda link: (not link.label, -link.strength)):
        start, end = (kept if key in gone else key for key in (link.start, link.end))
        if start != end:
            moved = replace(link, start=start, end=end, typed=link.typed or (start, end) != (link.start, link.end))
            links.setdefault(content.pair_id(start, end) if kept in (start, end) else link.id, moved)
    note = "\n".join(filter(None, (mindmap.nodes[key].note for key in (kept, *gone))))
    return edits.delete(
        replace(content.amend(mindmap, [kept], note=note, typed=True), links=tuple(links.values())), gone
    )
