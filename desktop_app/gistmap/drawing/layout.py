"""Where each node goes. Every branch has a band of its own, so nothing can overlap."""

from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF

from gistmap.core.mindmap import CENTRE_COLOUR, MindMap, Node
from gistmap.drawing.labels import Label, label
from gistmap.drawing.style import Tier, tier

BADGE_RADIUS = 9
FAMILY_GAP = 4  # Added around a node's children, so that cousins stand further apart than siblings.


@dataclass(eq=False, slots=True)
class Shape:
    node: Node
    parent: "Shape | None"
    look: Tier
    label: Label
    colour: str
    direction: int  # 1 if it grows to the right, -1 to the left.
    width: float
    height: float
    x: float = 0  # Of its middle. The centre is at the origin.
    y: float = 0
    band: float = 0  # The height of it and all below it.
    children: list["Shape"] = field(default_factory=list)

    @property
    def rect(self) -> QRectF:
        return QRectF(self.x - self.width / 2, self.y - self.height / 2, self.width, self.height)

    @property
    def badge(self) -> QPointF:
        """The middle of the button that folds it."""
        return QPointF(self.x + self.direction * (self.width / 2 + BADGE_RADIUS + 1), self.y)


Layout = dict[str, Shape]  # The nodes that are not folded away, parents first.


def lay_out(mindmap: MindMap) -> Layout:
    shapes: Layout = {}
    for node, depth in mindmap.walk(into_folds=False):
        parent = shapes[mindmap.parents[node.id]] if depth else None
        colour, direction = (parent.colour, parent.direction) if parent else (CENTRE_COLOUR, 1)
        if node.branch:
            colour, direction = node.branch.colour, 1 if node.branch.side == "right" else -1
        look = tier(depth)
        text = label(node.text, look)
        width, height = text.width + 2 * look.padding[0], text.height + 2 * look.padding[1]
        shapes[node.id] = Shape(node, parent, look, text, colour, direction, width, height)
        if parent:
            parent.children.append(shapes[node.id])
    for shape in reversed(shapes.values()):
        shape.band = max(shape.height, _stack_height(shape.children) + FAMILY_GAP)
    for shape in shapes.values():
        for direction in (shape.direction,) if shape.parent else (1, -1):
            _stack(shape, [child for child in shape.children if child.direction == direction])
    return shapes


def bounds(layout: Layout) -> QRectF:
    whole = QRectF()
    for shape in layout.values():
        whole |= shape.rect
    return whole.adjusted(-2 * BADGE_RADIUS, 0, 2 * BADGE_RADIUS, 0)


def _stack_height(shapes: list[Shape]) -> float:
    return sum(shape.band + shape.look.gap for shape in shapes) - (shapes[0].look.gap if shapes else 0)


def _stack(parent: Shape, children: list[Shape]) -> None:
    height = _stack_height(children)
    top = parent.y - height / 2
    for child in children:
        reach = child.look.reach + min(60, height / 25)  # A tall fan needs room to open.
        child.x = parent.x + child.direction * (parent.width / 2 + reach + child.width / 2)
        child.y = top + child.band / 2
        top += child.band + child.look.gap
