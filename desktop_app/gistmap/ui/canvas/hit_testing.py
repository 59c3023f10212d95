"""What lies under the pointer, and where a dragged node would land."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPathStroker

from gistmap.core.mindmap import Side
from gistmap.drawing.blocks import BADGE_RADIUS, INDENT
from gistmap.drawing.layout import Layout, Shape
from gistmap.drawing.routing import Route, routes

LANDING_REACH = 110  # A node dropped further than this from any other floats.


@dataclass(frozen=True)
class Landing:
    parent: Shape
    index: int | None
    side: Side | None
    mark: QLineF  # Where to draw the preview.


def node_at(layout: Layout, point: QPointF) -> Shape | None:
    return next(layout.within(_around(point, 1)), None)


def badge_at(layout: Layout, point: QPointF) -> Shape | None:
    near = layout.within(_around(point, 2 * BADGE_RADIUS + 4))
    foldable = (shape for shape in near if shape.node.id != layout.top and shape.node.children)
    return next((shape for shape in foldable if QLineF(shape.badge, point).length() <= BADGE_RADIUS + 1), None)


def link_at(layout: Layout, point: QPointF) -> Route | None:
    stroker = QPainterPathStroker()
    stroker.setWidth(14)
    labelled = (route for route in routes(layout) if route.link.label and route.caption.contains(point))
    near = (route for route in routes(layout) if route.path.controlPointRect().intersects(_around(point, 8)))
    return next(labelled, None) or next((r for r in near if stroker.createStroke(r.path).contains(point)), None)


def landing(layout: Layout, carried: Collection[str], point: QPointF) -> Landing | None:
    """On a node or past its outer end makes a child of it. Beside it makes a sibling. `carried` is whole branches."""
    others = [shape for shape in layout.within(_around(point, LANDING_REACH)) if shape.node.id not in carried]
    if layout.map.is_concept:  # Only a drop right on a concept links to it.
        others = [shape for shape in others if shape.rect.contains(point)]
    if not others:
        return None
    nearest = min(others, key=lambda shape: _distance(shape.rect, point))
    onto = nearest.rect.contains(point)
    beyond = (
        nearest.flow in ("left", "right") and (point.x() - nearest.x) * nearest.direction > nearest.rect.width() / 2
    )
    parent = nearest if onto or beyond or not nearest.parent else nearest.parent
    side: Side | None = ("right" if point.x() >= 0 else "left") if parent.flow == "both" else None
    beside = [shape for shape in parent.children if shape.node.id not in carried and side in (None, shape.flow)]
    in_row, direction = parent.flow == "row", -1 if side == "left" else parent.direction
    after = None if onto else next((s for s in beside if (s.x > point.x() if in_row else s.y > point.y())), None)
    if (neighbour := after or (beside[-1] if beside else None)) is None:
        return Landing(parent, None, side, _first_mark(parent, direction))
    index = [key for key in parent.node.children if key not in carried].index(neighbour.node.id) + (after is None)
    rect, extent = neighbour.rect, neighbour.extent.adjusted(-4, -neighbour.look.gap / 2, 4, neighbour.look.gap / 2)
    if in_row:
        x = extent.left() if after else extent.right()
        return Landing(parent, index, side, QLineF(x, rect.top(), x, rect.bottom()))
    x, y = neighbour.x - direction * rect.width() / 2, extent.top() if after else extent.bottom()
    return Landing(parent, index, side, QLineF(x, y, x + direction * 60, y))


def _first_mark(parent: Shape, direction: int) -> QLineF:
    if parent.flow in ("both", "left", "right"):
        start = QPointF(parent.x + direction * (parent.rect.width() / 2 + 40), parent.y)
    else:
        start = parent.rect.bottomLeft() + QPointF(INDENT, 6)
    return QLineF(start, start + QPointF(direction * 60, 0))


def _around(point: QPointF, reach: float) -> QRectF:
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def _distance(rect: QRectF, point: QPointF) -> float:
    across = max(rect.left() - point.x(), 0, point.x() - rect.right())
    return math.hypot(across, max(rect.top() - point.y(), 0, point.y() - rect.bottom()))
