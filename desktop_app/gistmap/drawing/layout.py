"""Where each node of a map goes. The centre is at the origin."""

from collections.abc import Iterator
from functools import reduce
from itertools import permutations
from typing import Any

from PySide6.QtCore import QRectF

from gistmap.core.branches import CENTRE_COLOUR, colour_of
from gistmap.core.kinds import KINDS
from gistmap.core.mindmap import Link, MindMap, Node, Point, step_numbers
from gistmap.drawing import pictures
from gistmap.drawing.labels import caption_size, label
from gistmap.drawing.layouts.arrangement import BADGE_RADIUS, Inherited, Shape, Subtree, arrangement_of, nearest
from gistmap.drawing.style import CONCEPT, TITLE, in_notes

MOST_CLEARED = 100  # Only so many floating topics are moved clear, as each is checked against all before it.
FAMILY_GAP = 2  # Above and below a node's children, so that cousins stand further apart than siblings.
SIGHT = 1500  # How far an arrow key reaches to a node of another branch.
CLEARANCE = 10  # Between a floating topic and anything else.


class Layout:
    """The nodes that are not folded away. Given the layout of an earlier map, it reuses what has not changed."""

    def __init__(
        self, mindmap: MindMap, *, top: str | None = None, outline: bool = False, earlier: "Layout | None" = None
    ) -> None:
        self.map, self.top, self.outline = mindmap, top or mindmap.root, outline
        arrangement = arrangement_of("outline" if outline else mindmap.layout)
        arrangement = arrangement if self.top == mindmap.root else arrangement.for_focus()
        self.on_stems = _on_stems(mindmap) if arrangement.labels_stems else {}
        self._subtrees = earlier._unchanged_in(self) if earlier else {}
        is_same_view = earlier and (earlier.top, earlier.map.layout) == (self.top, mindmap.layout)
        self.link_ways: dict[Link, Any] = earlier.link_ways if earlier and is_same_view else {}
        self.routes: list[Any] | None = None  # Both are kept here by `routing`.
        self._tiers = (TITLE, CONCEPT) if mindmap.is_graph and not outline else arrangement.tiers
        inherited = Inherited(self._tiers[0], 0, colour_of(mindmap, self.top) if top else CENTRE_COLOUR, arrangement)
        self.tops = [Shape(self._built(mindmap.nodes[self.top], inherited), 0, 0)]
        for node in map(mindmap.nodes.__getitem__, () if outline else mindmap.nodes[self.top].children):
            if node.at:
                self.tops.append(self._clear(Shape(self._built(node, self._below(inherited, node)), *node.at)))
        self._tops = {shape.node.id: shape for shape in self.tops}
        self.size = sum(shape.subtree.size for shape in self.tops)
        self.bounds = reduce(QRectF.united, (shape.extent for shape in self.tops))

    def get(self, key: str | None) -> Shape | None:
        shape = self.nearest_shown(key) if key is not None and key in self.map.nodes else None
        return shape if shape and shape.node.id == key else None

    def __getitem__(self, key: str) -> Shape:
        if (shape := self.get(key)) is None:
            raise KeyError(key)
        return shape

    def __iter__(self) -> Iterator[Shape]:
        return (shape for top in self.tops for shape in top.walk())

    def nearest_shown(self, key: str) -> Shape | None:
        """The node, or the folded one that hides it."""
        shape = None
        for ancestor in reversed(self.map.lineage(key)):
            if ancestor in self._tops:
                shape = self._tops[ancestor]
            elif shape and shape.subtree.children:
                x, y = shape.subtree.offsets[shape.subtree.children.index(subtree := self._subtrees[ancestor])]
                shape = Shape(subtree, shape.x + x, shape.y + y, shape)
        return shape

    def reaching(self, area: QRectF, *, larger_than: int = 0) -> Iterator[Shape]:
        """The shapes whose branches reach into the area, parents first. Only the larger branches are entered."""
        left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
        stack = [shape for shape in reversed(self.tops) if shape.extent.intersects(area)]
        while stack:
            yield (shape := stack.pop())
            if shape.subtree.size > larger_than:
                for child, (x, y) in zip(shape.subtree.children, shape.subtree.offsets, strict=True):
                    x, y = x + shape.x, y + shape.y
                    is_level = top < y + child.bottom and y + child.top < bottom
                    if is_level and left < x + child.right and x + child.left < right:
                        stack.append(Shape(child, x, y, shape))

    def within(self, area: QRectF) -> Iterator[Shape]:
        return (shape for shape in self.reaching(area) if shape.rect.intersects(area))

    def neighbour(self, key: str, step: Point) -> str:
        """The node that an arrow key leads to, which is the same node if there is none that way."""
        shape, tops = self[key], self.tops
        near = self.within(shape.rect.adjusted(-SIGHT, -SIGHT, SIGHT, SIGHT))
        to = nearest(shape, tops, step) if self.map.is_graph else shape.arrangement.neighbour(shape, step, tops, near)
        return (to or shape).node.id

    def _unchanged_in(self, later: "Layout") -> dict[str, Subtree]:
        old, mindmap = self.map.nodes, later.map
        relinked = {key for key, _ in self.on_stems.items() ^ later.on_stems.items()}
        stale = mindmap.with_ancestors([*relinked, *[k for k, node in mindmap.nodes.items() if old.get(k) is not node]])
        kept = dict(self._subtrees) if mindmap.kind == self.map.kind else {}
        for key in stale:
            kept.pop(key, None)
        return kept

    def _below(self, above: Inherited, node: Node, number: int = 0) -> Inherited:
        level = min(above.level + 1, len(self._tiers) - 1)
        colour = node.style.colour or (node.branch.colour if node.branch else above.colour)
        caption = self.on_stems[node.id].label if node.id in self.on_stems else ""
        is_noted = KINDS[self.map.kind].has_facts or node.role == "fact"
        tier = in_notes(self._tiers[level], node.role) if is_noted and not self.map.is_graph else self._tiers[level]
        return Inherited(tier, level, colour, above.arrangement.for_child(node), caption, number)

    def _built(self, node: Node, inherited: Inherited) -> Subtree:
        nodes, built = self.map.nodes, self._subtrees
        if inherited.level == 0 and node.style.colour:
            inherited = inherited._replace(colour=node.style.colour)
        pending, order = [(node, inherited)], []
        for parent, above in pending:
            if (old := built.get(parent.id)) is None or old.inherited != above:
                children = [] if parent.folded and parent.id != self.top else [nodes[key] for key in parent.children]
                if parent.id == self.top and not self.outline:
                    children = [child for child in children if not child.at]
                order.append((parent, above, children))
                numbers = step_numbers(children)
                pending += [(child, self._below(above, child, numbers.get(child.id, 0))) for child in children]
        for parent, above, children in reversed(order):
            built[parent.id] = _subtree(parent, above, [built[child.id] for child in children])
        return built[node.id]

    def _clear(self, floating: Shape) -> Shape:
        """Move a floating topic outwards until it is clear of the branches that have grown into its place."""
        while len(self.tops) < MOST_CLEARED:
            room = floating.extent.adjusted(-CLEARANCE, -CLEARANCE, CLEARANCE, CLEARANCE)
            near = list(self.reaching(room))
            brackets = [area.translated(shape.x, shape.y) for shape in near for area in shape.subtree.brackets.values()]
            if not (taken := list(filter(room.intersects, [*(shape.rect for shape in near), *brackets]))):
                break
            right, left = max(rect.right() for rect in taken), min(rect.left() for rect in taken)
            floating.x += right - room.left() + 1 if floating.x >= 0 else left - room.right() - 1
        return floating


def _subtree(node: Node, inherited: Inherited, children: list[Subtree]) -> Subtree:
    tier = inherited.tier
    text, icons = label(node.text, tier, node.style, node.runs), len(node.icons) + len(pictures.marks_of(node))
    icons += bool(inherited.number)
    width, height = text.width + icons * pictures.icon_step(tier), text.height
    if node.picture:
        _, size = pictures.image(node.picture)
        width, height = max(width, size.width()), height + size.height() + tier.padding[1]
    width, height = width + 2 * tier.padding[0], height + 2 * tier.padding[1]
    outer = width / 2 + (2 * BADGE_RADIUS + 2 if node.children else 0)
    left, right = (-width / 2, outer) if inherited.arrangement.direction > 0 else (-outer, width / 2)
    bottom = (max(height, caption_size(inherited.caption)[1]) if inherited.caption else height) / 2
    tree = Subtree(node, inherited, text, width, height, left, -bottom, right, bottom)
    if children:
        inherited.arrangement.place(tree, children)
        for child, (x, y) in zip(tree.children, tree.offsets, strict=True):
            tree.left, tree.top = min(tree.left, x + child.left), min(tree.top, y + child.top - FAMILY_GAP)
            tree.right, tree.bottom = max(tree.right, x + child.right), max(tree.bottom, y + child.bottom + FAMILY_GAP)
            tree.size += child.size
    return tree


def _on_stems(mindmap: MindMap) -> dict[str, Link]:
    """The labelled links between a child and its parent, by the child's id. Each is drawn on the child's stem."""
    ends = [(link, pair) for link in mindmap.shown_links for pair in permutations((link.start, link.end)) if link.label]
    return {key: link for link, (key, up) in ends if mindmap.parents.get(key) == up and not mindmap.nodes[key].at}
