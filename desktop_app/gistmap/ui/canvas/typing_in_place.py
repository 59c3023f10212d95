"""Adding and renaming on the canvas. The map makes room as the text grows, and the whole edit is one undo step."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QTextCursor

from gistmap.core import concepts, content, edits
from gistmap.core.mindmap import MindMap, Point
from gistmap.drawing.routing import routes
from gistmap.drawing.style import CAPTION, font
from gistmap.ui.canvas.map_view import MapView
from gistmap.ui.canvas.text_box import TextBox
from gistmap.ui.session import Session

PLACEHOLDER = "New idea"


@dataclass(frozen=True)
class _Pending:
    name: str
    mindmap: MindMap
    key: str  # The node that is typed in. While a link's label is typed, the node that stays still.
    link: str | None = None

    def with_text(self, text: str) -> MindMap:
        edit = content.relabel if self.link else edits.rename
        return edit(self.mindmap, self.link or self.key, text)


class Typing(QObject):
    typed = Signal()

    def __init__(self, view: MapView, session: Session) -> None:
        super().__init__(view)
        self._view, self._session = view, session
        self._pending: _Pending | None = None
        self.box = TextBox(view)
        self.box.textChanged.connect(self._preview)
        self.box.finished.connect(self.finish)
        view.moved.connect(self._place)

    @property
    def draft(self) -> MindMap | None:
        """The map as it would be if typing ended now."""
        return self._pending.with_text(self.box.text()) if self._pending else None

    @property
    def active(self) -> bool:
        return self._pending is not None

    def compose(self, event: QInputMethodEvent) -> None:
        """Rename by an input method. The canvas keeps the focus, as moving it would drop the syllable under way."""
        if not self.active and (event.commitString() or event.preeditString()):
            self._begin(_Pending("Rename", self._session.map, self._session.selected, self._session.link), focus=False)
        if self.active:
            self.box.inputMethodEvent(event)

    def rename(self, first_letters: str = "") -> None:
        self.finish()
        self._begin(_Pending("Rename", self._session.map, self._session.selected, self._session.link))
        if first_letters:
            self.box.insertPlainText(first_letters)

    def add_child(self) -> None:
        key = self._new_key()
        self._begin(_Pending("Add", edits.add(self._session.map, key, PLACEHOLDER, self._session.selected), key))

    def add_sibling(self, *, before: bool = False) -> None:
        key, session = self._new_key(), self._session
        if session.map.is_graph:
            added = edits.add(session.map, key, PLACEHOLDER, session.selected)
            self._begin(_Pending("Add", replace(concepts.flattened(added), links=session.map.links), key))
        elif self._view.shapes[session.selected].parent is None:
            self.add_child()
        else:
            added = edits.add_beside(session.map, key, PLACEHOLDER, session.selected, before=before)
            self._begin(_Pending("Add", added, key))

    def add_parent(self) -> None:
        key = self._new_key()
        self._begin(_Pending("Add", edits.add_above(self._session.map, key, PLACEHOLDER, self._session.selected), key))

    def add_floating(self, at: Point | None = None) -> None:
        key, mindmap, shapes = self._new_key(), self._session.map, self._view.shapes
        if not shapes.outline and not self._session.focus:
            added = edits.add(mindmap, key, PLACEHOLDER, mindmap.root)
            self._begin(_Pending("Add", edits.set_afloat(added, key, at or (0, shapes.bounds.bottom() + 50)), key))

    def add_link(self, start: str, end: str) -> None:
        link = next(content.unused_link_ids(self._session.map))
        self._begin(_Pending("Add link", content.join(self._session.map, link, start, end), end, link))

    def finish(self, keep: bool = True) -> None:
        if self._pending and self.box.textCursor().block().layout().preeditAreaText():
            QGuiApplication.inputMethod().commit()
        if (pending := self._pending) is None:
            return
        self._pending = None
        if self.box.hasFocus():
            self._view.setFocus()
        self.box.hide()
        if keep and ((text := self.box.text()) or pending.link):
            self._session.apply(pending.name, pending.with_text(text), [pending.key])
        self._view.refresh()

    def _new_key(self) -> str:
        self.finish()
        return next(edits.unused_ids(self._session.map))

    def _begin(self, pending: _Pending, *, focus: bool = True) -> None:
        pending = replace(pending, mindmap=concepts.flattened(pending.mindmap))
        self._view.display(pending.mindmap, pending.key)
        self._pending = pending
        link = pending.mindmap.link(pending.link)
        self.box.set_theme(self._view.theme)
        self.box.setPlainText(link.label if link else pending.mindmap.nodes[pending.key].text)
        self.box.moveCursor(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        self.box.show()
        if focus:
            self.box.setFocus()

    def _preview(self) -> None:
        if pending := self._pending:
            if not pending.link:  # A link is not laid out again, as each letter could change its route.
                self._view.display(pending.with_text(self.box.text()), pending.key)
            self._place()
            self._view.reveal(self._view.transform().inverted()[0].mapRect(QRectF(self.box.geometry())))
            self.typed.emit()

    def _place(self) -> None:
        if pending := self._pending:
            view, shape = self._view, self._view.shapes[pending.key]
            area, face = shape.rect, font(shape.tier, shape.node.text, shape.node.style)
            direction = shape.arrangement.direction if shape.parent else 0
            if route := next((route for route in routes(view.shapes) if route.link.id == pending.link), None):
                area, face, direction = route.caption, font(CAPTION, ""), 0
            self.box.cover(view.transform().mapRect(area), face, view.zoom, direction)
