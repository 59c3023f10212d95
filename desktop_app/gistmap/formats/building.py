"""What every reader and writer of another program's maps has to do."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from gistmap.core import concepts
from gistmap.core.branches import settled
from gistmap.core.mindmap import Link, MindMap, Node, Side
from gistmap.core.workbook import Workbook
from gistmap.formats import limits

DEEP_FLOATING = "places of floating subtopics"  # Here only a child of the centre can float.
_THEIRS = "#"  # Before an id that the file gave.


class Builder:
    """Takes nodes with their parents first. They count as the person's own, so no proposal changes them."""

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self._children: dict[str, list[str]] = defaultdict(list)
        self._depths: dict[str | None, int] = {None: -1}
        self._sides: dict[str, Side] = {}

    def add(self, node: Node, parent: str | None, side: Side | None = None) -> str:
        """`node.id` is the file's, which may be empty or used twice. The result is the map's."""
        key = self.key(node.id) if node.id and self.key(node.id) not in self.nodes else f"n{len(self.nodes)}"
        self._depths[key] = self._depths[parent] + 1
        if self._depths[key] > limits.DEPTH:
            raise limits.too_deep()
        limits.check_nodes(len(self.nodes))
        self.nodes[key] = node
        if parent is not None:
            self._children[parent].append(key)
        if side:
            self._sides[key] = side
        return key

    @staticmethod
    def key(their_id: str) -> str:
        return _THEIRS + their_id

    def finish(self, links: Iterable[Link] = ()) -> MindMap:
        root = next(iter(self.nodes))
        for key, node in self.nodes.items():
            children, depth = tuple(self._children.get(key, ())), self._depths[key]
            folded, at = node.folded and bool(children and depth), node.at if depth == 1 else None
            self.nodes[key] = replace(node, id=key, children=children, typed=True, pinned=True, folded=folded, at=at)
        mindmap = settled(MindMap(self.nodes, root, links=tuple(links)))
        mains = (mindmap.nodes[key] for key in mindmap.nodes[root].children if key in self._sides)
        return mindmap.changed(
            *(replace(n, branch=replace(n.branch, side=self._sides[n.id])) for n in mains if n.branch)
        )


def file_ids(keys: Iterable[str], fresh: Callable[[int], str], used: set[str], valid: str = ".+") -> dict[str, str]:
    """A node keeps the id that its file gave it, where that is `valid` and not `used`. It adds to `used`."""
    ids = {key: key[1:] if key.startswith(_THEIRS) and re.fullmatch(valid, key[1:]) else "" for key in keys}
    ids = {key: "" if theirs in used else theirs for key, theirs in ids.items()}
    used.update(ids.values())
    unused = (name for number in count(1) if (name := fresh(number)) not in used)
    ids = {key: theirs or next(unused) for key, theirs in ids.items()}
    used.update(ids.values())
    return ids


def as_tree(mindmap: MindMap) -> MindMap:
    return concepts.as_tree(mindmap) if mindmap.is_graph else mindmap


def own_markup(owner: Node | Link | MindMap, format: str) -> str | None:
    return owner.foreign.markup if owner.foreign and owner.foreign.format == format else None


def with_markup(node: Node, markup: str, lost: Iterable[str] = (), **fields: Any) -> Node:
    """The node keeps this in place of its old markup. What the change has `lost` is reported by later saves."""
    assert node.foreign
    return replace(node, foreign=replace(node.foreign, markup=markup, extras=(*node.foreign.extras, *lost), **fields))


def each_sheet(mindmap: MindMap, change: Callable[[MindMap], MindMap]) -> MindMap:
    book = Workbook.of(mindmap)
    return replace(book, sheets=tuple(map(change, book.sheets))).as_map()


def has_extra(node: Node, extra: str) -> bool:
    return node.foreign is not None and extra in node.foreign.extras


def nested(root: str, parts: Callable[[str], Iterable[str | list[str]]]) -> Iterator[str]:
    """Text in order, without recursion. `parts` gives a node's text, and lists of the nodes that go between."""
    stack: list[str | list[str]] = [[root]]
    while stack:
        if isinstance(top := stack.pop(), str):
            yield top
        elif len(top) == 1:
            stack += reversed(list(parts(top[0])))
        else:
            stack += ([key] for key in reversed(top))


def colour(value: object) -> str:
    """As "#rrggbb", from that with or without an alpha, or from "#rgb". Anything else is none."""
    text = str(value).lower()
    if re.fullmatch("#[0-9a-f]{3}", text):
        return "#" + "".join(digit * 2 for digit in text[1:])
    return text[:7] if re.fullmatch("#[0-9a-f]{6}(?!00$)(?:[0-9a-f]{2})?", text) else ""


def number(value: object) -> float:
    match = re.match(r"-?\d{1,7}(?:\.\d+)?", str(value))
    return round(float(match[0])) if match else 0
