"""The map on screen, and what the mouse and the arrow keys do to it."""

import html
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QToolTip

from gistmap.core import edits
from gistmap.core.mindmap import MindMap
from gistmap.drawing import painting
from gistmap.drawing.layout import Layout, Shape, bounds, lay_out
from gistmap.drawing.style import ACCENT, PAPER
from gistmap.ui import pointing
from gistmap.ui.editor import Editor
from gistmap.ui.typing_in_place import Typing
from gistmap.ui.viewport import Viewport

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@dataclass
class _Drag:
    key: str | None  # None when the paper itself is dragged.
    start: QPointF
    now: QPointF
    begun: bool = False
    landing: pointing.Landing | None = None


class Canvas(Viewport):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Mind map")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._editor = editor
        self._shown = editor.map
        self.shapes: Layout = lay_out(editor.map)
        self._drag: _Drag | None = None
        self._hovered: str | None = None
        self.typing: Typing = Typing(self, editor)
        editor.changed.connect(self.refresh)
        editor.selection_changed.connect(self.update)

    def refresh(self) -> None:
        self._drag = None
        before, now = self._shown, self._editor.map
        self.display(now, self._editor.selected)
        if (before.root, before.kind) != (now.root, now.kind):
            self.fit()

    def display(self, mindmap: MindMap, still: str) -> None:
        """Show a map, with the node `still` in view and, unless it has a new place in the tree, where it was."""
        before, same_place = self.shapes.get(still), self._shown.parents.get(still) == mindmap.parents.get(still)
        self._shown, self.shapes = mindmap, lay_out(mindmap)
        after = self.shapes[still]
        if before and same_place and before.direction == after.direction and self.typing.active:
            self.pan(QPointF(0, before.y - after.y) * self.zoom)
        self.reveal(after.rect)
        self.update()

    def fit(self) -> None:
        self.fit_to(bounds(self.shapes))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(PAPER))
            painter.setTransform(self.transform())
            painting.paint(painter, self.shapes, self.transform().inverted()[0].mapRect(QRectF(event.rect())))
            if self.typing.active:
                return
            selected = self.shapes[self._editor.selected]
            self._ring(painter, selected, Qt.PenStyle.SolidLine)
            for shape in (selected, self.shapes.get(self._hovered or "")):
                if shape and shape.parent and shape.children:
                    painting.paint_badge(painter, shape)
            if self._drag and self._drag.begun and self._drag.key:
                self._paint_drag(painter, self._drag, self.shapes[self._drag.key])

    def _ring(self, painter: QPainter, shape: Shape, style: Qt.PenStyle) -> None:
        painter.setPen(QPen(QColor(ACCENT), max(2.2, 1.5 / self.zoom), style))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(shape.rect.adjusted(-3, -3, 3, 3), shape.look.radius + 3, shape.look.radius + 3)

    def _paint_drag(self, painter: QPainter, drag: _Drag, shape: Shape) -> None:
        if landing := drag.landing:
            parent, direction = landing.parent, 1 if landing.side == "right" else -1
            self._ring(painter, parent, Qt.PenStyle.DashLine)
            painter.drawLine(QPointF(parent.x + direction * parent.width / 2, parent.y), landing.at)
            painter.setPen(QPen(QColor(ACCENT), 5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.drawLine(landing.at, landing.at + QPointF(direction * 60, 0))
        painter.setOpacity(0.6)
        painter.translate((drag.now - drag.start) / self.zoom)
        painting.paint_node(painter, shape)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.typing.finish()
        point = self.to_plane(event.position())
        button = event.button()
        if button == Qt.MouseButton.LeftButton and (folding := pointing.badge_at(self.shapes, point)):
            self._editor.select(folding.node.id)
            self._editor.toggle_fold()
            return
        shape = None if button == Qt.MouseButton.MiddleButton else pointing.node_at(self.shapes, point)
        if shape:
            self._editor.select(shape.node.id)
        if button != Qt.MouseButton.RightButton:
            self._drag = _Drag(shape.node.id if shape and shape.parent else None, event.position(), event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.to_plane(event.position())
        if (drag := self._drag) is None:
            shape = pointing.node_at(self.shapes, point) or pointing.badge_at(self.shapes, point)
            if self._hovered != (hovered := shape.node.id if shape else None):
                self._hovered = hovered
                self.update()
            return
        drag.begun |= (event.position() - drag.start).manhattanLength() >= QApplication.startDragDistance()
        if drag.key is None:
            self.pan(event.position() - drag.now)
        elif drag.begun:
            drag.landing = pointing.landing(self._shown, self.shapes, drag.key, point)
        drag.now = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.key and (to := drag.landing):
            self._editor.apply("Move", edits.move(self._editor.map, drag.key, to.parent.node.id, to.index, to.side))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        shape = pointing.node_at(self.shapes, self.to_plane(event.position()))
        if shape and event.button() == Qt.MouseButton.LeftButton:
            self._editor.select(shape.node.id)
            self.typing.rename()
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.typing.active:  # A key that the text box had no use for.
            return
        if step := _ARROWS.get(event.key()):
            shape = pointing.neighbour(self.shapes, self.shapes[self._editor.selected], *step)
            self._editor.select(shape.node.id)
            self.reveal(shape.rect)
        elif event.key() == Qt.Key.Key_Escape:
            self._drag = None
            self.update()
        elif event.text().strip() and event.text().isprintable():
            self.typing.rename(event.text())
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().event(event)
        shape = pointing.node_at(self.shapes, self.to_plane(QPointF(event.pos())))
        lines = shape.node.note.splitlines() if shape else []
        QToolTip.showText(event.globalPos(), "".join(f"<p>{html.escape(line)}</p>" for line in lines), self)
        return True
