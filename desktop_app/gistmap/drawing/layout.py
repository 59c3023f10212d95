"""Where each node of a map goes. The centre is at the origin."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from PySide6.QtCore import QPointF, QRectF

from gistmap.core.branches import CENTRE_COLOUR, colour_of
from gistmap.core.mindmap import Link, MindMap, Node
from gistmap.drawing import blocks
from gistmap.drawing.blocks import BADGE_RADIUS, Block, Flow, Setting
from gistmap.drawing.style import CONCEPT, OUTLINE_TIERS, TIERS, TITLE, Tier

_FLOWS: dict[str, Flow] = {"balanced": "both", "rightward": "right", "downward": "row"}
MOST_CLEARED = 100  # Further floating topics stay where they were put, as each is checked against all before it.
CLEARANCE = 10  # Between a floating topic and anything else.


@dataclass(eq=False, slots=True)
class Shape:
    """A block at its place."""

    block: Block
    x: float  # Of the node's middle.
    y: float
    parent: "Shape | None" = None

    @property
    def node(self) -> Node:
        return self.block.node

    @property
    def look(self) -> Tier:
        return self.block.setting.look

    @property
    def flow(self) -> Flow:
        return self.block.setting.flow

    @property
    def direction(self) -> int:
        """-1 if it grows to the left, and otherwise 1."""
        return -1 if self.flow == "left" else 1

    @property
    def rect(self) -> QRectF:
        width, height = self.block.width, self.block.height
        return QRectF(self.x - width / 2, self.y - height / 2, width, height)

    @property
    def extent(self) -> QRectF:
        """Of it and all below it."""
        block = self.block
        return QRectF(self.x + block.left, self.y + block.top, block.right - block.left, block.bottom - block.top)

    @property
    def badge(self) -> QPointF:
        """The middle of the button that folds it."""
        return QPointF(self.x + self.direction * (self.block.width / 2 + BADGE_RADIUS + 1), self.y)

    @property
    def children(self) -> list["Shape"]:
        pairs = zip(self.block.children, self.block.offsets, strict=True)
        return [Shape(child, self.x + x, self.y + y, self) for child, (x, y) in pairs]


class Layout:
    """The nodes that are not folded away. Given the layout of an earlier map, it reuses what has not changed."""

    def __init__(
        self, mindmap: MindMap, *, top: str | None = None, outline: bool = False, earlier: "Layout | None" = None
    ) -> None:
        self.map, self.top, self.outline = mindmap, top or mindmap.root, outline
        is_fan = not outline and mindmap.layout != "downward"
        self.on_stems = _on_stems(mindmap) if is_fan else {}
        self._blocks = earlier._unchanged_in(self) if earlier else {}
        is_same_view = earlier and (earlier.top, earlier.map.layout) == (self.top, mindmap.layout)
        self.remembered: dict[Link, Any] = earlier.remembered if earlier and is_same_view else {}  # By routing.
        self._tiers = OUTLINE_TIERS if outline else (TITLE, CONCEPT) if mindmap.is_concept else TIERS
        flow: Flow = "outline" if outline else _FLOWS[mindmap.layout]
        flow = "right" if flow == "both" and self.top != mindmap.root else flow
        setting = Setting(self._tiers[0], 0, colour_of(mindmap, self.top) if top else CENTRE_COLOUR, flow)
        self.tops = [Shape(self._built(mindmap.nodes[self.top], setting), 0, 0)]
        for node in map(mindmap.nodes.__getitem__, () if outline else mindmap.nodes[self.top].children):
            if node.at:
                self.tops.append(self._clear(Shape(self._built(node, self._below(setting, node)), *node.at)))

    def get(self, key: str | None) -> Shape | None:
        if key is None or key not in self.map.nodes:
            return None
        path = []
        while key not in self._tops:
            if (parent := self.map.parents.get(key)) is None or self._is_closed(self.map.nodes[parent]):
                return None
            path.append(key)
            key = parent
        shape = self._tops[key]
        for block in (self._blocks[key] for key in reversed(path)):
            x, y = shape.block.offsets[shape.block.children.index(block)]
            shape = Shape(block, shape.x + x, shape.y + y, shape)
        return shape

    def __getitem__(self, key: str) -> Shape:
        if (shape := self.get(key)) is None:
            raise KeyError(key)
        return shape

    def __iter__(self) -> Iterator[Shape]:
        """Parents first."""
        stack = self.tops[::-1]
        while stack:
            yield (shape := stack.pop())
            stack += shape.children[::-1]

    def nearest_shown(self, key: str) -> Shape | None:
        """The node, or the folded one that hides it."""
        folds = [other for other in self.map.lineage(key) if self._is_closed(self.map.nodes[other])]
        return next(filter(None, map(self.get, [key, *folds])), None)

    def reaching(self, area: QRectF, *, larger_than: int = 0) -> Iterator[Shape]:
        """The shapes whose branches reach into the area, parents first. Only the larger branches are entered."""
        left, top, right, bottom = area.left(), area.top(), area.right(), area.bottom()
        stack = [shape for shape in reversed(self.tops) if shape.extent.intersects(area)]
        while stack:
            yield (shape := stack.pop())
            if shape.block.size > larger_than:
                for child, (x, y) in zip(shape.block.children, shape.block.offsets, strict=True):
                    x, y = x + shape.x, y + shape.y
                    is_level = top < y + child.bottom and y + child.top < bottom
                    if is_level and left < x + child.right and x + child.left < right:
                        stack.append(Shape(child, x, y, shape))

    def within(self, area: QRectF) -> Iterator[Shape]:
        return (shape for shape in self.reaching(area) if shape.rect.intersects(area))

    @property
    def size(self) -> int:
        return sum(shape.block.size for shape in self.tops)

    @cached_property
    def bounds(self) -> QRectF:
        whole = QRectF()
        for shape in self.tops:
            whole |= shape.extent
        return whole

    @cached_property
    def _tops(self) -> dict[str, Shape]:
        return {shape.node.id: shape for shape in self.tops}

    def _is_closed(self, node: Node) -> bool:
        return node.folded and node.id != self.top

    def _unchanged_in(self, later: "Layout") -> dict[str, Block]:
        old, mindmap = self.map.nodes, later.map
        relinked = {key for key, _ in self.on_stems.items() ^ later.on_stems.items()}
        stale = mindmap.with_ancestors([*relinked, *[k for k, node in mindmap.nodes.items() if old.get(k) is not node]])
        kept = dict(self._blocks)
        for key in stale:
            kept.pop(key, None)
        return kept

    def _below(self, above: Setting, node: Node) -> Setting:
        flow, level = above.flow, min(above.level + 1, len(self._tiers) - 1)
        if node.branch and flow == "both":
            flow = node.branch.side
        colour = node.style.colour or (node.branch.colour if node.branch else above.colour)
        caption = self.on_stems[node.id].label if node.id in self.on_stems else ""
        return Setting(self._tiers[level], level, colour, "list" if flow == "row" else flow, caption)

    def _built(self, node: Node, setting: Setting) -> Block:
        nodes, built = self.map.nodes, self._blocks
        if setting.level == 0 and node.style.colour:
            setting = setting._replace(colour=node.style.colour)
        pending, order = [(node, setting)], []
        for parent, above in pending:
            if (old := built.get(parent.id)) is None or old.setting != above:
                children = [] if self._is_closed(parent) else [nodes[key] for key in parent.children]
                if parent.id == self.top and not self.outline:
                    children = [child for child in children if not child.at]
                order.append((parent, above, children))
                pending += [(child, self._below(above, child)) for child in children]
        for parent, above, children in reversed(order):
            built[parent.id] = blocks.build(parent, above, [built[child.id] for child in children])
        return built[node.id]

    def _clear(self, floating: Shape) -> Shape:
        """Moved outwards just as far as frees it of the branches that have grown into its place."""
        while len(self.tops) < MOST_CLEARED:
            room = floating.extent.adjusted(-CLEARANCE, -CLEARANCE, CLEARANCE, CLEARANCE)
            taken = [rect for shape in self.reaching(room) for rect in _covered(shape) if rect.intersects(room)]
            if not taken:
                break
            if floating.x >= 0:
                floating.x += max(rect.right() for rect in taken) - room.left() + 1
            else:
                floating.x -= room.right() - min(rect.left() for rect in taken) + 1
        return floating


def _covered(shape: Shape) -> Iterator[QRectF]:
    """By the node, and by the brackets among its children."""
    yield shape.rect
    for index, (top, bottom) in shape.block.brackets.items():
        summary = shape.children[index]
        middle = summary.x - summary.direction * (summary.block.width + blocks.BRACKET) / 2
        yield QRectF(middle - blocks.BRACKET / 2, shape.y + top, blocks.BRACKET, bottom - top)


def _on_stems(mindmap: MindMap) -> dict[str, Link]:
    """By the child, the links that join a child and its parent. They are drawn as a label on its stem."""
    found = {}
    for link in mindmap.shown_links:
        for child, parent in ((link.start, link.end), (link.end, link.start)):
            if mindmap.parents.get(child) == parent and not mindmap.nodes[child].at and link.label:
                found[child] = link
    return found
