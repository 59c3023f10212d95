"""What the canvas draws over the map: the selection, matches, and a drag or a link under way."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gistmap.drawing import painting
from gistmap.drawing.layout import Shape
from gistmap.drawing.routing import routes

if TYPE_CHECKING:
    from gistmap.ui.canvas.view import Canvas

MOST_GHOSTS = 50
MATCH = "#f5b400"
_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine


def paint(painter: QPainter, canvas: "Canvas") -> None:
    session, shapes = canvas.session, canvas.shapes
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    accent = QColor(canvas.theme.accent)
    if canvas.matches or len(session.selection) > 1:
        chosen = set(session.selection)
        for shape in shapes.within(canvas.seen()):
            if shape.node.id in chosen or shape.node.id in canvas.matches:
                _ring(painter, canvas, shape, accent if shape.node.id in chosen else QColor(MATCH))
    if route := next((route for route in routes(shapes) if route.link.id == session.link), None):
        painting.paint_arrow(painter, route, QPen(accent, 2.6))
        painting.paint_caption(painter, route, canvas.theme)
    else:
        _ring(painter, canvas, shapes[session.selected], accent)
    for shown in filter(None, map(shapes.get, (session.selected, canvas.mouse.hovered))):
        if shown.node.id != shapes.top and shown.block.children:
            painting.paint_badge(painter, shown, canvas.theme)
    for concept in shapes.tops[1:] if session.map.is_concept else ():
        if concept.node.pinned:
            painter.setPen(QPen(QColor(canvas.theme.paper), 1.5))
            painter.setBrush(QColor(canvas.theme.faint))
            painter.drawEllipse(concept.rect.topRight() + QPointF(-3, 3), 4.5, 4.5)
    if start := shapes.get(canvas.linking_from):
        _ring(painter, canvas, start, accent, _DASHED)
        is_keyed = session.selected != start.node.id
        painter.drawLine(
            start.rect.center(), shapes[session.selected].rect.center() if is_keyed else canvas.mouse.point
        )
    _paint_drag(painter, canvas, accent)


def _paint_drag(painter: QPainter, canvas: "Canvas", accent: QColor) -> None:
    mouse, drag = canvas.mouse, canvas.mouse.drag
    if landing := mouse.landing:
        _ring(painter, canvas, landing.parent, accent, _DASHED)
        rect, to = landing.parent.rect, landing.mark.p1()
        edge = QPointF(min(max(to.x(), rect.left()), rect.right()), min(max(to.y(), rect.top()), rect.bottom()))
        painter.drawLine(edge, to)
        painter.setPen(QPen(accent, 5, _SOLID, Qt.PenCapStyle.RoundCap))
        painter.drawLine(landing.mark)
    if drag and drag.begun and drag.kind == "band":
        painter.setPen(QPen(accent, 0))
        painter.setBrush(QColor(accent.red(), accent.green(), accent.blue(), 30))
        painter.drawRect(QRectF(drag.start, mouse.point))
    elif drag and drag.carried and drag.shape:
        painter.setOpacity(0.9 if mouse.would_float else 0.55)
        painter.translate(mouse.point - drag.start)
        for shape in filter(None, map(canvas.shapes.get, canvas.session.selection[-MOST_GHOSTS:])):
            painting.paint_node(painter, shape, canvas.theme)


def _ring(painter: QPainter, canvas: "Canvas", shape: Shape, colour: QColor, style: Qt.PenStyle = _SOLID) -> None:
    painter.setPen(QPen(colour, max(2.2, 1.5 / canvas.zoom), style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(shape.rect.adjusted(-3, -3, 3, 3), shape.look.radius + 3, shape.look.radius + 3)
