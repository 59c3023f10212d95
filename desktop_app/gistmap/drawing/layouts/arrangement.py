"""What a layout implements, and the subtrees and shapes that it works on."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple, cast

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath

from gistmap.core import edits
from gistmap.core.mindmap import MindMap, Node, Point, Side
from gistmap.drawing.labels import Label
from gistmap.drawing.layouts import stems
from gistmap.drawing.style import TIERS, Tier

BADGE_RADIUS = 9
INDENT = 28
MARK = 60  # The length of the line that shows where a dragged node would land.


class Inherited(NamedTuple):
    """All that a subtree takes from its ancestors."""

    tier: Tier
    level: int  # The index of the tier.
    colour: str
    arrangement: "Arrangement"  # Of the node's children.
    caption: str = ""  # The label of a link that runs along the node's stem.
    number: int = 0  # The node's place in a sequence.


@dataclass(eq=False, slots=True)
class Subtree:
    """A branch laid out by itself, with its top node at the origin. An edit rebuilds only the subtrees around it."""

    node: Node
    inherited: Inherited
    label: Label
    width: float  # Of the node.
    height: float
    left: float  # Of the whole branch.
    top: float
    right: float
    bottom: float
    size: int = 1
    children: list["Subtree"] = field(default_factory=list)
    offsets: list[Point] = field(default_factory=list)
    brackets: dict[int, QRectF] = field(default_factory=dict)  # The area of each summary's bracket, by its index.
    cache: dict[object, Any] = field(default_factory=dict)  # What painting keeps between frames.


@dataclass(eq=False, slots=True)
class Shape:
    """A subtree at its place on the map."""

    subtree: Subtree
    x: float  # Of the node's middle.
    y: float
    parent: "Shape | None" = None

    @property
    def node(self) -> Node:
        return self.subtree.node

    @property
    def tier(self) -> Tier:
        return self.subtree.inherited.tier

    @property
    def arrangement(self) -> "Arrangement":
        return self.subtree.inherited.arrangement

    @property
    def rect(self) -> QRectF:
        width, height = self.subtree.width, self.subtree.height
        return QRectF(self.x - width / 2, self.y - height / 2, width, height)

    @property
    def extent(self) -> QRectF:
        """The area of the node and its descendants."""
        tree = self.subtree
        return QRectF(self.x + tree.left, self.y + tree.top, tree.right - tree.left, tree.bottom - tree.top)

    @property
    def badge(self) -> QPointF:
        """The middle of the button that folds the node."""
        return QPointF(self.x + self.arrangement.direction * (self.subtree.width / 2 + BADGE_RADIUS + 1), self.y)

    @property
    def children(self) -> list["Shape"]:
        pairs = zip(self.subtree.children, self.subtree.offsets, strict=True)
        return [Shape(child, self.x + x, self.y + y, self) for child, (x, y) in pairs]

    def walk(self) -> Iterator["Shape"]:
        """The shape and its descendants, parents first."""
        stack = [self]
        while stack:
            yield (shape := stack.pop())
            stack += shape.children[::-1]


Shapes = Iterable[Shape]


class DropTarget(NamedTuple):
    parent: Shape
    mark: QLineF  # The line that previews the drop.
    sibling: Shape | None = None
    is_after: bool = False  # Whether the drop goes after the sibling, and not before it.
    side: Side | None = None

    def position(self, dragged: Collection[str] = ()) -> int | None:
        staying = [key for key in self.parent.node.children if key not in dragged]
        return staying.index(self.sibling.node.id) + self.is_after if self.sibling else None


class Arrangement(ABC):
    """How a node's children are placed, joined to it and reached. The defaults suit children in a column."""

    direction = 1  # It is -1 where a branch grows to the left.
    tiers: tuple[Tier, ...] = TIERS
    bends = (0.45, 0.25), (0.6, 0.0)  # A stem's control points, in shares of its run and rise from each end.
    labels_stems = False  # Whether a link between a parent and its child is drawn as a label on the stem.

    def for_child(self, node: Node) -> "Arrangement":
        return self

    def for_focus(self) -> "Arrangement":
        """The arrangement of a branch that is shown without the rest of the map."""
        return self

    @abstractmethod
    def place(self, parent: Subtree, children: list[Subtree]) -> None:
        """Add to the parent's `children` and `offsets`, so that no two subtrees overlap."""

    @abstractmethod
    def stem_ends(self, parent: Subtree, index: int) -> tuple[Point, Point]:
        """Where the line to a child starts and ends, with the parent at the origin."""

    def stem(self, parent: Subtree, index: int, start: QPointF, end: QPointF) -> QPainterPath:
        """The line to a child, as an outline to fill."""
        if index in parent.brackets:
            return stems.bracket(end, parent.brackets[index])
        return stems.tapered(start, end, self.bends, parent.children[index].inherited.tier.stem)

    def neighbour(self, shape: Shape, step: Point, tops: list[Shape], nearby: Shapes) -> Shape | None:
        """The node that an arrow key leads to. `tops` are the centre and the floating topics."""
        siblings = shape.parent.children if shape.parent else []
        return nearest(shape, siblings, step) or nearest(shape, [*nearby, *tops], step)

    def move(self, mindmap: MindMap, keys: tuple[str, ...], child: Shape, step: Point) -> tuple[str, MindMap]:
        """The name and the result of the edit that Ctrl and an arrow make on a child and the rest of the selection."""
        if step[1]:
            return "Reorder", edits.reorder(mindmap, keys, int(step[1]), by_side=False)
        if step[0] == self.direction:
            return "Demote", edits.demote(mindmap, keys, by_side=False)
        return "Promote", edits.promote(mindmap, keys)

    def adopts(self, shape: Shape, point: QPointF) -> bool:
        """Whether a drop near the node makes a child of it, and not a sibling."""
        return shape.rect.contains(point)

    def drop_target(self, parent: Shape, children: list[Shape], point: QPointF) -> DropTarget:
        """Where a drop lands among the children that are not being dragged. A drop on the parent comes last."""
        if not children:
            start = self.first_mark(parent)
            return DropTarget(parent, QLineF(start, start + QPointF(self.direction * MARK, 0)))
        below = None if parent.rect.contains(point) else next((s for s in children if s.y > point.y()), None)
        beside = below or children[-1]
        x = beside.x - self.direction * beside.subtree.width / 2
        y = beside.extent.top() - beside.tier.gap / 2 if below else beside.extent.bottom() + beside.tier.gap / 2
        return DropTarget(parent, QLineF(x, y, x + self.direction * MARK, y), beside, not below)

    def first_mark(self, parent: Shape) -> QPointF:
        """Where the preview of a node's first child starts."""
        return parent.rect.bottomLeft() + QPointF(INDENT, 6)


def arrangement_of(layout: str) -> Arrangement:
    return cast(Arrangement, import_module(f"{__package__}.{layout.replace('-', '_')}").ARRANGEMENT)


def nearest(shape: Shape, others: Shapes, step: Point) -> Shape | None:
    """The nearest of the others in the direction of the step. One in line with the shape, or of its tier, is nearer."""

    def cost(other: Shape) -> float:
        x, y, width = other.x - shape.x, other.y - shape.y, (shape.subtree.width + other.subtree.width) / 2
        gap = x * step[0] - width if step[0] else y * step[1] - (shape.subtree.height + other.subtree.height) / 2
        aside = abs(y) if step[0] else max(0, abs(x) - width)
        return math.inf if gap < -1 else gap + 3 * aside + 40 * (other.tier is not shape.tier)

    return min((other for other in others if cost(other) < math.inf), key=cost, default=None)
