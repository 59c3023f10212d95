"""A map to look at and click on, which cannot be edited."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen

from gistmap.core.mindmap import MindMap
from gistmap.drawing import painting, routing
from gistmap.drawing.layout import Layout
from gistmap.drawing.style import Theme
from gistmap.ui.canvas import hit_testing
from gistmap.ui.canvas.viewport import Viewport


class Stage(Viewport):
    clicked = Signal(str)  # The id of a node or a link.

    def __init__(self, mindmap: MindMap, theme: Theme) -> None:
        super().__init__()
        self.setAccessibleName("Map")
        self.theme, self.shapes = theme, Layout(mindmap)
        self.marked: set[str] = set()
        self._pressed = self._last = QPointF()

    def display(self, mindmap: MindMap, top: str | None = None) -> None:
        self.shapes = Layout(mindmap, top=top)
        self.update()

    def fit(self) -> None:
        self.fit_to(routing.bounds(self.shapes))

    def area_of(self, key: str) -> QRectF | None:
        captions = (route.caption for route in routing.routes(self.shapes) if route.link.id == key)
        return shape.rect if (shape := self.shapes.get(key)) else next(captions, None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.paper))
            painter.setTransform(self.transform())
            painting.paint(painter, self.shapes, self.seen(), self.theme)
            painter.setPen(QPen(QColor(self.theme.accent), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for area in filter(None, map(self.area_of, self.marked)):
                painter.drawRoundedRect(area.adjusted(-4, -4, 4, 4), 11, 11)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pan(event.position() - self._last)
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (event.position() - self._pressed).manhattanLength() < 6:
            point = self.to_plane(event.position())
            shape, route = hit_testing.node_at(self.shapes, point), hit_testing.link_at(self.shapes, point)
            self.clicked.emit(shape.node.id if shape else route.link.id if route else "")
