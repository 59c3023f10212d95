"""Top down: the main branches stand in a row under the centre, each above an indented list of its descendants."""

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainterPath

from gistmap.core.mindmap import MindMap, Node, Point
from gistmap.drawing.layouts import stems
from gistmap.drawing.layouts.arrangement import INDENT, Arrangement, DropTarget, Shape, Shapes, Subtree, nearest

COLUMN_GAP = 8


class Row(Arrangement):
    bends = (0.25, 0.45), (0.0, 0.7)

    def for_child(self, node: Node) -> Arrangement:
        return _LIST

    def place(self, parent: Subtree, children: list[Subtree]) -> None:
        width = sum(child.right - child.left for child in children) + COLUMN_GAP * (len(children) - 1)
        x, y = -width / 2, parent.height / 2 + children[0].inherited.tier.reach + min(60, width / 40)
        for child in children:
            parent.offsets.append((x - child.left, y + child.height / 2))
            x += child.right - child.left + COLUMN_GAP
        parent.children = children

    def stem_ends(self, parent: Subtree, index: int) -> tuple[Point, Point]:
        x, y = parent.offsets[index]
        return (0, parent.height / 2 - 12), (x, y - parent.children[index].height / 2 + 1)

    def move(self, mindmap: MindMap, keys: tuple[str, ...], child: Shape, step: Point) -> tuple[str, MindMap]:
        return super().move(mindmap, keys, child, (step[1], step[0]))

    def drop_target(self, parent: Shape, children: list[Shape], point: QPointF) -> DropTarget:
        if not children:
            return super().drop_target(parent, children, point)
        right = None if parent.rect.contains(point) else next((s for s in children if s.x > point.x()), None)
        beside = right or children[-1]
        x = beside.extent.left() - COLUMN_GAP / 2 if right else beside.extent.right() + COLUMN_GAP / 2
        return DropTarget(parent, QLineF(x, beside.rect.top(), x, beside.rect.bottom()), beside, not right)


class IndentedList(Arrangement):
    def place(self, parent: Subtree, children: list[Subtree]) -> None:
        x, y = INDENT - parent.width / 2, parent.height / 2 + 2
        for child in children:
            y += child.inherited.tier.gap
            parent.offsets.append((x + child.width / 2, y - child.top))
            y += child.bottom - child.top
        parent.children = children

    def stem_ends(self, parent: Subtree, index: int) -> tuple[Point, Point]:
        x, y = parent.offsets[index]
        return (INDENT / 2 - parent.width / 2, parent.height / 2 - 1), (x - parent.children[index].width / 2 + 1, y)

    def stem(self, parent: Subtree, index: int, start: QPointF, end: QPointF) -> QPainterPath:
        return stems.elbow(start, end, parent.children[index].inherited.tier.stem[1] + 0.2)

    def neighbour(self, shape: Shape, step: Point, tops: list[Shape], nearby: Shapes) -> Shape | None:
        if shape.parent and step[1]:
            return self.next_line(shape, int(step[1])) or nearest(shape, tops, step)
        return super().neighbour(shape, step, tops, nearby)

    def next_line(self, shape: Shape, down: int) -> Shape | None:
        if down > 0 and shape.subtree.children:
            return shape.children[0]
        while (parent := shape.parent) and parent.arrangement is self:
            siblings, index = parent.children, parent.subtree.children.index(shape.subtree) + down
            if index < 0:
                return parent
            if index < len(siblings):
                shape = siblings[index]
                while down < 0 and shape.subtree.children:
                    shape = shape.children[-1]
                return shape
            shape = parent
        return parent if down < 0 else None


ARRANGEMENT, _LIST = Row(), IndentedList()
