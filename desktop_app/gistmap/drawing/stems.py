"""The line from a node to its child."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from gistmap.drawing.blocks import BRACKET, INDENT, Block, caption_room


def stem(parent: Block, index: int) -> QPainterPath:
    """An outline to fill, with the parent at the origin."""
    if index not in parent.drawn:
        start, end = (QPointF(*point) for point in ends(parent, index))
        child, flow = parent.children[index], parent.setting.flow
        if flow == "outline":
            path = QPainterPath()
            radius = 4.5 if child.setting.level == 1 else 3
            path.addEllipse(end - QPointF(7, 0), radius, radius)
        elif index in parent.brackets:
            path = _bracket(end, *parent.brackets[index])
        elif flow == "list":
            path = _elbow(start, end, child.setting.look.stem[1] + 0.2)
        else:
            path = _tapering(start, end, child.setting.look.stem, downward=flow == "row")
        parent.drawn[index] = path
    result: QPainterPath = parent.drawn[index]
    return result


def ends(parent: Block, index: int) -> tuple[tuple[float, float], tuple[float, float]]:
    child, (x, y), flow = parent.children[index], parent.offsets[index], parent.setting.flow
    if flow == "row":
        return (0, parent.height / 2 - 12), (x, y - child.height / 2 + 1)
    if flow in ("list", "outline"):
        first_line = min(child.height, 1.36 * child.setting.look.type_size + 2 * child.setting.look.padding[1]) / 2
        level = y - child.height / 2 + first_line if flow == "outline" else y
        return (INDENT / 2 - parent.width / 2, parent.height / 2 - 1), (x - child.width / 2 + 1, level)
    direction = math.copysign(1, x)
    inset = min(parent.width / 2, 2 if parent.setting.level else 30)  # Main branches spring from behind the centre.
    return (direction * (parent.width / 2 - inset), 0), (x - direction * (child.width / 2 - 1 + caption_room(child)), y)


def _elbow(start: QPointF, end: QPointF, width: float) -> QPainterPath:
    corner = QPointF(start.x(), end.y())
    line = QPainterPath(start)
    line.lineTo(corner - QPointF(0, 8))
    line.quadTo(corner, corner + QPointF(8, 0))
    line.lineTo(end)
    return _stroked(line, width)


def _bracket(end: QPointF, top: float, bottom: float) -> QPainterPath:
    outwards = math.copysign(1, end.x())
    tips, back = end.x() - outwards * (BRACKET - 6), end.x() - outwards * (BRACKET - 14)
    line = QPainterPath(QPointF(tips, top))
    for corner in ((back, top), (back, max(bottom, end.y())), (back, bottom), (tips, bottom)):
        line.lineTo(*corner)
    line.moveTo(back, end.y())
    line.lineTo(end)
    return _stroked(line, 1.8)


def _stroked(line: QPainterPath, width: float) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(width)
    stroker.setCapStyle(Qt.PenCapStyle.FlatCap)
    return stroker.createStroke(line)


def _tapering(start: QPointF, end: QPointF, widths: tuple[float, float], *, downward: bool) -> QPainterPath:
    run, rise = end.x() - start.x(), end.y() - start.y()
    # It leaves at a slant, so that a fan of curves parts at once, and arrives square.
    if downward:
        points = (start, start + QPointF(0.25 * run, 0.45 * rise), end - QPointF(0, 0.7 * rise), end)
    else:
        points = (start, start + QPointF(0.45 * run, 0.25 * rise), end - QPointF(0.6 * run, 0), end)
    headings = (points[1] - start, points[2] - start, end - points[1], end - points[2])
    wide, narrow = widths
    offsets = [
        QPointF(-heading.y(), heading.x())
        * ((wide + (narrow - wide) * i / 3) / 2 / math.hypot(heading.x(), heading.y()))
        for i, heading in enumerate(headings)
    ]
    upper = [point + offset for point, offset in zip(points, offsets, strict=True)]
    lower = [point - offset for point, offset in zip(points, offsets, strict=True)]
    path = QPainterPath(upper[0])
    path.cubicTo(upper[1], upper[2], upper[3])
    path.lineTo(lower[3])
    path.cubicTo(lower[2], lower[1], lower[0])
    path.closeSubpath()
    return path
