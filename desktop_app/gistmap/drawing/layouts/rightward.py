"""Left to right: each node's children fan out in a column beside it."""

from PySide6.QtCore import QPointF, QRectF

from gistmap.core.mindmap import Point
from gistmap.drawing.labels import caption_room
from gistmap.drawing.layouts.arrangement import Arrangement, Shape, Shapes, Subtree, nearest

BRACKET = 30  # The room for the bracket between a summary and the siblings that it sums up.


class Fan(Arrangement):
    labels_stems = True

    def __init__(self, direction: int = 1) -> None:
        self.direction = direction

    def place(self, parent: Subtree, children: list[Subtree]) -> None:
        tier = children[-1].inherited.tier  # Facts come first, and topics need more room.
        places, groups, height = _column(children, tier.gap)
        reach = parent.width / 2 + tier.reach + min(60, height / 25)  # A tall fan needs room to open.
        for index, (top, bottom) in groups.items():
            middle = self.direction * (reach + places[index][0] - (children[index].width + BRACKET) / 2)
            area = QRectF(middle - BRACKET / 2, top - height / 2, BRACKET, bottom - top)
            parent.brackets[len(parent.children) + index] = area
        parent.offsets += [(self.direction * (reach + x), y - height / 2) for x, y in places]
        parent.children += children

    def stem_ends(self, parent: Subtree, index: int) -> tuple[Point, Point]:
        child, (x, y) = parent.children[index], parent.offsets[index]
        sign, room = -1 if x < 0 else 1, caption_room(child.inherited.caption)
        inset = min(parent.width / 2, 2 if parent.inherited.level else 30)  # Main branches start behind the centre.
        y += child.height / 2 if child.inherited.tier.underlined and not (room or child.label.is_blank) else 0
        return (sign * (parent.width / 2 - inset), 0), (x - sign * (child.width / 2 - 1 + room), y)

    def neighbour(self, shape: Shape, step: Point, tops: list[Shape], nearby: Shapes) -> Shape | None:
        if step[1] and shape.parent:  # Up and Down keep to one side of the centre.
            sibling = nearest(shape, (s for s in shape.parent.children if s.arrangement is self), step)
            return sibling or nearest(shape, (s for s in (*nearby, *tops) if s.arrangement is self), step)
        if step[1]:
            return super().neighbour(shape, step, tops, nearby)
        if shape.parent and step[0] != self.direction:
            return shape.parent
        children = (child for child in shape.children if child.arrangement.direction == step[0])
        return min(children, key=lambda child: abs(child.y - shape.y), default=None) or nearest(shape, tops, step)

    def adopts(self, shape: Shape, point: QPointF) -> bool:
        return shape.rect.contains(point) or (point.x() - shape.x) * self.direction > shape.subtree.width / 2

    def first_mark(self, parent: Shape) -> QPointF:
        return QPointF(parent.x + self.direction * (parent.subtree.width / 2 + 40), parent.y)


def _column(children: list[Subtree], gap: float) -> tuple[list[Point], dict[int, Point], float]:
    """Each child's place, outwards and down from the top; the top and bottom of each summary's group; the height."""
    places: list[Point] = []
    groups: dict[int, Point] = {}
    y = 0.0
    for index, child in enumerate(children):
        x = caption_room(child.inherited.caption) + child.width / 2
        if child.node.sums and (group := [n for n in range(index) if n not in groups][-child.node.sums :]):
            first, last = group[0], group[-1]
            top, bottom = places[first][1] + children[first].top, places[last][1] + children[last].bottom
            beside = (n for n in range(index) if places[n][1] + children[n].bottom > top)
            beyond = max(places[n][0] + max(children[n].right, -children[n].left) for n in beside)
            places.append((beyond + BRACKET + x, level := max((top + bottom) / 2, top - child.top)))
            groups[index], y = (top, bottom), max(y, level + child.bottom + gap)
        else:
            places.append((x, y - child.top))
            y += child.bottom - child.top + gap
    return places, groups, y - gap


ARRANGEMENT = Fan()
