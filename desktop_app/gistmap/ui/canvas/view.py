"""The canvas: it shows the session's map, keeps the selection still and in view, and hands on what it is sent."""

import html
import sys
from collections.abc import Iterable
from functools import reduce

from PySide6.QtCore import QEvent, QMimeData, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip

from gistmap.core import edits
from gistmap.core.mindmap import MindMap
from gistmap.drawing import painting, routing, sketching, stamping
from gistmap.drawing.layout import Layout, Shape
from gistmap.drawing.style import LIGHT
from gistmap.ui import arranging, clipboard, dialogs
from gistmap.ui.canvas import hit_testing, overlays, stepping
from gistmap.ui.canvas.mouse import Mouse
from gistmap.ui.canvas.typing_in_place import Typing
from gistmap.ui.canvas.viewport import Viewport
from gistmap.ui.session import Session

LEGIBLE_ZOOM = 0.3  # Further out than this, a map of more than MANY nodes is only sketched.
CROWDED_ZOOM = 0.8  # And further out than this, it has too many in view to paint each afresh.
MANY = 500
NUDGE = 20
_Key = Qt.Key
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}


class Canvas(Viewport):
    mark_clicked = Signal(str)  # The note's or the web link's.
    hinted = Signal(str)
    menu_asked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Map")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setMouseTracking(True)
        self.setAcceptDrops(True)
        self.session = session
        self.theme = LIGHT
        self.shapes = Layout(session.map)
        self.matches: set[str] = set()
        self.linking_from: str | None = None
        self.mouse: Mouse = Mouse(self)
        self.typing: Typing = Typing(self)
        session.changed.connect(self.refresh)
        session.selection_changed.connect(self._announce)

    def refresh(self) -> None:
        self.mouse.cancel()
        self.finish_link(None)
        before, now = self.shapes, self.session.map
        self.display(now, self.session.selected)
        if before.top != self.session.top or any(
            getattr(before.map, n) != getattr(now, n) for n in ("kind", "layout", "place")
        ):
            self.frame()

    def display(self, mindmap: MindMap, key: str, *, outline: bool | None = None) -> None:
        """Show a map with a node in view. It stays where it was or, if it has a new place, its parent does."""
        before, outline = self.shapes, self.shapes.outline if outline is None else outline
        outline = outline and not mindmap.is_concept
        self.shapes = Layout(mindmap, top=self.session.focus, outline=outline, earlier=before)
        self.page = self.shapes.bounds if outline else None
        shape = still = self.shapes[key]
        while not _is_unmoved(still, was := before.get(still.node.id)) and still.parent:
            still = still.parent
        is_steady = was is not None and still.parent is not None and self.seen().intersects(was.rect)
        self.pan((_foot(was) - _foot(still)) * self.zoom if was and is_steady else QPointF())
        self.reveal(shape.rect)

    def set_outline(self, outline: bool) -> None:
        self.display(self.session.map, self.session.selected, outline=outline)
        self.frame()

    def fit(self) -> None:
        self.fit_to(routing.bounds(self.shapes))

    def frame(self) -> None:
        """The whole map if it could be read so, and otherwise the selection."""
        self.fit()
        if self.shapes.outline:
            self.look_at(self.shapes.bounds.topLeft(), 1)
            self.reveal(self.shapes[self.session.selected].rect)
        elif self.zoom < LEGIBLE_ZOOM:
            self.look_at(self.shapes[self.session.selected].rect.center(), 0.8)

    def reveal_nodes(self, keys: Iterable[str]) -> None:
        area = reduce(QRectF.united, (shape.rect for key in keys if (shape := self.shapes.get(key))), QRectF())
        if area.width() * self.zoom < self.width() and area.height() * self.zoom < self.height():
            self.reveal(area)
        else:
            self.frame()

    def selected_area(self) -> QRect:
        shape = self.shapes.get(self.session.selected) or self.shapes.tops[0]
        return self.transform().mapRect(shape.rect).toRect()

    def shift(self, across: int, down: int) -> None:
        """Move the selection that way on screen: along its siblings, towards the centre, or away from it."""
        session = self.session
        mindmap, keys, shape = session.map, session.selection, self.shapes[session.selected]
        if shape.parent is None:
            if shape.node.id != session.top:
                at = shape.x + NUDGE * across, shape.y + NUDGE * down
                session.apply("Move", edits.set_afloat(mindmap, shape.node.id, at), run=("nudge", shape.node.id))
            return
        flow = shape.parent.flow
        along, outward = (across, down) if flow == "row" else (down, across * shape.direction)
        if along:
            session.apply("Reorder", edits.reorder(mindmap, keys, along, by_side=flow == "both"))
        elif outward > 0:
            session.apply("Demote", edits.demote(mindmap, keys, by_side=flow == "both"))
        elif flow == "both":
            session.apply("Move", edits.move(mindmap, keys, mindmap.root, side="right" if across > 0 else "left"))
        else:
            arranging.promote(session)

    def begin_link(self) -> None:
        if len(self.session.selection) == 2:
            self.typing.add_link(*self.session.selection)
        else:
            self.linking_from = self.session.selected
            self.hinted.emit("Click the node to link to, or reach it with the arrows and press Enter. Esc cancels.")
            self.update()

    def finish_link(self, end: str | None) -> None:
        if start := self.linking_from:
            self.linking_from = None
            self.hinted.emit("")
            self.update()
            if end and end != start and not (self.session.map.is_concept and self.session.map.root in (start, end)):
                self.typing.add_link(start, end)

    def _announce(self) -> None:
        self.update()
        node, link = self.session.node, self.session.map.link(self.session.link)
        if link:
            start, end = (self.session.map.nodes[key].text for key in (link.start, link.end))
            words = f"Link from {start} to {end}: {link.label}"
        else:
            self.reveal(self.shapes[node.id].rect)
            level = len(self.session.map.lineage(node.id)) - 1
            words = f"{node.text}, level {level}, {len(node.children)} below" + ", folded" * node.folded
            words = node.text if self.session.map.is_concept else words
        if words != self.accessibleDescription():
            self.setAccessibleDescription(words)
            if QAccessible.isActive():
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.theme.paper))
            painter.setTransform(self.transform())
            if self.zoom >= CROWDED_ZOOM or self.shapes.size <= MANY:
                painting.paint(painter, self.shapes, self.seen(), self.theme)
            else:
                quick = sketching.sketch if self.zoom < LEGIBLE_ZOOM else stamping.stamp
                quick(painter, self.shapes, self.seen(), self.theme)
            if not self.typing.active:
                overlays.paint(painter, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.typing.finish()
        self.mouse.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouse.release()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.typing.finish()
        self.mouse.double_click(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_asked.emit(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, key = self.session, event.key()
        if self.typing.active:
            if self.hasFocus():  # An input method began the typing, and this key is none of its business.
                self.typing.box.keyPressEvent(event)
        elif step := _ARROWS.get(key):
            reached = stepping.neighbour(self.shapes, self.shapes[session.selected], *step).node.id
            session.select(
                *(session.selection if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else ()), reached
            )
        elif key in (_Key.Key_PageUp, _Key.Key_PageDown):
            self.pan(QPointF(0, self.height() * (0.8 if key == _Key.Key_PageUp else -0.8)))
        elif self.linking_from:
            self.finish_link(session.selected if key in (_Key.Key_Return, _Key.Key_Enter) else None)
        elif key == _Key.Key_Escape:
            self.mouse.cancel()
            session.select(session.selected)
        elif event.text().strip() and event.text().isprintable() and not _is_command(event):
            self.typing.rename(event.text())
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.typing.compose(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if not self.typing.box.hasFocus():
            self.typing.box.finish_on_leaving(event)

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> object:
        is_place = query == Qt.InputMethodQuery.ImCursorRectangle
        return self.selected_area() if is_place else super().inputMethodQuery(query)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(clipboard.is_for_a_node(event.mimeData()))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.mouse.landing = hit_testing.landing(self.shapes, (), self.to_plane(event.position()))
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would make the other program delete its text.
        event.accept()
        self.update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.mouse.cancel()

    def dropEvent(self, event: QDropEvent) -> None:
        self.typing.finish()
        self.mouse.cancel()
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.setFocus()
        with dialogs.reporting(self):
            self._take(event.mimeData(), self.to_plane(event.position()))

    def _take(self, data: QMimeData, point: QPointF) -> None:
        session, to = self.session, hit_testing.landing(self.shapes, (), point)
        if to:
            clipboard.insert(session, data, to.parent.node.id, to.index, to.side)
        elif session.focus or self.shapes.outline or clipboard.is_picture(data):
            clipboard.insert(session, data, session.selected)
        else:
            clipboard.insert(session, data, session.top, at=(point.x(), point.y()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self.linking_from:
            event.accept()
        elif event.type() == QEvent.Type.ShortcutOverride and self.typing.active and isinstance(event, QKeyEvent):
            self.typing.box.event(event)  # It accepts the keys that edit text.
            event.setAccepted(event.isAccepted() or event.key() in (_Key.Key_Return, _Key.Key_Enter))
        elif event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            shape = hit_testing.node_at(self.shapes, self.to_plane(QPointF(event.pos())))
            lines = f"{shape.node.full_note}\n{shape.node.url}"[:1500].split("\n") if shape else []
            QToolTip.showText(event.globalPos(), "".join(f"<p>{html.escape(line)}</p>" for line in lines if line), self)
        else:
            return super().event(event)
        return True


def _is_unmoved(now: Shape, was: Shape | None) -> bool:
    if not (was and was.parent and now.parent and was.parent.node.id == now.parent.node.id and was.flow == now.flow):
        return False
    old, new = was.parent.node.children, now.parent.node.children
    return len(old) != len(new) or old == new


def _foot(shape: Shape) -> QPointF:
    """Where its text starts, which is what should stay still while it is typed."""
    return QPointF(shape.x - shape.direction * shape.block.width / 2, shape.y)


def _is_command(event: QKeyEvent) -> bool:
    """Ctrl and Alt together are Windows' AltGr, which types letters, as Alt alone does on a Mac."""
    control, alt = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
    held = event.modifiers() & (control | alt)
    return held == control or (held == alt and sys.platform != "darwin")
