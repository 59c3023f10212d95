"""What lies under the pointer, and where a dragged node would land."""

from collections.abc import Collection

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainterPathStroker, QPen

from gistmap.drawing.layout import Layout
from gistmap.drawing.layouts.arrangement import BADGE_RADIUS, DropTarget, Shape
from gistmap.drawing.routing import Route, routes

DROP_REACH = 110  # A node dropped further than this from any other floats.


def node_at(layout: Layout, point: QPointF) -> Shape | None:
    return next(layout.within(_around(point, 1)), None)


def badge_at(layout: Layout, point: QPointF) -> Shape | None:
    near = layout.within(_around(point, 2 * BADGE_RADIUS + 4))
    foldable = (shape for shape in near if shape.node.id != layout.top and shape.node.children)
    return next((shape for shape in foldable if QLineF(shape.badge, point).length() <= BADGE_RADIUS + 1), None)


def link_at(layout: Layout, point: QPointF) -> Route | None:
    stroker = QPainterPathStroker(QPen(Qt.GlobalColor.black, 14))
    labelled = (route for route in routes(layout) if route.link.label and route.caption.contains(point))
    near = (route for route in routes(layout) if route.path.controlPointRect().intersects(_around(point, 8)))
    return next(labelled, None) or next((r for r in near if stroker.createStroke(r.path).contains(point)), None)


def drop_target(layout: Layout, dragged: Collection[str], point: QPointF) -> DropTarget | None:
    """`dragged` has every node of the branches that are being dragged."""
    others = [shape for shape in layout.within(_around(point, DROP_REACH)) if shape.node.id not in dragged]
    # In a concept map, only a drop right on a concept links to it.
    if not (others := [shape for shape in others if not layout.map.is_graph or shape.rect.contains(point)]):
        return None
    nearest = min(others, key=lambda shape: QLineF(point, clamped(point, shape.rect)).length())
    parent = nearest if nearest.arrangement.adopts(nearest, point) else nearest.parent or nearest
    return parent.arrangement.drop_target(parent, [s for s in parent.children if s.node.id not in dragged], point)


def _around(point: QPointF, reach: float) -> QRectF:
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def clamped(point: QPointF, rect: QRectF) -> QPointF:
    return QPointF(min(max(point.x(), rect.left()), rect.right()), min(max(point.y(), rect.top()), rect.bottom()))
