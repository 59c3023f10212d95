"""The outline view: the whole map as one indented list, with bullets in place of stems."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from gistmap.core.mindmap import Point
from gistmap.drawing.layouts.arrangement import Shape, Shapes, Subtree
from gistmap.drawing.layouts.downward import IndentedList
from gistmap.drawing.style import OUTLINE_TIERS


class BulletList(IndentedList):
    tiers = OUTLINE_TIERS

    def stem_ends(self, parent: Subtree, index: int) -> tuple[Point, Point]:
        child, (start, (x, y)) = parent.children[index], super().stem_ends(parent, index)
        first_line = min(child.height, 1.36 * child.inherited.tier.type_size + 2 * child.inherited.tier.padding[1])
        return start, (x, y - child.height / 2 + first_line / 2)

    def stem(self, parent: Subtree, index: int, start: QPointF, end: QPointF) -> QPainterPath:
        bullet, radius = QPainterPath(), 3 if parent.inherited.level else 4.5
        bullet.addEllipse(end - QPointF(7, 0), radius, radius)
        return bullet

    def neighbour(self, shape: Shape, step: Point, tops: list[Shape], nearby: Shapes) -> Shape | None:
        if step[1]:
            return self.next_line(shape, int(step[1]))
        return shape.parent if step[0] < 0 else next(iter(shape.children), None)


ARRANGEMENT = BulletList()
