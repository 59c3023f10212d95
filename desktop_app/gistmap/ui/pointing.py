"""What lies under the pointer, where a dragged node would land, and where an arrow key leads."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF

from gistmap.core.mindmap import MindMap, Side
from gistmap.drawing.layout import BADGE_RADIUS, Layout, Shape

LANDING_REACH = 90  # How far from any node a drop still counts.


@dataclass(frozen=True)
class Landing:
    parent: Shape
    index: int
    side: Side
    at: QPointF  # Where to draw the preview.


def node_at(layout: Layout, point: QPointF) -> Shape | None:
    return next((shape for shape in layout.values() if shape.rect.contains(point)), None)


def badge_at(layout: Layout, point: QPointF) -> Shape | None:
    foldable = (shape for shape in layout.values() if shape.parent and shape.node.children)
    return next((shape for shape in foldable if QLineF(shape.badge, point).length() <= BADGE_RADIUS + 2), None)


def landing(mindmap: MindMap, layout: Layout, dragged: str, point: QPointF) -> Landing | None:
    """On a node or past its outer end makes a child of it. Above or below makes a sibling."""
    carried = {node.id for node, _ in mindmap.walk(dragged)}
    nearest = min(layout.values(), key=lambda shape: _distance(shape.rect, point))
    if nearest.node.id in carried and nearest.rect.contains(point):
        return None
    nearest = min((s for s in layout.values() if s.node.id not in carried), key=lambda s: _distance(s.rect, point))
    if _distance(nearest.rect, point) > LANDING_REACH * (1 if nearest.parent else 3):
        return None
    onto = nearest.rect.contains(point)
    beyond = (point.x() - nearest.x) * nearest.direction > nearest.width / 2
    parent = nearest if onto or beyond or not nearest.parent else nearest.parent
    direction = parent.direction if parent.parent else 1 if point.x() >= 0 else -1
    family = [key for key in parent.node.children if key != dragged]
    beside = [shape for shape in parent.children if shape.direction == direction and shape.node.id != dragged]
    below = None if onto else next((shape for shape in beside if shape.y > point.y()), None)
    if neighbour := below or (beside[-1] if beside else None):
        edge = (neighbour.band + neighbour.look.gap) / 2
        at = QPointF(neighbour.x - direction * neighbour.width / 2, neighbour.y + (-edge if below else edge))
        index = family.index(neighbour.node.id) + (below is None)
    else:
        at, index = QPointF(parent.x + direction * (parent.width / 2 + 40), parent.y), len(family)
    return Landing(parent, index, "right" if direction > 0 else "left", at)


def neighbour(layout: Layout, shape: Shape, across: int, down: int) -> Shape:
    if across:
        if shape.parent and across != shape.direction:
            return shape.parent
        children = (child for child in shape.children if child.direction == across)
        return min(children, key=lambda child: abs(child.y - shape.y), default=shape)
    if not shape.parent:
        return shape
    # The nearest node that way in the same column: a sibling if there is one, else a cousin.
    ahead = [s for s in layout.values() if s.parent and s.direction == shape.direction and (s.y - shape.y) * down > 1]
    peers = [s for s in ahead if s.parent is shape.parent] or [s for s in ahead if s.look is shape.look]
    return min(peers, key=lambda s: abs(s.y - shape.y), default=shape)


def _distance(rect: QRectF, point: QPointF) -> float:
    across = max(rect.left() - point.x(), 0, point.x() - rect.right())
    down = max(rect.top() - point.y(), 0, point.y() - rect.bottom())
    return (across**2 + down**2) ** 0.5
