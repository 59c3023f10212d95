"""What the canvas draws over the map: the selection, matches, and a drag or a link under way."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gistmap.drawing import painting
from gistmap.drawing.layouts.arrangement import Shape
from gistmap.drawing.routing import routes
from gistmap.ui.canvas.hit_testing import clamped
from gistmap.ui.canvas.map_view import MapView
from gistmap.ui.canvas.mouse import Mouse

MOST_GHOSTS = 50
MATCH = "#f5b400"
_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine


def paint(painter: QPainter, view: MapView, mouse: Mouse, matches: set[str]) -> None:
    session, shapes, accent = view.session, view.shapes, QColor(view.theme.accent)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if matches or len(session.selection) > 1:
        chosen = set(session.selection)
        for shape in shapes.within(view.seen()):
            if shape.node.id in chosen or shape.node.id in matches:
                _ring(painter, view, shape, accent if shape.node.id in chosen else QColor(MATCH))
    if route := next((route for route in routes(shapes) if route.link.id == session.link), None):
        painting.paint_arrow(painter, route, QPen(accent, 2.6))
        painting.paint_caption(painter, route, view.theme)
    else:
        _ring(painter, view, shapes[session.selected], accent)
    for shown in filter(None, map(shapes.get, (session.selected, mouse.hovered))):
        if shown.node.id != shapes.top and shown.subtree.children:
            painting.paint_badge(painter, shown, view.theme)
    for concept in shapes.tops[1:] if session.map.is_graph else ():
        if concept.node.pinned:
            painter.setPen(QPen(QColor(view.theme.paper), 1.5))
            painter.setBrush(QColor(view.theme.faint))
            painter.drawEllipse(concept.rect.topRight() + QPointF(-3, 3), 4.5, 4.5)
    if start := shapes.get(mouse.linking_from):
        _ring(painter, view, start, accent, _DASHED)
        is_keyed = session.selected != start.node.id
        painter.drawLine(start.rect.center(), shapes[session.selected].rect.center() if is_keyed else mouse.point)
    _paint_drag(painter, view, mouse, accent)


def _paint_drag(painter: QPainter, view: MapView, mouse: Mouse, accent: QColor) -> None:
    if target := mouse.target:
        _ring(painter, view, target.parent, accent, _DASHED)
        painter.drawLine(clamped(target.mark.p1(), target.parent.rect), target.mark.p1())
        painter.setPen(QPen(accent, 5, _SOLID, Qt.PenCapStyle.RoundCap))
        painter.drawLine(target.mark)
    if (drag := mouse.drag) and drag.begun and drag.kind == "band":
        painter.setPen(QPen(accent, 0))
        painter.setBrush(QColor(accent.red(), accent.green(), accent.blue(), 30))
        painter.drawRect(QRectF(drag.start, mouse.point))
    elif drag and drag.dragged and drag.shape:
        painter.setOpacity(0.9 if mouse.would_float else 0.55)
        painter.translate(mouse.point - drag.start)
        for shape in filter(None, map(view.shapes.get, view.session.selection[-MOST_GHOSTS:])):
            painting.paint_node(painter, shape, view.theme)


def _ring(painter: QPainter, view: MapView, shape: Shape, colour: QColor, style: Qt.PenStyle = _SOLID) -> None:
    painter.setPen(QPen(colour, max(2.2, 1.5 / view.zoom), style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(shape.rect.adjusted(-3, -3, 3, 3), shape.tier.radius + 3, shape.tier.radius + 3)
