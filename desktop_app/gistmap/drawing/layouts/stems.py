"""The kinds of line that join a node to its child, as outlines to fill."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker, QPen

from gistmap.core.mindmap import Point


def elbow(start: QPointF, end: QPointF, width: float) -> QPainterPath:
    line, corner = QPainterPath(start), QPointF(start.x(), end.y())
    line.lineTo(corner - QPointF(0, 8))
    line.quadTo(corner, corner + QPointF(8, 0))
    line.lineTo(end)
    return _stroked(line, width)


def bracket(end: QPointF, area: QRectF) -> QPainterPath:
    tips, back = (end.x() - math.copysign(area.width() - inset, end.x()) for inset in (6, 14))
    line, bottom = QPainterPath(QPointF(tips, area.top())), area.bottom()
    for corner in ((back, area.top()), (back, max(bottom, end.y())), (back, bottom), (tips, bottom)):
        line.lineTo(*corner)
    line.moveTo(back, end.y())
    line.lineTo(end)
    return _stroked(line, 1.8)


def tapered(start: QPointF, end: QPointF, bends: tuple[Point, Point], widths: tuple[float, float]) -> QPainterPath:
    """A cubic curve that narrows from the first width to the second."""
    first, last = (QPointF(x * (end - start).x(), y * (end - start).y()) for x, y in bends)
    curve, upper, lower = (start, start + first, end - last, end), [], []
    for index, point in enumerate(curve):
        x, y = (curve[min(3, index + 1)] - curve[max(0, index - 1)]).toTuple()
        offset = QPointF(-y, x) * ((widths[0] + (widths[1] - widths[0]) * index / 3) / 2 / math.hypot(x, y))
        upper.append(point + offset)
        lower.append(point - offset)
    path = QPainterPath(upper[0])
    path.cubicTo(upper[1], upper[2], upper[3])
    path.lineTo(lower[3])
    path.cubicTo(lower[2], lower[1], lower[0])
    path.closeSubpath()
    return path


def _stroked(line: QPainterPath, width: float) -> QPainterPath:
    pen = QPen(Qt.GlobalColor.black, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    return QPainterPathStroker(pen).createStroke(line)
