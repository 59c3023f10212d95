"""The canvas: a view of the map that paints it, and edits it by keys, the mouse and drops."""

import html
import sys

from PySide6 import QtGui
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtWidgets import QToolTip

from gistmap.core import edits
from gistmap.drawing import level_of_detail, painting
from gistmap.ui.canvas import hit_testing, overlays
from gistmap.ui.canvas.map_view import LEGIBLE_ZOOM, MapView
from gistmap.ui.canvas.mouse import Mouse
from gistmap.ui.canvas.typing_in_place import Typing
from gistmap.ui.commands import clipboard
from gistmap.ui.session import Session

MANY, CROWDED_ZOOM = 500, 0.8  # A map of more nodes, seen from further out, is painted with less detail.
NUDGE = 20  # How far Ctrl and an arrow move a floating topic.
_Key = Qt.Key
_ARROWS = {int(_Key.Key_Left): (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}


class Canvas(MapView):
    menu_asked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.matches: set[str] = set()
        self.typing = Typing(self, session)
        session.settling.connect(self.typing.finish)
        self.mouse = Mouse(self, session, self.typing)
        self.mark_clicked, self.hinted = self.mouse.mark_clicked, self.mouse.hinted

    def refresh(self) -> None:
        self.mouse.cancel()
        self.mouse.finish_link(None)
        super().refresh()

    def shift(self, across: int, down: int) -> None:
        """Move the selection that way on screen: along its siblings, towards the centre, or away from it."""
        session, key, shape = self.session, self.session.selected, self.shapes[self.session.selected]
        if parent := shape.parent:
            name, moved = parent.arrangement.move(session.map, session.selection, shape, (across, down))
            if name != "Promote" or parent.node.id != session.top:  # No node is promoted out of the branch in view.
                session.apply(name, moved)
        elif key != session.top:
            at = shape.x + NUDGE * across, shape.y + NUDGE * down
            session.apply("Move", edits.set_afloat(session.map, key, at), run=("nudge", key))

    def begin_link(self) -> None:
        if len(self.session.selection) == 2:
            self.typing.add_link(*self.session.selection)
        else:
            self.mouse.linking_from = self.session.selected
            self.hinted.emit("Click the node to link to, or reach it with the arrows and press Enter. Esc cancels.")
            self.update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        with QtGui.QPainter(self) as painter:
            painter.fillRect(self.rect(), QtGui.QColor(self.theme.paper))
            painter.setTransform(self.transform())
            if self.zoom >= CROWDED_ZOOM or self.shapes.size <= MANY:
                painting.paint(painter, self.shapes, self.seen(), self.theme)
            else:
                quick = level_of_detail.paint_wireframe if self.zoom < LEGIBLE_ZOOM else level_of_detail.paint_cached
                quick(painter, self.shapes, self.seen(), self.theme)
            if not self.typing.active:
                overlays.paint(painter, self, self.mouse, self.matches)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        self.mouse.press(event)

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        self.mouse.move(event)

    def mouseReleaseEvent(self, event: QtGui.QMouseEvent) -> None:
        self.mouse.release()

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        self.mouse.double_click(event)

    def contextMenuEvent(self, event: QtGui.QContextMenuEvent) -> None:
        self.menu_asked.emit(event)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        session, key = self.session, event.key()
        if self.typing.active:
            if self.hasFocus():  # An input method began the typing, so the box does not have the focus.
                self.typing.box.keyPressEvent(event)
        elif step := _ARROWS.get(key):
            kept = session.selection if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else ()
            session.select(*kept, self.shapes.neighbour(session.selected, step))
        elif key in (_Key.Key_PageUp, _Key.Key_PageDown):
            self.pan(QPointF(0, self.height() * (0.8 if key == _Key.Key_PageUp else -0.8)))
        elif self.mouse.linking_from:
            self.mouse.finish_link(session.selected if key in (_Key.Key_Return, _Key.Key_Enter) else None)
        elif key == _Key.Key_Escape:
            self.mouse.cancel()
            session.select(session.selected)
        elif event.text().strip() and event.text().isprintable() and not _is_command(event):
            self.typing.rename(event.text())
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QtGui.QInputMethodEvent) -> None:
        self.typing.compose(event)

    def focusOutEvent(self, event: QtGui.QFocusEvent) -> None:
        if not self.typing.box.hasFocus():
            self.typing.box.finish_on_leaving(event)

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> object:
        is_place = query == Qt.InputMethodQuery.ImCursorRectangle
        return self.selected_area() if is_place else super().inputMethodQuery(query)

    def dragEnterEvent(self, event: QtGui.QDragEnterEvent) -> None:
        event.setAccepted(clipboard.is_for_a_node(event.mimeData()))

    def dragMoveEvent(self, event: QtGui.QDragMoveEvent) -> None:
        self.mouse.target = hit_testing.drop_target(self.shapes, (), self.to_plane(event.position()))
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would make the other program delete its text.
        event.accept()
        self.update()

    def dragLeaveEvent(self, event: QtGui.QDragLeaveEvent) -> None:
        self.mouse.cancel()

    def dropEvent(self, event: QtGui.QDropEvent) -> None:
        self.typing.finish()
        self.mouse.cancel()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.setFocus()
        session, data, point = self.session, event.mimeData(), self.to_plane(event.position())
        with session.reporting():
            if to := hit_testing.drop_target(self.shapes, (), point):
                clipboard.insert(session, data, to.parent.node.id, to.position(), to.side)
            elif session.focus or self.shapes.outline or clipboard.is_picture(data):
                clipboard.insert(session, data, session.selected)
            else:
                clipboard.insert(session, data, session.top, at=point.toTuple())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.mouse.linking_from:
            event.accept()
        elif event.type() == QEvent.Type.ShortcutOverride and self.typing.active and isinstance(event, QtGui.QKeyEvent):
            self.typing.box.event(event)  # The box accepts the keys that edit text.
            event.setAccepted(event.isAccepted() or event.key() in (_Key.Key_Return, _Key.Key_Enter))
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QtGui.QHelpEvent):
            shape = hit_testing.node_at(self.shapes, self.to_plane(QPointF(event.pos())))
            lines = f"{shape.node.full_note}\n{shape.node.url}"[:1500].split("\n") if shape else []
            QToolTip.showText(event.globalPos(), "".join(f"<p>{html.escape(line)}</p>" for line in lines if line), self)
        else:
            return super().event(event)
        return True


def _is_command(event: QtGui.QKeyEvent) -> bool:
    """Ctrl and Alt together are Windows' AltGr, which types letters, as Alt alone does on a Mac."""
    control, alt = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
    held = event.modifiers() & (control | alt)
    return held == control or (held == alt and sys.platform != "darwin")
