"""Painting a laid-out map."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPen

from gistmap.drawing.layout import BADGE_RADIUS, Layout, Shape
from gistmap.drawing.style import INK, PAPER, fill_and_ink


def paint(painter: QPainter, layout: Layout, visible: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in layout.values():
        if shape.parent and visible.intersects(shape.rect | shape.parent.rect):
            painter.fillPath(_stem(shape.parent, shape), QColor(shape.colour))
    for shape in layout.values():
        if visible.intersects(shape.rect):
            paint_node(painter, shape)
            if shape.node.folded:
                paint_badge(painter, shape)


def paint_node(painter: QPainter, shape: Shape) -> None:
    fill, ink = fill_and_ink(shape.look, shape.colour)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(shape.rect, shape.look.radius, shape.look.radius)
    painter.setPen(ink)
    shape.label.lines.draw(painter, shape.rect.topLeft() + QPointF(*shape.look.padding))


def paint_badge(painter: QPainter, shape: Shape) -> None:
    """How many children a fold hides, or the minus that would hide them."""
    painter.setPen(QPen(QColor(shape.colour), 1.5))
    painter.setBrush(QColor(PAPER))
    painter.drawEllipse(shape.badge, BADGE_RADIUS, BADGE_RADIUS)
    font = QFont()
    font.setPixelSize(10)
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(QColor(INK))
    box = QRectF(shape.badge.x() - 20, shape.badge.y() - 20, 40, 40)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(len(shape.node.children)) if shape.node.folded else "−")


def _stem(parent: Shape, child: Shape) -> QPainterPath:
    """A curve that tapers from the parent to the child."""
    inset = min(parent.width / 2, 2 if parent.parent else 30)  # Main branches spring from behind the centre.
    start = QPointF(parent.x + child.direction * (parent.width / 2 - inset), parent.y)
    end = QPointF(child.x - child.direction * (child.width / 2 - 1), child.y)
    run, rise = end.x() - start.x(), end.y() - start.y()
    # It leaves at a slant, so that a fan of curves parts at once, and arrives level.
    points = (start, start + QPointF(0.45 * run, 0.25 * rise), end - QPointF(0.6 * run, 0), end)
    headings = (points[1] - start, points[2] - start, end - points[1], end - points[2])
    wide, narrow = child.look.stem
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
