"""Balanced: each main branch fans out to its own side of the centre."""

from PySide6.QtCore import QPointF

from gistmap.core import edits
from gistmap.core.mindmap import MindMap, Node, Point, Side
from gistmap.drawing.layouts.arrangement import Arrangement, DropTarget, Shape, Subtree
from gistmap.drawing.layouts.rightward import Fan

_FANS = {"right": Fan(1), "left": Fan(-1)}


class TwoFans(Fan):
    def for_child(self, node: Node) -> Arrangement:
        return _FANS[node.branch.side if node.branch else "right"]

    def for_focus(self) -> Arrangement:
        return _FANS["right"]

    def place(self, parent: Subtree, children: list[Subtree]) -> None:
        for fan in _FANS.values():
            if own := [child for child in children if child.inherited.arrangement is fan]:
                fan.place(parent, own)

    def move(self, mindmap: MindMap, keys: tuple[str, ...], child: Shape, step: Point) -> tuple[str, MindMap]:
        if step[1]:
            return "Reorder", edits.reorder(mindmap, keys, int(step[1]), by_side=True)
        if step[0] == child.arrangement.direction:
            return "Demote", edits.demote(mindmap, keys, by_side=True)
        return "Move", edits.move(mindmap, keys, mindmap.root, side="right" if step[0] > 0 else "left")

    def drop_target(self, parent: Shape, children: list[Shape], point: QPointF) -> DropTarget:
        side: Side = "right" if point.x() >= 0 else "left"
        own = [child for child in children if child.arrangement is _FANS[side]]
        return _FANS[side].drop_target(parent, own, point)._replace(side=side)


ARRANGEMENT = TwoFans()
